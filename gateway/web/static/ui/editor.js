// CodeMirror, in a shadow root: there its styles need no exception to the content security policy.
import * as cm from "../vendor/vendor.js";
import { html, useLayoutEffect, useRef } from "../vendor/vendor.js";
import { editorColours, languageOf } from "../lib/languages.js";
import { spelled, UNSEEN } from "../lib/unseen.js";

const control = { background: "var(--surface)", color: "inherit", border: "var(--rule)" };
const look = cm.EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--code-font)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none" },
  "&.cm-focused .cm-gutters": { color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 12px" },
  ".cm-activeLine": { background: "var(--hover)" },
  ".cm-specialChar": { color: "var(--bad)", borderRadius: "3px", outline: "1px solid" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-selectionBackground": { background: "var(--selection) !important" },
  ".cm-panels": { background: "var(--ground)", color: "inherit", border: "none" },
  ".cm-button, .cm-textfield": { ...control, fontSize: "12px" },
});

const spelling = cm.highlightSpecialChars({
  specialChars: UNSEEN,
  render: (code) =>
    Object.assign(document.createElement("span"), {
      className: "cm-specialChar",
      textContent: spelled(code),
    }),
});

/** A file keeps its line ends. If they are mixed, each CR stays in view as a character. */
function endsOf(text) {
  if (!text.includes("\r")) return "lf";
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? "mixed" : "crlf";
}

const WITH_HISTORY = { history: cm.historyField };

function extensions({ text, label, path, editable }, latest) {
  const ends = endsOf(text);
  const send = () => (latest.current.onSend?.(), true);
  return [
    look,
    cm.lineNumbers(),
    spelling,
    cm.drawSelection(),
    cm.search({ top: true }),
    cm.syntaxHighlighting(editorColours),
    cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    cm.EditorView.editable.of(editable),
    cm.EditorState.readOnly.of(!editable),
    languageOf(path) ?? [],
    ends === "mixed" ? cm.EditorState.lineSeparator.of("\n") : [],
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
              latest.current.onChange(
                doc.sliceString(0, doc.length, ends === "crlf" ? "\r\n" : "\n"),
              );
          }),
        ]
      : [],
  ];
}

/**
 * Shows `text` in the colours of the file `path`, and edits it if there is an `onChange`.
 * `onSend` is for Ctrl+S and Ctrl+Enter. The map `histories` keeps each label's undo history while
 * its editor is away.
 */
export function Editor({ text, label, path = "program.py", line, histories, onChange, onSend }) {
  const host = useRef();
  const view = useRef();
  const held = useRef();
  const latest = useRef();
  latest.current = {
    onSend,
    onChange: (typed) => typed !== held.current && onChange((held.current = typed)),
  };
  const editable = Boolean(onChange);
  const build = (json) => {
    const config = {
      extensions: extensions({ text: held.current, label, path, editable }, latest),
    };
    return json
      ? cm.EditorState.fromJSON(json, config, WITH_HISTORY)
      : cm.EditorState.create({ ...config, doc: held.current });
  };

  useLayoutEffect(() => {
    const earlier = editable ? histories?.get(label) : null;
    held.current = earlier?.text ?? text;
    const state = build(earlier?.json);
    const parent = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const scrollTo = earlier?.scroll;
    view.current = new cm.EditorView({ parent, state, scrollTo });
    return () => {
      const { state: last } = view.current;
      const scroll = view.current.scrollSnapshot();
      if (editable)
        histories?.set(label, { text: held.current, json: last.toJSON(WITH_HISTORY), scroll });
      view.current.destroy();
    };
  }, [label, path, editable]);
  useLayoutEffect(() => {
    if (held.current === text) return;
    const undoable = editable && endsOf(held.current) === endsOf(text);
    held.current = text;
    if (!undoable) return view.current.setState(build());
    view.current.dispatch({
      changes: { from: 0, to: view.current.state.doc.length, insert: text },
      annotations: cm.isolateHistory.of("full"),
    });
  }, [text, label, path, editable]);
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
