// An episode's files at one step. Looking uses no step.
import { html, useMemo, useRef } from "../vendor/vendor.js";
import { call, readFile } from "../lib/api.js";
import { languageOf } from "../lib/languages.js";
import { useLoad } from "../lib/load.js";
import { Editor } from "./editor.js";
import { Empty, Loaded } from "./states.js";

// A task may have thousands of files, so they are listed once. Each step lists only its changes.
let latestStart = {};

async function startOf({ episode_id, task_digest }) {
  if (latestStart.task_digest === task_digest) return latestStart;
  return (latestStart = { task_digest, ...(await call("ListFiles", { episode_id, step: 0 })) });
}

async function listFiles(state, at) {
  const lists = await Promise.all([
    startOf(state),
    call("ListFiles", { ...at, changed_only: true }),
  ]);
  const files = new Map(lists.flatMap((list) => list.files.map((file) => [file.path, file])));
  for (const { path, deleted } of lists[1].files) if (deleted) files.delete(path);
  return { files, truncated: lists.some((list) => list.truncated) };
}

/** The files after the log's `record`, and the one to show: `wanted`, or else a likely one. */
export function useFiles(state, record, wanted) {
  const at = { episode_id: state.episode_id, step: record.result.step };
  const listing = useLoad(() => listFiles(state, at), [at.episode_id, record.files]);
  const files = listing.data?.files;
  const first = useMemo(
    () => files && likelyFile([...files.values()]),
    [at.episode_id, Boolean(files)],
  );
  return { at, version: record.files, listing, path: wanted ?? first };
}

function likelyFile(files) {
  const isSource = ({ path, size }) =>
    languageOf(path) && size > 0 && !/test|setup|config|(^|\/)(\.|docs?\/)/.test(path);
  return (files.find((file) => file.changed) ?? files.find(isSource) ?? files[0])?.path;
}

/** The chosen file. With a `session` it shows unsaved text, and can be edited while that is open. */
export function FileView({ files: { at, version, listing, path }, line, session, onSend }) {
  const file = useLoad(async () => path && readFile(at, path), [at.episode_id, version, path]);
  const onScreen = useRef();
  if (!listing.data) return null;
  if (!path) return html`<${Empty} title="No file is open" />`;

  function show({ path: shown, text, limit }) {
    const draft = session?.drafts.text(shown);
    if ((draft ?? text) == null) return html`<${Empty} title=${limit} />`;
    if (listing.data.files.get(shown)?.link) limit = "A link. Its target is shown.";
    // Between a save and the reading of what was saved, the editor keeps its text and cursor.
    const waiting = file.stale && shown === path && onScreen.current?.path === shown;
    const saved = waiting && draft == null ? onScreen.current.text : text;
    onScreen.current = { path: shown, text: draft ?? saved };
    const editable = session?.open && (draft != null || !limit);
    const edit = (typed) => session.drafts.type(shown, typed, saved ?? null);
    return html`
      ${limit && draft == null && html`<p class="notice">${limit}</p>`}
      <${Editor} key=${shown} label=${shown} path=${shown} text=${draft ?? saved} line=${shown === path && line}
        histories=${session?.histories} onChange=${editable && edit} onSend=${onSend} />`;
  }
  return html`<${Loaded} of=${file}>${show}<//>`;
}
