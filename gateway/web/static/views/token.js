import { html } from "../vendor/vendor.js";
import { setToken } from "../lib/api.js";

export function TokenForm({ refused }) {
  function send(event) {
    event.preventDefault();
    setToken(event.target.elements.token.value.trim());
  }
  return html`
    <form class="token" onSubmit=${send}>
      <h1>This server needs a token</h1>
      <p class="muted">It is kept in this tab until you close it.</p>
      <input name="token" type="password" aria-label="Token" required autofocus autocomplete="off"
        pattern="\\s*[!-~]+\\s*" title="A token is printable ASCII, without spaces." />
      ${refused && html`<p class="bad" role="alert">The server refused that token.</p>`}
      <button class="primary">Continue</button>
    </form>`;
}
