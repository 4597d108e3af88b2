// Which language a file is in, and the colours of its words.
import * as cm from "../vendor/vendor.js";

const { tags } = cm;

const BY_ENDING = [
  [/\.pyi?$/i, cm.pythonLanguage],
  [/\.([cm]?js|jsx)$/i, cm.jsxLanguage],
  [/\.[cm]?ts$/i, cm.typescriptLanguage],
  [/\.tsx$/i, cm.tsxLanguage],
  [/\.go$/i, cm.goLanguage],
];

export const languageOf = (path) => BY_ENDING.find(([ending]) => ending.test(path))?.[1];

const TONES = {
  keyword: [tags.keyword, tags.modifier],
  string: [tags.string, tags.regexp],
  value: [tags.number, tags.bool, tags.null, tags.escape],
  comment: [tags.comment],
  name: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
};

/** Isolated, right-to-left letters in a string or a comment cannot reorder the code around it. */
export const styleOf = (tone) => ({ color: `var(--code-${tone})`, unicodeBidi: "isolate" });

export const editorColours = cm.HighlightStyle.define(
  Object.entries(TONES).map(([tone, tag]) => ({ tag, ...styleOf(tone) })),
);

const tones = cm.tagHighlighter(Object.entries(TONES).map(([tone, tag]) => ({ tag, class: tone })));

/** Each line of `code`, as a list of [text, tone]. */
export function colouredLines(code, language) {
  const lines = [[]];
  const word = (text, classes) => lines.at(-1).push([text, classes.split(" ").at(-1)]);
  cm.highlightCode(code, language.parser.parse(code), tones, word, () => lines.push([]));
  return lines;
}
