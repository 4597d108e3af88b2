import { useState } from "../vendor/vendor.js";
import { call, HAND_RUN } from "../lib/api.js";
import { copyDrafts, useDrafts } from "../lib/drafts.js";
import { isOpen } from "../lib/format.js";
import { useCommand } from "../lib/load.js";
import { navigate, playLink } from "../lib/router.js";
import { useMoves } from "./moves.js";

const QUESTION = "Grade without your unsaved changes?";

export async function start(request) {
  const { episode } = await call("Reset", { run: HAND_RUN, ...request });
  navigate(playLink(episode.state.episode_id));
}

/** Nothing can follow the action that ended an episode, so its fork starts just before it. */
export const forkStep = ({ action, result }) => result.step - (result.done && action ? 1 : 0);

/** Plays on from a record of an episode's log. */
export async function fork(episode_id, record, { withDrafts = false } = {}) {
  // The editor saves with `edit_files`, which a policy's own tool set may lack.
  const byHand = { run: HAND_RUN, tool_set: "standard" };
  const { episode } = await call("Fork", { episode_id, step: forkStep(record), ...byHand });
  if (withDrafts) copyDrafts(episode_id, episode.state.episode_id);
  navigate(playLink(episode.state.episode_id));
}

/** A refused edit uses a step, and leaves the work unsaved. */
const wasRefused = ({ observation: { workspace, bughunt } }) =>
  workspace?.execution.run_error || bughunt?.operations_log.at(-1) === "invalid";

/**
 * An episode being played. `act(action, sends)` gives the step's result, or null if there was none.
 * `sends.drafts` and `sends.fields` list what the action carries, each as [name, text].
 */
export function useSession(loaded) {
  const id = loaded.state.episode_id;
  const command = useCommand();
  const drafts = useDrafts("drafts", id);
  const fields = useDrafts("fields", id);
  const [histories] = useState(() => new Map());

  function settle({ sends }, result) {
    for (const [name, text] of sends.fields ?? [])
      if (fields.text(name) === text) fields.discard(name);
    if (!wasRefused(result)) for (const entry of sends.drafts ?? []) drafts.settle(...entry);
  }
  const { send, ...moves } = useMoves(loaded, command, settle);
  const { state, log } = moves;
  const last = log.at(-1).result;
  // A move made here would count in the scores and the curriculum of whatever run the episode is in.
  const open = isOpen(state) && state.run === HAND_RUN;

  /** As `act`, for use within a command that is already running. */
  async function take(action, sends = {}) {
    if (!open) return null;
    const sent = new Map(sends.drafts);
    const ends = !action || last.step + 1 >= state.max_steps;
    const question = action ? `This is your last step. ${QUESTION}` : QUESTION;
    if (ends && drafts.all.some(([name]) => !sent.has(name)) && !confirm(question)) return null;
    return send(action, sends);
  }

  return {
    ...moves,
    last,
    open,
    command,
    drafts,
    fields,
    histories,
    blocked: command.busy || !open,
    take,
    act: (action, sends) => command.run(() => take(action, sends)),
    finish: () => command.run(() => take(null)),
    fork: () => command.run(() => fork(id, log.at(-1), { withDrafts: true })),
  };
}
