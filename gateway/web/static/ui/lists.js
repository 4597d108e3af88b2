// Tables, and the controls that filter and page them.
import { html, useLayoutEffect, useRef, useState } from "../vendor/vendor.js";
import { useLoad } from "../lib/load.js";
import { adjust, linkHere, navigate, place } from "../lib/router.js";

export const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 250;

/** Each column is [heading, cell(row), class]. */
export const Table = ({ columns, rows, id }) => html`
  <table class="list">
    <thead>
      <tr>${columns.map(([heading, , style]) => html`<th class=${style}>${heading}</th>`)}</tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) => html`
          <tr key=${id(row)}>
            ${columns.map(([, cell, style]) => html`<td class=${style}>${cell(row)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;

/** `next` is the following page's `page` parameter. Earlier ones are kept in the history entry. */
export function Pager({ page, next }) {
  if (!page && !next) return null;
  const trail = history.state?.trail ?? [];
  const go = (to, before) => navigate(linkHere({ page: to }), { state: { trail: before } });
  return html`
    <div class="pager">
      <button disabled=${!page} onClick=${() => go(trail.at(-1), trail.slice(0, -1))}>
        ${page && !trail.length ? "First" : "Previous"}
      </button>
      <button disabled=${!next} onClick=${() => go(next, [...trail, page])}>Next</button>
    </div>`;
}

/** A menu for one parameter of the URL. */
export function Choice({ label, name, query, options, any = "any", show = String }) {
  const value = query[name];
  const all = [undefined, ...new Set([...options, value].filter((option) => option != null))];
  const choose = (event) => adjust({ [name]: all[event.target.selectedIndex], page: null });
  return html`
    <label class="field">
      <span>${label}</span>
      <select aria-label=${label} title=${value == null ? null : show(value)} value=${all.indexOf(value)} onChange=${choose}>
        ${all.map((option, i) => html`<option value=${i}>${i ? show(option) : any}</option>`)}
      </select>
    </label>`;
}

function Suggestions({ id, load, inputs }) {
  const values = useLoad(load, inputs).data ?? [];
  return html`<datalist id=${id}>${values.map((value) => html`<option value=${value} />`)}</datalist>`;
}

/**
 * A box for one parameter of the URL, applied when typing pauses.
 * `suggest` is the arguments of a `useLoad` that gives values to offer, once the box is used.
 */
export function Filter({ label, name, query, suggest, ...input }) {
  const [used, setUsed] = useState(false);
  const list = suggest && `${name}-values`;
  const [typed, setTyped] = useState(null);
  const timer = useRef();
  // Going back or following a link drops what was being typed, so that the box matches the list.
  useLayoutEffect(
    () => () => {
      clearTimeout(timer.current);
      setTyped(null);
    },
    [place.value.visit],
  );

  function type({ target: { value } }) {
    setTyped(value);
    clearTimeout(timer.current);
    const apply = () => adjust({ [name]: value.trim() || null, page: null });
    timer.current = setTimeout(apply, TYPING_PAUSE_MS);
  }
  return html`
    <label class="field">
      <span>${label}</span>
      <input value=${typed ?? query[name] ?? ""} onInput=${type} autocomplete="off"
        list=${list} onFocus=${() => setUsed(true)} ...${input} />
    </label>
    ${suggest && used && html`<${Suggestions} id=${list} load=${suggest[0]} inputs=${suggest[1]} />`}`;
}

/** A parameter of the URL that a link has set, and that has no box. */
export const Chip = ({ name, query, children }) =>
  query[name] &&
  html`<a class="button chip" title="Remove this filter" href=${linkHere({ [name]: null, page: null })}>${children} ×</a>`;
