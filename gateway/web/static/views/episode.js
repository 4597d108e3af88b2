// One stored episode, a step at a time.
import { html, useLayoutEffect, useRef } from "../vendor/vendor.js";
import { HAND_RUN, readRollout, readPatch } from "../lib/api.js";
import { enumName, isOpen, runName, score, shortId } from "../lib/format.js";
import { useKeys } from "../lib/keys.js";
import { useCommand, useLoad } from "../lib/load.js";
import { adjust, episodesLink, groupLink, playLink, runLink } from "../lib/router.js";
import { fork, forkStep } from "../play/session.js";
import { Changes } from "../ui/changes.js";
import { FileView, useFiles } from "../ui/files.js";
import { BUG_KINDS, Bugs } from "../ui/graph.js";
import { EpisodeFlags, EpisodeHeading } from "../ui/heading.js";
import { Age, Facts, Reward, Section, Tabs, Text } from "../ui/parts.js";
import { SystemPrompt } from "../ui/prompt.js";
import { Pulls } from "../ui/pulls.js";
import { Graders, Score } from "../ui/score.js";
import { Failure, Loaded } from "../ui/states.js";
import { Step, Summary } from "../ui/step.js";
import { Transcript } from "../ui/transcript.js";
import { FileTree } from "../ui/tree.js";

const CODE_TABS = { step: "Step", files: "Files", diff: "Diff so far", json: "JSON" };
const REVIEW_TABS = { step: "Step", review: "Review so far", json: "JSON" };

function StepList({ log, index }) {
  const list = useRef();
  useLayoutEffect(
    () => void list.current.children[index].scrollIntoView({ block: "nearest" }),
    [index],
  );
  const row = (record, at) => html`
    <li>
      <button aria-current=${at === index} onClick=${() => adjust({ step: at })}>
        <span class="ordinal">${(record.action || !at) && at}</span>
        <${Summary} record=${record} index=${at} />
        ${record.result.score?.flags.length > 0 && html`<span class="warn" title="Flagged">▲</span>`}
        ${at > 0 && html`<${Reward} value=${record.result.reward} />`}
      </button>
    </li>`;
  return html`<nav class="tree steps" aria-label="Steps"><ol ref=${list}>${log.map(row)}</ol></nav>`;
}

function Files({ state, record, query }) {
  const files = useFiles(state, record, query.file);
  return html`
    <div class="panes">
      <${FileTree} files=${files} />
      <div class="fill"><${FileView} files=${files} line=${Number(query.line)} /></div>
    </div>`;
}

function About({ state }) {
  const rows = [
    ["run", html`<a href=${runLink(state.run)}>${runName(state.run)}</a>`],
    ["group", html`<a href=${groupLink(state)}>this task's rollouts in the run</a>`],
    ["rewards", enumName(state.reward_mode)],
    ["total reward", html`<${Reward} value=${state.total_reward} />`],
    ["seed", state.seed],
    ["began", html`<${Age} of=${state.created} />`],
  ];
  return html`<${Section} title="Episode"><${Facts} rows=${rows} /><p class="mono muted">${state.episode_id}</p><//>`;
}

async function download(episode_id, step) {
  const href = URL.createObjectURL(await readPatch({ episode_id, step }));
  const name = `${shortId(episode_id)}-step-${step}.patch`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Reader({ episode, query, refresh }) {
  const { state, log, transcript } = episode;
  const id = state.episode_id;
  const within = (at) => Math.max(0, Math.min(at, log.length - 1));
  const index = within(parseInt(query.step) || 0);
  const record = log[index];
  const { step, done, observation } = record.result;
  const tabs = {
    ...(observation.review ? REVIEW_TABS : CODE_TABS),
    ...(transcript && { transcript: "Transcript" }),
  };
  const tab = Object.hasOwn(tabs, query.tab) ? query.tab : "step";
  const command = useCommand();

  const forkHere = () => command.run(() => fork(id, record));
  const go = (at) => adjust({ step: within(at) });
  useKeys({ j: () => go(index + 1), k: () => go(index - 1), f: forkHere });

  const open = isOpen(state);
  const body = {
    step: () => html`<${Step} key=${index} episode=${episode} index=${index} />`,
    diff: () => html`<${Changes} episodeId=${id} step=${step} version=${record.files} />`,
    review: () => html`<${Pulls} state=${state} log=${log.slice(0, index + 1)} />`,
    transcript: () => html`<${Transcript} transcript=${transcript} />`,
    json: () => html`<${Text}>${JSON.stringify(record, null, 2)}<//>`,
  }[tab];
  return html`
    <${EpisodeHeading} state=${state}>
      <${EpisodeFlags} state=${state} />
      ${state.final_score != null && html`<span>score <strong>${score(state.final_score)}</strong></span>`}
      ${open && html`<button onClick=${refresh}>Refresh</button>`}
      ${open && state.run === HAND_RUN && html`<a class="button" href=${playLink(id)}>Carry on</a>`}
      <a class="button" href=${episodesLink({ task: state.task_id, with: id })}>Compare…</a>
      <button class="primary" disabled=${command.busy} onClick=${forkHere}>Fork from step ${forkStep(record)}</button>
    <//>
    <${Failure} error=${command.error} />
    <div class="panes">
      <${StepList} log=${log} index=${index} />
      <div class="centre">
        <div class="bar small">
          <${Tabs} options=${tabs} value=${tab} />
          <span class="grow mono muted">${tab === "files" && query.file}</span>
          ${tab === "diff" && html`<button onClick=${() => command.run(() => download(id, step))}>Download the patch</button>`}
          <span class="muted">reward <${Reward} value=${record.result.reward} /></span>
        </div>
        ${
          body
            ? html`<div class="scroll padded" key=${tab === "step" ? index : tab}>${body()}</div>`
            : html`<${Files} state=${state} record=${record} query=${query} />`
        }
      </div>
      <aside class="side">
        <${Score} result=${record.result} state=${state} />
        <${Graders} feedback=${observation.workspace?.grader} open=${(file, line) => adjust({ tab: "files", file, line })} />
        ${done && BUG_KINDS.includes(state.kind) && html`<${Bugs} taskId=${state.task_id} />`}
        <${About} state=${state} />
        <${SystemPrompt} state=${state} transcript=${transcript} />
      </aside>
    </div>`;
}

export function Episode({ ids: [id], query }) {
  const loaded = useLoad(() => readRollout(id), [id]);
  const show = (episode) =>
    html`<${Reader} episode=${episode} query=${query} refresh=${loaded.retry} />`;
  return html`<${Loaded} of=${loaded}>${show}<//>`;
}
