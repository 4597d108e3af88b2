import { html } from "../vendor/vendor.js";
import { shortId } from "../lib/format.js";
import { episodesLink, useTitle } from "../lib/router.js";
import { Badge, Status } from "./parts.js";

/** The bar above an episode. Its children go at the right. */
export function EpisodeHeading({ state, children }) {
  useTitle(`${state.task_id} ${shortId(state.episode_id)}`);
  return html`
    <div class="bar">
      <h1><a href=${episodesLink({ task: state.task_id })} title="Episodes of this task">${state.task_id}</a></h1>
      <span class="muted">${state.kind} · ${state.difficulty}</span>
      <${Badge}><span class="mono">${shortId(state.episode_id)}</span><//>
      <${Status} of=${state} />
      <span class="grow" />
      ${children}
    </div>`;
}
