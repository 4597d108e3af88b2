// Small pieces that every view uses.
import { html, useState } from "../vendor/vendor.js";
import { age, counted, enumName, score, signed } from "../lib/format.js";
import { adjust } from "../lib/router.js";

export const Badge = ({ tone = "", children }) =>
  html`<span class="badge ${tone}">${children}</span>`;

export const Flags = ({ flags }) => flags.map((flag) => html`<${Badge} tone="warn">${flag}<//>`);

export function Status({ of: state }) {
  const status = enumName(state.status);
  return html`<${Badge} tone=${status === "open" ? "accent" : ""}>${status}<//>`;
}

export const Age = ({ of: time }) => html`
  <time datetime=${time} title=${new Date(time).toLocaleString()}>${age(time)}</time>`;

export const Text = ({ children }) => html`<pre class="text">${children}</pre>`;

/** A line of text, with what is in backticks set as code. */
export const Inline = ({ children }) =>
  children
    .split(/(?<!`)`([^`\n]+)`(?!`)/)
    .map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

// A break within a paragraph or a list item. Code is indented further, and keeps its lines.
const SOFT_BREAK = /(?<=\S)\n {0,3}(?=[a-zA-Z("]|`(?!`)|\d+[^\d.)])/g;

/** Paragraphs that were wrapped for a terminal, wrapped for their box instead. */
export const Prose = ({ children }) => html`
  <p class="prose"><${Inline}>${children.trim().replace(SOFT_BREAK, " ")}<//></p>`;

export function Meter({ value, format = score }) {
  const width = `${100 * Math.max(0, Math.min(value ?? 0, 1))}%`;
  return html`
    <span class="meter">
      <span class="track">${value != null && html`<span style=${{ width }} />`}</span>
      <span class="number">${format(value)}</span>
    </span>`;
}

export function Reward({ value }) {
  const text = signed(value);
  return html`<span class="number ${{ "+": "good", "−": "bad" }[text[0]] ?? "muted"}">${text}</span>`;
}

export const Section = ({ title, note, class: extra = "", children }) => html`
  <section class="section ${extra}" aria-label=${title}>
    <header><h2>${title}</h2>${note && html`<span class="note">${note}</span>`}</header>
    ${children}
  </section>`;

/** A section that opens. What is in it is drawn only while it is open. */
export function Folded({ title, note, class: extra = "", open = false, children }) {
  const [shown, setShown] = useState(open);
  return html`
    <details class="section folded ${extra}" aria-label=${title} open=${shown}
      onToggle=${(event) => setShown(event.target.open)}>
      <summary><h2>${title}</h2>${note && html`<span class="note">${note}</span>`}</summary>
      ${shown && children}
    </details>`;
}

export const More = ({ left, noun, show }) =>
  left > 0 &&
  html`<button class="quiet more" onClick=${show}>${counted(left, `more ${noun}`)}</button>`;

/** Buttons that set one parameter of the URL. `options` maps its values to labels. */
export const Tabs = ({ options, value, name = "tab", also }) => html`
  <div class="tabs">
    ${Object.entries(options).map(
      ([key, label]) => html`
        <button aria-pressed=${key === value} onClick=${() => adjust({ [name]: key, ...also })}>
          ${label}
        </button>`,
    )}
  </div>`;

export const Facts = ({ rows }) => html`
  <dl class="facts">
    ${rows.filter(Boolean).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}
  </dl>`;
