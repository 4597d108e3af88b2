import { html } from "../vendor/vendor.js";
import { shortId } from "../lib/format.js";
import { episodesLink } from "../lib/router.js";
import { Badge, Status } from "./parts.js";

/** The bar above an episode. Its children go at the right. */
export const EpisodeHeading = ({ state, children }) => html`
  <div class="bar">
    <h1><a href=${episodesLink({ task: state.task_id })} title="Episodes of this task">${state.task_id}</a></h1>
    <span class="muted">${state.kind} · ${state.difficulty}</span>
    <${Badge}><span class="mono">${shortId(state.episode_id)}</span><//>
    <${Status} of=${state} />
    <span class="grow" />
    ${children}
  </div>`;
