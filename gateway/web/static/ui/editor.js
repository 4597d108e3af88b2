// CodeMirror, in a shadow root: there its styles need no exception to the content security policy.
import * as cm from "../vendor/vendor.js";
import { html, useLayoutEffect, useRef } from "../vendor/vendor.js";

const { tags } = cm;

const highlighting = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], color: "var(--code-keyword)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: "var(--code-value)" },
  { tag: tags.comment, color: "var(--muted)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "var(--accent)",
  },
]);

const control = { background: "var(--surface)", color: "inherit", border: "var(--rule)" };
const look = cm.EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--code-font)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none" },
  "&.cm-focused .cm-gutters": { color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 12px" },
  ".cm-activeLine": { background: "var(--hover)" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-selectionBackground": { background: "var(--selection) !important" },
  ".cm-panels": { background: "var(--ground)", color: "inherit", border: "none" },
  ".cm-button, .cm-textfield": { ...control, fontSize: "12px" },
});

function extensions({ text, label, python, editable }, latest) {
  // A file keeps its line ends. If they are mixed, each CR stays in view as a character.
  const crlf = text.includes("\r\n") && !/\r(?!\n)|(?<!\r)\n/.test(text);
  const send = () => (latest.current.onSend?.(), true);
  return [
    look,
    cm.lineNumbers(),
    cm.highlightSpecialChars(),
    cm.drawSelection(),
    cm.search({ top: true }),
    cm.syntaxHighlighting(highlighting),
    cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    cm.EditorView.editable.of(editable),
    cm.EditorState.readOnly.of(!editable),
    python ? cm.pythonLanguage : [],
    text.includes("\r") && !crlf ? cm.EditorState.lineSeparator.of("\n") : [],
    cm.keymap.of(cm.searchKeymap),
    editable
      ? [
          cm.history(),
          cm.highlightActiveLine(),
          cm.bracketMatching(),
          cm.indentOnInput(),
          cm.indentUnit.of(/^\t/m.test(text) ? "\t" : "    "),
          cm.keymap.of([
            { key: "Mod-s", run: send },
            { key: "Mod-Enter", run: send },
            cm.indentWithTab,
            ...cm.defaultKeymap,
            ...cm.historyKeymap,
          ]),
          cm.EditorView.updateListener.of(({ docChanged, state: { doc } }) => {
            if (docChanged)
              latest.current.onChange(doc.sliceString(0, doc.length, crlf ? "\r\n" : "\n"));
          }),
        ]
      : [],
  ];
}

/** Shows `text`, and edits it if there is an `onChange`. `onSend` is for Ctrl+S and Ctrl+Enter. */
export function Editor({ text, label, python = true, line, onChange, onSend }) {
  const host = useRef();
  const view = useRef();
  const held = useRef();
  const latest = useRef();
  latest.current = { onSend, onChange: (typed) => onChange((held.current = typed)) };
  const editable = Boolean(onChange);

  useLayoutEffect(() => {
    view.current = new cm.EditorView({ parent: host.current.attachShadow({ mode: "open" }) });
    return () => view.current.destroy();
  }, []);
  useLayoutEffect(() => void (held.current = null), [label, editable]);
  useLayoutEffect(() => {
    if (held.current === text) return;
    held.current = text;
    const all = extensions({ text, label, python, editable }, latest);
    view.current.setState(cm.EditorState.create({ doc: text, extensions: all }));
  }, [text, label, editable]);
  useLayoutEffect(() => {
    const { doc } = view.current.state;
    if (!(line >= 1 && line <= doc.lines)) return;
    const anchor = doc.line(Math.floor(line)).from;
    const effects = cm.EditorView.scrollIntoView(anchor, { y: "center" });
    view.current.dispatch({ selection: { anchor }, effects });
    view.current.focus();
  }, [line, label]);

  return html`<div class="editor" ref=${host} />`;
}
