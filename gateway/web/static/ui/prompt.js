import { html, useContext } from "../vendor/vendor.js";
import { Server } from "../lib/api.js";
import { Folded, Text } from "./parts.js";

/** The prompt in a model's `transcript`, or else the one that this server offers for the kind. */
export function SystemPrompt({ state, transcript }) {
  const kind = useContext(Server).kinds.find(({ name }) => name === state.kind);
  if (transcript) {
    const given = transcript.messages.filter(({ role }) => ["system", "developer"].includes(role));
    return html`
      <${Folded} title="System prompt">
        ${given.map(({ content }) => html`<${Text}>${content}<//>`)}
        ${!given.length && html`<p class="muted">The transcript has none.</p>`}
      <//>`;
  }
  if (!kind) return null;
  const [then, now] = [state.system_prompt_version, kind.system_prompt_version];
  return html`
    <${Folded} title="System prompt">
      ${then !== now && html`<p class="warn">This is version ${now}. The episode had version ${then}.</p>`}
      <${Text}>${kind.system_prompts[state.tool_set] ?? kind.system_prompt}<//>
    <//>`;
}
