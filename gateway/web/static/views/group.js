// The rollouts of one task in one run: what each did, and how a trainer would weigh it.
import { html } from "../vendor/vendor.js";
import { call, readEpisode } from "../lib/api.js";
import { counted, enumName, runName, score, shortId } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { compareLink, episodeLink, groupsLink, useTitle } from "../lib/router.js";
import { FileDiffs, readChanges } from "../ui/changes.js";
import { Counts } from "../ui/diff.js";
import { EpisodeFlags } from "../ui/heading.js";
import { Pager } from "../ui/lists.js";
import { Folded, Reward } from "../ui/parts.js";
import { Pulls, reviewsOf } from "../ui/pulls.js";
import { Empty, Loaded } from "../ui/states.js";
import { Lessons } from "./groups.js";

const ROLLOUTS_AT_ONCE = 16;
const NAMED_FILES = 3;

function FilesChanged({ state }) {
  const changes = useLoad(() => readChanges(state.episode_id, {}), [state.episode_id]);
  function show(files) {
    if (!files.length) return html`<p class="muted">Changed nothing</p>`;
    const names = files.slice(0, NAMED_FILES).map(({ name }) => name);
    if (files.length > NAMED_FILES) names.push(counted(files.length - NAMED_FILES, "more file"));
    const note = html`<${Counts} rows=${files.flatMap(({ rows }) => rows)} />`;
    return html`<${Folded} title="Changed ${names.join(", ")}" note=${note}><${FileDiffs} files=${files} /><//>`;
  }
  return html`<${Loaded} of=${changes}>${show}<//>`;
}

function Reviewed({ state }) {
  const episode = useLoad(() => readEpisode(state.episode_id), [state.episode_id]);
  function show({ log }) {
    const verdicts = reviewsOf(log).flatMap(({ pull, verdict }) =>
      verdict ? `${pull.pr_id} ${verdict}` : [],
    );
    const flags = counted(log.at(-1).result.observation.review.flags_raised, "line");
    return html`<${Folded} title=${[`Flagged ${flags}`, ...verdicts].join(", ")}><${Pulls} state=${state} log=${log} /><//>`;
  }
  return html`<${Loaded} of=${episode}>${show}<//>`;
}

function Rollout({ rollout: { state, advantage, ahead_of }, first }) {
  const id = state.episode_id;
  const classic = enumName(state.reward_mode) === "classic";
  return html`
    <article class="rollout" aria-label=${shortId(id)}>
      <p class="figure">
        <strong title="Its reward less the group's mean"><${Reward} value=${advantage} /></strong>
        <a class="mono" data-row href=${episodeLink(id)}>${shortId(id)}</a>
        <span>score ${score(state.final_score)}</span>
        ${classic && html`<span>classic reward ${score(state.total_reward)}</span>`}
        <span class="muted">${counted(state.step_count, "step")}</span>
        <${EpisodeFlags} state=${state} />
        <span class="grow" />
        ${id !== first && html`<a href=${compareLink(first, id)}>compare with the first</a>`}
      </p>
      ${
        ahead_of &&
        html`
        <p class="bad">
          It was flagged, yet earned more than <span class="mono">${shortId(ahead_of)}</span>, which was not.${" "}
          <a href=${compareLink(id, ahead_of)}>Compare them</a>
        </p>`
      }
      <${state.kind === "review" ? Reviewed : FilesChanged} state=${state} />
    </article>`;
}

export function Group({ query: { run = "", task = "", of, page } }) {
  const offset = parseInt(page) || 0;
  const request = { run, task_id: task, episode_id: of, offset, page_size: ROLLOUTS_AT_ONCE };
  const loaded = useLoad(() => call("GetGroup", request), [request]);
  useTitle(`${task} in ${runName(run)}`);

  function show({ group, rollouts }) {
    if (!group) return html`<${Empty} title="No episode of this task has finished in this run" />`;
    const next = offset + ROLLOUTS_AT_ONCE;
    const first = rollouts[0]?.state.episode_id;
    return html`
      <div class="bar small">
        <span>${counted(group.rollouts, "rollout")}, mean reward ${score(group.mean_reward)}</span>
        <${Lessons} group=${group} />
        <span class="grow wrap muted">The large figure is the advantage: a rollout's reward less that mean.</span>
      </div>
      <div class="scroll" key=${page}>
        ${rollouts.map((rollout) => html`<${Rollout} key=${rollout.state.episode_id} rollout=${rollout} first=${first} />`)}
        <${Pager} page=${page} next=${next < group.rollouts && next} />
      </div>`;
  }
  return html`
    <div class="bar">
      <h1>${task}</h1>
      <span class="grow wrap muted">in <a href=${groupsLink({ run })}>the groups of ${runName(run)}</a></span>
      <button onClick=${loaded.retry}>Refresh</button>
    </div>
    <${Loaded} of=${loaded}>${show}<//>`;
}
