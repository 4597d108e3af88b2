// Two episodes side by side, aligned by step.
import { html, useLayoutEffect, useRef } from "../vendor/vendor.js";
import { readRollout } from "../lib/api.js";
import { counted, runName, score, shortId } from "../lib/format.js";
import { useCommand, useLoad } from "../lib/load.js";
import { adjust, episodeLink } from "../lib/router.js";
import { fork, forkStep } from "../play/session.js";
import { Changes } from "../ui/changes.js";
import { EpisodeFlags, Parent } from "../ui/heading.js";
import { Reward, Status, Tabs } from "../ui/parts.js";
import { Pulls } from "../ui/pulls.js";
import { Failure, Loaded } from "../ui/states.js";
import { Step, Summary } from "../ui/step.js";

/** What can differ at a step, most telling first. */
const ASPECTS = {
  actions: ({ action }) => JSON.stringify(action ?? null),
  observations: ({ result }) => result.text,
  rewards: ({ result }) => result.reward,
  files: ({ files }) => files,
};

/** The steps to mark, as a map to what differs: the first that differs at all, and the first action. */
function partings([{ log: left }, { log: right }]) {
  const indexes = [...(left.length > right.length ? left : right).keys()];
  const firsts = Object.entries(ASPECTS).flatMap(([aspect, of]) => {
    const at = indexes.find((i) => !left[i] || !right[i] || of(left[i]) !== of(right[i]));
    return at == null ? [] : [[at, aspect]];
  });
  const [earliest] = firsts.toSorted(([a], [b]) => a - b);
  return new Map(
    firsts
      .filter((first) => first === earliest || first[1] === "actions")
      .sort(([a], [b]) => a - b),
  );
}

/** `opened` is the step in view, from which it forks. With none, or past its end, that is its last. */
function Outcome({ episode: { state, log }, opened, command }) {
  const record = log[opened] ?? log.at(-1);
  return html`
    <div class="outcome">
      <p class="figure">
        <strong>${score(state.final_score)}</strong>
        <a class="mono" href=${episodeLink(state.episode_id)}>${shortId(state.episode_id)}</a>
        <span class="muted">${runName(state.run)} · ${counted(state.step_count, "step")}</span>
        <${Status} of=${state} /><${EpisodeFlags} state=${state} /><${Parent} state=${state} />
        <span class="grow" />
        <button disabled=${command.busy} onClick=${() => command.run(() => fork(state.episode_id, record))}>
          Fork from step ${forkStep(record)}
        </button>
      </p>
      <p>${log.at(-1).result.score?.reason ?? ""}</p>
    </div>`;
}

function Steps({ pair, marks, opened }) {
  const length = Math.max(...pair.map(({ log }) => log.length));
  const indexes = Array.from({ length }, (_, index) => index);
  const row = useRef();
  useLayoutEffect(() => void row.current?.scrollIntoView({ block: "start" }), [opened]);

  const cell = (record, index) => html`
    <span class="cell">
      ${
        record &&
        html`
        <span class="ordinal">${(record.action || !index) && index}</span>
        <${Summary} record=${record} index=${index} />
        ${index > 0 && html`<${Reward} value=${record.result.reward} />`}`
      }
    </span>`;
  const detail = (episode, index) => html`
    <div class="padded">${index in episode.log && html`<${Step} episode=${episode} index=${index} />`}</div>`;
  return indexes.map(
    (index) => html`
      ${marks.has(index) && html`<p class="parting">The ${marks.get(index)} first differ here</p>`}
      <button class="pair step-pair" data-row aria-expanded=${index === opened}
        ref=${index === opened ? row : null}
        onClick=${() => adjust({ step: index === opened ? "none" : index })}>
        ${pair.map(({ log }) => cell(log[index], index))}
      </button>
      ${index === opened && html`<div class="pair detail">${pair.map((episode) => detail(episode, index))}</div>`}`,
  );
}

function Work({ episode: { state, log } }) {
  const { result, files } = log.at(-1);
  const work = result.observation.review
    ? html`<${Pulls} state=${state} log=${log} />`
    : html`<${Changes} episodeId=${state.episode_id} step=${result.step} version=${files} />`;
  return html`<div class="padded">${work}</div>`;
}

function Pair({ pair, query }) {
  const command = useCommand();
  const tab = query.tab === "work" ? "work" : "steps";
  const marks = partings(pair);
  const [first] = marks.keys();
  const opened = tab === "steps" ? parseInt(query.step ?? first) : NaN;
  const jump = html`<button onClick=${() => adjust({ tab: null, step: null })}>First difference: step ${first}</button>`;
  return html`
    <div class="bar">
      <h1>Compare</h1>
      <span class="grow muted">${[...new Set(pair.map(({ state }) => state.task_id))].join(" and ")}</span>
      ${marks.size > 0 && jump}
      <${Tabs} value=${tab} options=${{ steps: "Steps", work: "Final work" }} />
    </div>
    <${Failure} error=${command.error} />
    ${!marks.size && html`<p class="notice">There is no difference in any action, observation, reward or file.</p>`}
    <div class="pair">
      ${pair.map((episode) => html`<${Outcome} episode=${episode} opened=${opened} command=${command} />`)}
    </div>
    <div class="scroll">
      ${
        tab === "steps"
          ? html`<${Steps} pair=${pair} marks=${marks} opened=${opened} />`
          : html`<div class="pair">${pair.map((episode) => html`<${Work} episode=${episode} />`)}</div>`
      }
    </div>`;
}

export function Compare({ ids, query }) {
  const loaded = useLoad(() => Promise.all(ids.map(readRollout)), ids);
  return html`<${Loaded} of=${loaded}>${(pair) => html`<${Pair} pair=${pair} query=${query} />`}<//>`;
}
