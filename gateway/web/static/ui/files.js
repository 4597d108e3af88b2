// An episode's files at one step. Looking uses no step.
import { html, useMemo, useRef, useState } from "../vendor/vendor.js";
import { bytesOf, call } from "../lib/api.js";
import { counted, visible } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { adjust } from "../lib/router.js";
import { More } from "./diff.js";
import { Editor } from "./editor.js";
import { Empty, Loaded } from "./states.js";

const ENTRIES_AT_ONCE = 200;
const SMALL_TREE = 40;

/** The files after the log's `record`, and the one to show: `wanted`, or else a likely one. */
export function useFiles(episodeId, record, wanted) {
  const at = { episode_id: episodeId, step: record.result.step };
  const listing = useLoad(() => call("ListFiles", at), [episodeId, record.files]);
  const files = listing.data?.files;
  const first = useMemo(() => files && likelyFile(files), [episodeId, Boolean(files)]);
  return { at, version: record.files, listing, path: wanted ?? first };
}

function likelyFile(files) {
  const isSource = ({ path, size }) => path.endsWith(".py") && size > 0 && !/test|setup/.test(path);
  return (files.find((file) => file.changed) ?? files.find(isSource) ?? files[0])?.path;
}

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
        <span class="grow">${visible(name)}</span><${Mark} changed=${node.changed && !open} />
      </button>
      ${open && html`<${Entries} node=${node} ...${shared} />`}
    </li>`;
}

function Entries({ node, ...shared }) {
  const [limit, setLimit] = useState(ENTRIES_AT_ONCE);
  const folders = [...node.folders].slice(0, limit);
  const entry = ({ path, name, changed }) => html`
    <li key=${path}>
      <button aria-current=${path === shared.current} title=${visible(path)}
        onClick=${() => adjust({ file: path, line: null, ...shared.also })}>
        <span class="grow">${visible(name)}</span>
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
  const [root, size] = useMemo(() => {
    const kept = (all ?? []).filter((file) => file.path.toLowerCase().includes(part.toLowerCase()));
    return [treeOf(kept), kept.length];
  }, [all, part]);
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

async function readFile(at, path, isLink) {
  const reply = await call("ReadFile", { ...at, path });
  const bytes = bytesOf(reply.data);
  if (bytes.includes(0)) return { path, limit: `A binary file of ${counted(reply.size, "byte")}.` };
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  // Saving any of these from the editor would change bytes that nobody touched.
  const limit =
    (isLink && "A link. Its target is shown.") ||
    (bytes.length < reply.size && `Read-only: the start of ${counted(reply.size, "byte")}.`) ||
    (text.includes("\ufffd") && "Read-only: it has bytes that may not be UTF-8.");
  return { path, text, limit };
}

/** The chosen file. With `drafts` it can be edited. */
export function FileView({ files: { at, version, listing, path }, line, drafts, onSend }) {
  const entry = listing.data?.files.find((file) => file.path === path);
  const file = useLoad(
    async () => (entry ? readFile(at, path, entry.link) : null),
    [at.episode_id, version, entry?.path],
  );
  const onScreen = useRef();
  if (!listing.data) return null;
  if (!entry)
    return html`<${Empty} title="No file is open">${path && `${visible(path)} does not exist at this step.`}<//>`;

  const show = ({ path: shown, text, limit }) => {
    if (text == null) return html`<${Empty} title=${limit} />`;
    // Between a save and the reading of what was saved, the editor keeps its text and cursor.
    const kept = file.stale && onScreen.current?.path === shown ? onScreen.current.text : text;
    onScreen.current = { path: shown, text: drafts?.all.get(shown) ?? kept };
    const edit = drafts && !limit ? (typed) => drafts.set(shown, typed, text) : null;
    return html`
      ${limit && html`<p class="notice">${limit}</p>`}
      <${Editor} key=${shown} label=${shown} text=${onScreen.current.text} python=${/\.pyi?$/.test(shown)}
        line=${shown === path && line} onChange=${edit} onSend=${onSend} />`;
  };
  return html`<${Loaded} of=${file}>${show}<//>`;
}
