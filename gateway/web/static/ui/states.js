// What stands in for data that is absent, late or refused.
import { html } from "../vendor/vendor.js";

export const Empty = ({ title, children }) => html`
  <div class="state"><strong>${title}</strong>${children && html`<p>${children}</p>`}</div>`;

export const Loading = () => html`<div class="state loading" role="status">Loading…</div>`;

export function Failure({ error, retry }) {
  if (!error) return null;
  const wouldRecur = error.status && !error.isOutage;
  return html`
    <div class="failure" role="alert">
      <span class="grow">
        ${error.isOutage && html`<strong>Infrastructure error. </strong>`}${error.message}
      </span>
      ${retry && !wouldRecur && html`<button onClick=${retry}>Try again</button>`}
    </div>`;
}

/** Shows the outcome of `useLoad`. Its child is a function of the data. */
export function Loaded({ of: { data, error, stale, retry }, children }) {
  return html`
    <${Failure} error=${error} retry=${retry} />
    ${data == null && !error && html`<${Loading} />`}
    ${data != null && html`<div class="loaded" aria-busy=${stale}>${children(data)}</div>`}`;
}
