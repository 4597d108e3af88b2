import { html, useLayoutEffect, useRef } from "../vendor/vendor.js";
import { Facts } from "../ui/parts.js";

const KEYS = [
  [["t", "e", "r"], "Tasks, episodes, runs"],
  [["j", "k"], "Next and previous row, step or line of a review"],
  [["/"], "The view's search box or shell"],
  [["f"], "Fork from the step shown"],
  [["Ctrl+S", "Ctrl+Enter"], "Save, or try the fix"],
  [["Ctrl+F"], "Search in the editor"],
  [["Esc"], "Leave a field or the editor"],
];

export function Help({ close }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  const rows = KEYS.map(([keys, use]) => [keys.map((key) => html`<kbd>${key}</kbd>`), use]);
  return html`
    <dialog ref=${dialog} onClose=${close} aria-label="Keys">
      <h1>Keys</h1>
      <${Facts} rows=${rows} />
      <button onClick=${() => dialog.current.close()}>Close</button>
    </dialog>`;
}
