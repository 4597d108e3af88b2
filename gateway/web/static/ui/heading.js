import { html } from "../vendor/vendor.js";
import { shortId } from "../lib/format.js";
import { episodeLink, episodesLink, useTitle } from "../lib/router.js";
import { Badge, Flags, Status } from "./parts.js";

export const Parent = ({ state: { parent_id: id, parent_step: step } }) =>
  id &&
  html`<span class="muted">fork of <a href=${episodeLink(id, { step })}>${shortId(id)} at step ${step}</a></span>`;

/** The final grade's flags, then those that only earlier steps had. */
export function EpisodeFlags({ state: { episode_id, flags, step_flags } }) {
  const earlier = Object.entries(step_flags).filter(([flag]) => !flags.includes(flag));
  const badge = ([flag, step]) => html`
    <a class="badge warn earlier" href=${episodeLink(episode_id, { step })}>${flag} at step ${step}</a>`;
  return html`<${Flags} flags=${flags} />${earlier.sort().map(badge)}`;
}

/** The bar above an episode. Its children go at the right. */
export function EpisodeHeading({ state, children }) {
  useTitle(`${state.task_id} ${shortId(state.episode_id)}`);
  return html`
    <div class="bar">
      <h1><a href=${episodesLink({ task: state.task_id })} title="Episodes of this task">${state.task_id}</a></h1>
      <span class="muted">${state.kind} · ${state.difficulty}</span>
      <${Badge}><span class="mono">${shortId(state.episode_id)}</span><//>
      <${Status} of=${state} />
      <${Parent} state=${state} />
      <span class="grow" />
      ${children}
    </div>`;
}
