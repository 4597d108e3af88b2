// All that the page takes from other projects. `make web` bundles it.
import htm from "htm";
import { h } from "preact";
import "uplot/dist/uPlot.min.css";

export const html = htm.bind(h);
export { createContext, options, render } from "preact";
export {
  useContext,
  useEffect,
  useErrorBoundary,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "preact/hooks";

export { applyPatch, parsePatch, structuredPatch } from "diff";
export { default as uPlot } from "uplot";

export {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
export { goLanguage } from "@codemirror/lang-go";
export { jsxLanguage, tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
export { pythonLanguage } from "@codemirror/lang-python";
export {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
export { search, searchKeymap } from "@codemirror/search";
export { EditorState } from "@codemirror/state";
export {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
export { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
