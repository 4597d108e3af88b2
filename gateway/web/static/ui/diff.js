// Unified diffs, with room under each line for notes.
import { html, parsePatch, useMemo, useState } from "../vendor/vendor.js";
import { readPatch } from "../lib/api.js";
import { count, counted, visible } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { Badge } from "./parts.js";
import { Empty, Loaded } from "./states.js";

const ROWS_AT_ONCE = 1000;
const FILES_AT_ONCE = 20;
const LINE_CHARS = 2000;
const KINDS = { "+": "added", "-": "removed", "\\": "remark" };

function rowsOf(hunks) {
  return hunks.flatMap(({ oldStart: before, newStart: after, lines }, index) => [
    ...(index || after > 1 ? [{ kind: "remark", text: "⋯" }] : []),
    ...lines.map((line) => {
      const kind = KINDS[line[0]] ?? "same";
      return {
        kind,
        text: line.slice(1),
        before: kind === "same" || kind === "removed" ? before++ : null,
        line: kind === "same" || kind === "added" ? after++ : null,
      };
    }),
  ]);
}

export function parseFiles(patch) {
  return parsePatch(patch).map(({ oldFileName, newFileName, hunks, ...file }) => {
    const deleted = file.isDelete || newFileName === "/dev/null";
    const created = file.isCreate || oldFileName === "/dev/null";
    const mode = file.oldMode && file.newMode && `mode ${file.newMode.slice(-3)}`;
    return {
      name: ((deleted ? oldFileName : newFileName) ?? "").replace(/^[ab]\//, ""),
      note: deleted ? "deleted" : created ? "new" : mode,
      rows: rowsOf(hunks),
    };
  });
}

function Row({ row: { kind, text, before, line }, file, pick }) {
  const rest = text.length - LINE_CHARS;
  const choose = pick && line && (() => getSelection().isCollapsed && pick(line));
  const number = html`
    <button data-row aria-label="Flag ${file} line ${line}">${line}</button>`;
  return html`
    <tr class="${kind} ${choose ? "pickable" : ""}" onClick=${choose || undefined}>
      <td class="line">${before}</td>
      <td class="line">${choose ? number : line}</td>
      <td class="code">
        ${visible(text.slice(0, LINE_CHARS))}
        ${rest > 0 && html`<span class="muted"> … ${count(rest)} more characters</span>`}
      </td>
    </tr>`;
}

/** `under(line)` gives what goes beneath a line of the new file, and `pick(line)` takes clicks. */
export function FileDiff({ file: { name, note, rows }, under, pick }) {
  const [limit, setLimit] = useState(under ? Infinity : ROWS_AT_ONCE);
  const total = (kind) => count(rows.filter((row) => row.kind === kind).length);
  const body = rows.slice(0, limit).map((row) => {
    const notes = row.line && under?.(row.line);
    return html`
      <${Row} row=${row} file=${name} pick=${pick} />
      ${notes && html`<tr><td class="notes" colspan="3">${notes}</td></tr>`}`;
  });
  return html`
    <div class="diff">
      <header>
        <span class="mono">${visible(name)}</span>
        ${note && html`<${Badge}>${note}<//>`}
        <span class="grow" />
        <span class="good">+${total("added")}</span>
        <span class="bad">−${total("removed")}</span>
      </header>
      ${!rows.length && html`<p class="muted">No lines to show: it is binary, empty or unedited.</p>`}
      <table><colgroup><col /><col /><col /></colgroup><tbody>${body}</tbody></table>
      <${More} left=${rows.length - limit} noun="line" show=${() => setLimit(limit + ROWS_AT_ONCE)} />
    </div>`;
}

export const More = ({ left, noun, show }) =>
  left > 0 &&
  html`<button class="quiet more" onClick=${show}>${counted(left, `more ${noun}`)}</button>`;

function Patch({ text }) {
  const files = useMemo(() => parseFiles(text), [text]);
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  return html`
    ${files.slice(0, limit).map((file) => html`<${FileDiff} file=${file} />`)}
    <${More} left=${files.length - limit} noun="file" show=${() => setLimit(limit + FILES_AT_ONCE)} />`;
}

/** An episode's changes up to `step`, since `from` or else the start. `version` names its files. */
export function Changes({ episodeId, step, from, version }) {
  const patch = useLoad(
    async () => (await readPatch({ episode_id: episodeId, step, from_step: from })).text(),
    [episodeId, from, version],
  );
  const show = (text) =>
    text ? html`<${Patch} text=${text} />` : html`<${Empty} title="No changes" />`;
  return html`<${Loaded} of=${patch}>${show}<//>`;
}
