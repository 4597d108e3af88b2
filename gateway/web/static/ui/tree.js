// An episode's files, by folder.
import { html, useMemo, useState } from "../vendor/vendor.js";
import { adjust } from "../lib/router.js";
import { More } from "./parts.js";
import { Empty, Loaded } from "./states.js";

const ENTRIES_AT_ONCE = 200;
const SMALL_TREE = 40;

function treeOf(files) {
  const folder = (path) => ({ path, folders: new Map(), files: [], changed: false });
  const root = folder("");
  for (const file of files) {
    const names = file.path.split("/");
    let node = root;
    for (const name of names.slice(0, -1)) {
      if (!node.folders.has(name)) node.folders.set(name, folder(`${node.path}${name}/`));
      node = node.folders.get(name);
      node.changed ||= file.changed;
    }
    node.files.push({ ...file, name: names.at(-1) });
  }
  return root;
}

const Mark = ({ unsaved, changed }) =>
  (unsaved || changed) &&
  html`<span class=${unsaved ? "warn" : "accent"} title=${unsaved ? "Unsaved" : "Changed"}>
    ${unsaved ? "○" : "●"}
  </span>`;

function Folder({ name, node, ...shared }) {
  const [toggled, setToggled] = useState(null);
  const open = toggled ?? (shared.small || Boolean(shared.current?.startsWith(node.path)));
  return html`
    <li>
      <button aria-expanded=${open} onClick=${() => setToggled(!open)}>
        <span class="grow">${name}</span><${Mark} changed=${node.changed && !open} />
      </button>
      ${open && html`<${Entries} node=${node} ...${shared} />`}
    </li>`;
}

function Entries({ node, ...shared }) {
  const [limit, setLimit] = useState(ENTRIES_AT_ONCE);
  const folders = [...node.folders].slice(0, limit);
  const entry = ({ path, name, changed }) => html`
    <li key=${path}>
      <button aria-current=${path === shared.current} title=${path}
        onClick=${() => adjust({ file: path, line: null, ...shared.also })}>
        <span class="grow">${name}</span>
        <${Mark} unsaved=${shared.drafts?.has(path)} changed=${changed} />
      </button>
    </li>`;
  return html`
    <ul>
      ${folders.map(([name, child]) => html`<${Folder} key=${child.path} name=${name} node=${child} ...${shared} />`)}
      ${node.files.slice(0, limit - folders.length).map(entry)}
    </ul>
    <${More} left=${node.folders.size + node.files.length - limit} noun="name"
      show=${() => setLimit(limit + ENTRIES_AT_ONCE)} />`;
}

/** `also` holds other parameters of the URL to set when a file is chosen. */
export function FileTree({ files: { listing, path }, drafts, also }) {
  const [part, setPart] = useState("");
  const all = listing.data?.files;
  // Unsaved text stays within reach when its file has gone.
  const gone = (drafts?.all ?? []).map(([name]) => name).filter((name) => !all?.has(name));
  const [root, size] = useMemo(() => {
    const kept = [...(all?.values() ?? []), ...gone.map((name) => ({ path: name }))]
      .filter((file) => file.path.toLowerCase().includes(part.toLowerCase()))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    return [treeOf(kept), kept.length];
  }, [all, part, gone.join("\0")]);
  const show = ({ truncated }) => html`
    <${Entries} node=${root} current=${path} drafts=${drafts} also=${also} small=${size <= SMALL_TREE} />
    ${!size && html`<${Empty} title="No files" />`}
    ${truncated && html`<p class="muted">The list is cut short.</p>`}`;
  return html`
    <nav class="tree" aria-label="Files">
      <input type="search" placeholder="Find a file" aria-label="Find a file" value=${part}
        onInput=${(event) => setPart(event.target.value)} />
      <${Loaded} of=${listing}>${show}<//>
    </nav>`;
}
