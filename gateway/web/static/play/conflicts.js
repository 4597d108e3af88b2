// Unsaved edits to files that have changed under them, by a command or from another tab.
import { applyPatch, html, structuredPatch, useMemo } from "../vendor/vendor.js";
import { readFile } from "../lib/api.js";
import { useLoad } from "../lib/load.js";
import { compared } from "../lib/patches.js";
import { FileDiff } from "../ui/diff.js";
import { Folded } from "../ui/parts.js";

const MERGE_MS = 200;

/** The text of each drafted file at a step, or null if it has none that can be edited. */
export async function readSaved(at, drafts) {
  const files = await Promise.all(drafts.map(([path]) => readFile(at, path)));
  return new Map(files.map(({ path, text, limit }) => [path, limit ? null : text]));
}

export const inConflict = (drafts, saved) =>
  drafts.filter(([path, text, base]) => ![text, base].includes(saved.get(path)));

/** The file with both sets of changes, or false if they touch. */
function merged(base, mine, theirs) {
  const edits = structuredPatch("", "", base, mine, "", "", { context: 2, timeout: MERGE_MS });
  return Boolean(edits) && applyPatch(theirs, edits, { autoConvertLineEndings: false });
}

function Conflict({ draft: [path, mine, base], theirs, drafts }) {
  const comparable = theirs !== null && typeof base === "string";
  const both = useMemo(() => comparable && merged(base, mine, theirs), [base, mine, theirs]);
  const change = useMemo(() => comparable && compared(path, base, theirs), [base, theirs]);
  const keep = (text) => () => drafts.put(path, text, theirs);
  return html`
    <div class="notice conflict" role="group" aria-label="Conflict in ${path}">
      <span class="grow wrap">
        <span class="mono">${path}</span> ${theirs === null ? "was moved, deleted or replaced" : "changed"} after you began to edit it.
      </span>
      ${both !== false && html`<button onClick=${keep(both)}>Keep both changes</button>`}
      <button onClick=${keep(mine)}>Keep only mine</button>
      <button onClick=${() => drafts.discard(path)}>Discard mine</button>
      ${change && html`<${Folded} title="What changed"><${FileDiff} file=${change} /><//>`}
    </div>`;
}

export function Conflicts({ files: { at, version }, drafts }) {
  const paths = drafts.all.map(([path]) => path).sort();
  const { data: saved, stale } = useLoad(() => readSaved(at, drafts.all), [version, paths]);
  if (stale || !saved) return null;
  return inConflict(drafts.all, saved).map(
    (draft) =>
      html`<${Conflict} key=${draft[0]} draft=${draft} theirs=${saved.get(draft[0])} drafts=${drafts} />`,
  );
}
