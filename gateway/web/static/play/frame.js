// What surrounds every kind of play: the heading, errors, the task and the score.
import { html } from "../vendor/vendor.js";
import { counted, enumName } from "../lib/format.js";
import { episodeLink } from "../lib/router.js";
import { BUG_KINDS, Bugs } from "../ui/graph.js";
import { EpisodeHeading } from "../ui/heading.js";
import { Prose, Reward } from "../ui/parts.js";
import { Score } from "../ui/score.js";
import { Failure } from "../ui/states.js";
import { fork, start } from "./session.js";

/** `unsent` is how many drafts would be left out of a grade. `side` goes under the score. */
export function Frame({ session, task, unsent = 0, side, children }) {
  const { state, last, open, command } = session;
  const again = () =>
    command.run(() => start({ task_id: state.task_id, reward_mode: state.reward_mode }));
  const carryOn = () => command.run(() => fork(state.episode_id));
  const finish = () =>
    (!unsent || confirm("Grade without your unsaved changes?")) && session.finish();

  return html`
    <${EpisodeHeading} state=${state}>
      ${command.busy && html`<span class="muted" role="status">Working…</span>`}
      ${last.step > 0 && html`<span class="muted">last reward <${Reward} value=${last.reward} /></span>`}
      <span>${open ? `${counted(state.max_steps - last.step, "step")} left` : counted(last.step, "step")}</span>
      <a class="button" href=${episodeLink(state.episode_id)}>Read the log</a>
      <button class="primary" key=${open} disabled=${command.busy} onClick=${open ? finish : again}>
        ${open ? "Finish and grade" : "Play again"}
      </button>
    <//>
    <${Failure} error=${command.error} />
    ${
      !open &&
      !last.done &&
      html`
      <p class="notice">
        This episode is ${enumName(state.status)}, so it has no score.${" "}
        <button class="link" onClick=${carryOn}>Fork it and carry on</button>
      </p>`
    }
    <div class="panes">
      ${children}
      <aside class="side">
        ${(open || last.done) && html`<${Score} result=${last} state=${state} />`}
        ${last.done && BUG_KINDS.includes(state.kind) && html`<${Bugs} taskId=${state.task_id} />`}
        <details class="section task" open>
          <summary><h2>Task</h2></summary>
          <${Prose}>${task}<//>
        </details>
        ${side}
      </aside>
    </div>`;
}
