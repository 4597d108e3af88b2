// One file's diff, with room under each line for notes.
import { html, useEffect, useMemo, useState } from "../vendor/vendor.js";
import { count } from "../lib/format.js";
import { colouredLines, languageOf, styleOf } from "../lib/languages.js";
import { total } from "../lib/patches.js";
import { Badge, More } from "./parts.js";

const ROWS_AT_ONCE = 1000;
const LINE_CHARS = 2000;
const COLOURED_CHARS = 300_000;

/**
 * Gives a function from a row to its [text, tone] pairs, if it has any.
 * A hunk may begin inside a string, so it is never parsed alone: either the file is, or each line.
 */
function useColours(file) {
  const language = languageOf(file.name);
  const [whole, setWhole] = useState(null);
  useEffect(() => {
    const lines = (text) =>
      text && text.length <= COLOURED_CHARS
        ? colouredLines(text.replaceAll("\r\n", "\n"), language)
        : [];
    const read = (texts) => setWhole({ file, sides: texts.map(lines) });
    // Without the files, the diff is still right, in plain text.
    if (language) file.sides?.().then(read, () => setWhole(null));
  }, [file]);

  return useMemo(() => {
    if (language && !file.sides) return ({ text }) => colouredLines(text, language)[0];
    if (whole?.file !== file) return () => null;
    return ({ before, line }) => (line ? whole.sides[1][line - 1] : whole.sides[0][before - 1]);
  }, [file, whole]);
}

function Code({ row, colours }) {
  return useMemo(() => {
    const rest = row.text.length - LINE_CHARS;
    if (rest > 0) {
      return html`${row.text.slice(0, LINE_CHARS)}<span class="muted"> … ${count(rest)} more characters</span>`;
    }
    const words = row.kind !== "remark" && colours(row);
    if (!words || words.map(([text]) => text).join("") !== row.text) return row.text;
    return words.map(([text, tone]) =>
      tone ? html`<span style=${styleOf(tone)}>${text}</span>` : text,
    );
  }, [row, colours]);
}

function Row({ row, colours, file, pick }) {
  const { kind, before, line } = row;
  const choose = pick && line && (() => getSelection().isCollapsed && pick(line));
  const number = html`
    <button data-row aria-label="Flag ${file} line ${line}">${line}</button>`;
  return html`
    <tr class="${kind} ${choose ? "pickable" : ""}" onClick=${choose || undefined}>
      <td class="line">${before}</td>
      <td class="line">${choose ? number : line}</td>
      <td class="code"><${Code} row=${row} colours=${colours} /></td>
    </tr>`;
}

export const Counts = ({ rows }) => html`
  <span class="good">+${count(total(rows, "added"))}</span>
  <span class="bad">−${count(total(rows, "removed"))}</span>`;

/** `under(line)` gives what goes beneath a line of the new file, and `pick(line)` takes clicks. */
export function FileDiff({ file, under, pick }) {
  const { name, note, rows } = file;
  const [limit, setLimit] = useState(under ? Infinity : ROWS_AT_ONCE);
  const colours = useColours(file);
  const body = rows.slice(0, limit).map((row) => {
    const notes = row.line && under?.(row.line);
    return html`
      <${Row} row=${row} colours=${colours} file=${name} pick=${pick} />
      ${notes && html`<tr><td class="notes" colspan="3">${notes}</td></tr>`}`;
  });
  return html`
    <div class="diff">
      <header>
        <span class="mono">${name}</span>
        ${note && html`<${Badge} tone=${note === "unsaved" ? "warn" : ""}>${note}<//>`}
        <span class="grow" />
        <${Counts} rows=${rows} />
      </header>
      ${!rows.length && html`<p class="muted">No lines to show: it is binary, empty or unedited.</p>`}
      <table><colgroup><col /><col /><col /></colgroup><tbody>${body}</tbody></table>
      <${More} left=${rows.length - limit} noun="line" show=${() => setLimit(limit + ROWS_AT_ONCE)} />
    </div>`;
}
