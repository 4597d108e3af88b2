// What surrounds every kind of play: the heading, errors, the task and the score.
import { html } from "../vendor/vendor.js";
import { counted, enumName, isOpen, runName } from "../lib/format.js";
import { useKeys } from "../lib/keys.js";
import { episodeLink } from "../lib/router.js";
import { BUG_KINDS, Bugs } from "../ui/graph.js";
import { EpisodeHeading } from "../ui/heading.js";
import { Folded, Prose, Reward, Text } from "../ui/parts.js";
import { SystemPrompt } from "../ui/prompt.js";
import { Score } from "../ui/score.js";
import { Failure } from "../ui/states.js";
import { Summary } from "../ui/step.js";
import { forkStep, start } from "./session.js";

/** Why a fork is the way on, if it is. */
function obstacle({ state, last, open, drafts }) {
  if (open) return null;
  if (isOpen(state)) {
    return `This episode belongs to the run ${runName(state.run)}, whose scores your moves would change.`;
  }
  const unsaved = drafts.all.length > 0;
  if (last.done) return unsaved && "This episode was graded without your unsaved text.";
  const along = unsaved ? " Your unsaved text comes along." : "";
  return `This episode is ${enumName(state.status)}, so it has no score.${along}`;
}

const Notice = ({ text, label, action }) =>
  text &&
  html`
  <p class="notice" role="status">
    ${text} ${action && html`<button class="link" onClick=${action}>${label}</button>`}
  </p>`;

const Observations = ({ log }) =>
  log.map(
    (record, index) => html`
      <h3><${Summary} record=${record} index=${index} /></h3>
      <${Text}>${record.result.text}<//>`,
  );

/** `side` goes under the task. */
export function Frame({ session, task, side, children }) {
  const { state, log, last, open, command } = session;
  const live = isOpen(state);
  const again = () =>
    command.run(() => start({ task_id: state.task_id, reward_mode: state.reward_mode }));
  useKeys({ f: session.fork });

  return html`
    <${EpisodeHeading} state=${state}>
      ${command.busy && html`<span class="muted" role="status">Working…</span>`}
      ${last.step > 0 && html`<span class="muted">last reward <${Reward} value=${last.reward} /></span>`}
      <span>${live ? `${counted(state.max_steps - last.step, "step")} left` : counted(last.step, "step")}</span>
      <a class="button" href=${episodeLink(state.episode_id)}>Read the log</a>
      <button disabled=${command.busy} onClick=${session.fork}>Fork from step ${forkStep(log.at(-1))}</button>
      <button class="primary" key=${open} disabled=${command.busy} onClick=${open ? session.finish : again}>
        ${open ? "Finish and grade" : live ? "Play from the start" : "Play again"}
      </button>
    <//>
    <${Failure} error=${command.error} />
    <${Notice} text=${session.remark} label="Check again" action=${session.check} />
    <${Notice} text=${obstacle(session)} label="Fork it and carry on" action=${session.fork} />
    <div class="panes">
      ${children}
      <aside class="side">
        ${(live || last.done) && html`<${Score} result=${last} state=${state} />`}
        ${last.done && BUG_KINDS.includes(state.kind) && html`<${Bugs} taskId=${state.task_id} />`}
        <${Folded} title="Task" class="task" open><${Prose}>${task}<//><//>
        ${side}
        <${SystemPrompt} state=${state} />
        <${Folded} title="What a model sees"><${Observations} log=${log} /><//>
      </aside>
    </div>`;
}

export const Discard = ({ drafts, name }) =>
  drafts.has(name) &&
  html`<button class="quiet" onClick=${() => drafts.discard(name)}>Discard</button>`;
