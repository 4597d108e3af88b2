// The change to a file as { name, note, rows }, from a unified diff or from two texts.
import { parsePatch, structuredPatch } from "../vendor/vendor.js";

const KINDS = { "+": "added", "-": "removed", "\\": "remark" };
const COMPARING_MS = 1000;

function rowsOf(hunks) {
  return hunks.flatMap(({ oldStart: before, newStart: after, lines }, index) => [
    ...(index || after > 1 ? [{ kind: "remark", text: "⋯" }] : []),
    ...lines.map((line) => {
      const kind = KINDS[line[0]] ?? "same";
      return {
        kind,
        text: line.slice(1).replace(/\r$/, ""),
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

/** `sides()` gives the two whole texts, by which the rows are coloured. */
export function compared(name, before, after, note) {
  const patch = structuredPatch("", "", before, after, "", "", {
    context: 3,
    timeout: COMPARING_MS,
  });
  const rows = patch
    ? rowsOf(patch.hunks)
    : [{ kind: "remark", text: "Too much differs to show." }];
  return { name, note, rows, sides: async () => [before, after] };
}

export const total = (rows, kind) => rows.filter((row) => row.kind === kind).length;
