// Two episodes side by side, aligned by step.
import { html } from "../vendor/vendor.js";
import { readEpisode } from "../lib/api.js";
import { counted, runName, score, shortId, visible } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { adjust, episodeLink } from "../lib/router.js";
import { Changes } from "../ui/diff.js";
import { Flags, Reward, Status, Tabs } from "../ui/parts.js";
import { Pulls } from "../ui/pulls.js";
import { Loaded } from "../ui/states.js";
import { Step, Summary } from "../ui/step.js";

function Outcome({ episode: { state, log } }) {
  return html`
    <div class="outcome">
      <p class="figure">
        <strong>${score(state.final_score)}</strong>
        <a class="mono" href=${episodeLink(state.episode_id)}>${shortId(state.episode_id)}</a>
        <span class="muted">${runName(state.run)} · ${counted(state.step_count, "step")}</span>
        <${Status} of=${state} /><${Flags} flags=${state.flags} />
      </p>
      <p>${visible(log.at(-1).result.score?.reason ?? "")}</p>
    </div>`;
}

function Steps({ pair, opened }) {
  const length = Math.max(...pair.map(({ log }) => log.length));
  const actionAt = (index) =>
    pair.map(({ log }) => JSON.stringify(log[index]?.action ?? index in log));
  const indexes = Array.from({ length }, (_, index) => index);
  const parting = indexes.find((index) => new Set(actionAt(index)).size > 1);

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
      ${index === parting && html`<p class="parting">The actions first differ here</p>`}
      <button class="pair step-pair" data-row aria-expanded=${index === opened}
        onClick=${() => adjust({ step: index === opened ? null : index })}>
        ${pair.map(({ log }) => cell(log[index], index))}
      </button>
      ${index === opened && html`<div class="pair detail">${pair.map((episode) => detail(episode, index))}</div>`}`,
  );
}

function Work({ episode: { state, log } }) {
  const { result, files } = log.at(-1);
  const work = result.observation.review
    ? html`<${Pulls} log=${log} />`
    : html`<${Changes} episodeId=${state.episode_id} step=${result.step} version=${files} />`;
  return html`<div class="padded">${work}</div>`;
}

export function Compare({ ids, query }) {
  const loaded = useLoad(() => Promise.all(ids.map(readEpisode)), ids);
  const tab = query.tab === "work" ? "work" : "steps";
  const show = (pair) => html`
    <div class="bar">
      <h1>Compare</h1>
      <span class="grow muted">${[...new Set(pair.map(({ state }) => state.task_id))].join(" and ")}</span>
      <${Tabs} value=${tab} options=${{ steps: "Steps", work: "Final work" }} />
    </div>
    <div class="pair">${pair.map((episode) => html`<${Outcome} episode=${episode} />`)}</div>
    <div class="scroll">
      ${
        tab === "steps"
          ? html`<${Steps} pair=${pair} opened=${parseInt(query.step)} />`
          : html`<div class="pair">${pair.map((episode) => html`<${Work} episode=${episode} />`)}</div>`
      }
    </div>`;
  return html`<${Loaded} of=${loaded}>${show}<//>`;
}
