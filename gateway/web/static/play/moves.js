// Sends a step or a finish, and finds out what became of one whose reply was lost.
import { useEffect, useState } from "../vendor/vendor.js";
import { call, readEpisode } from "../lib/api.js";
import { isOpen } from "../lib/format.js";
import { keptList } from "../lib/kept.js";

const COUNTED = "The reply was lost, but your action counted.";
const NOT_YET = "So far your action has not counted. Sent again, it will count only once.";
const UNKNOWN = "It is not known yet whether your action counted. Sent again, it counts only once.";
const REFUSALS = {
  StaleStepError: "The episode had moved on elsewhere, so this action was not taken.",
  EpisodeOverError: "The episode was already over, so this action was not taken.",
};
const OVERTAKEN = "Your earlier action counted, though its reply was lost. This one was not taken.";

// `randomUUID` is absent from a page that is served without TLS.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A move's result, or null if it was not taken. Call it only once it is too late to take it. */
async function outcomeOf({ action, request }, { log }) {
  if (!action) return log.at(-1).result.done ? log.at(-1).result : null;
  try {
    return (await call("Step", { ...request, action })).result;
  } catch (error) {
    if (error.status === 409) return null;
    throw error;
  }
}

/**
 * An episode that `send(action, sends)` moves on. With no action it finishes.
 * `settle(move, result)` is called once for each move that counts, however late that is learned.
 */
export function useMoves(loaded, command, settle) {
  const [episode, setEpisode] = useState(loaded);
  const [remark, setRemark] = useState("");
  const { episode_id } = episode.state;
  const unanswered = keptList("moves", episode_id);
  const forget = (move) => unanswered.set(unanswered.value.filter((other) => other !== move));

  /** Reads the episode afresh. Gives the unanswered move that counted, with its result. */
  async function catchUp() {
    if (unanswered.value.length) setRemark(UNKNOWN);
    const now = await readEpisode(episode_id);
    const isPast = ({ request }) => now.log.at(-1).result.step > request.after_step;
    let counted = null;
    for (const move of unanswered.value.filter((each) => isPast(each) || !isOpen(now.state))) {
      const result = await outcomeOf(move, now);
      forget(move);
      if (!result) continue;
      settle(move, result);
      counted = { move, result };
    }
    setEpisode(now);
    setRemark(counted ? COUNTED : unanswered.value.length ? NOT_YET : "");
    return counted;
  }

  function moveFor(action, sends) {
    const repeated = unanswered.value.find(
      (move) => JSON.stringify(move.action) === JSON.stringify(action),
    );
    if (repeated) return repeated;
    const request = { episode_id, request_id: newId(), after_step: episode.log.at(-1).result.step };
    unanswered.set([...unanswered.value, { action, request, sends }]);
    return unanswered.value.at(-1);
  }

  async function recover(move, error) {
    if (error.isOutage) {
      const counted = await catchUp().catch(() => null);
      if (counted?.move === move) return counted.result;
      throw error;
    }
    forget(move);
    if (!Object.hasOwn(REFUSALS, error.type)) throw error;
    const counted = await catchUp();
    setRemark("");
    throw new Error(counted ? OVERTAKEN : REFUSALS[error.type]);
  }

  async function send(action, sends) {
    const move = moveFor(action, sends);
    setRemark("");
    let result;
    try {
      const asked = action ? ["Step", { ...move.request, action }] : ["Finish", { episode_id }];
      ({ result } = await call(...asked));
    } catch (error) {
      return recover(move, error);
    }
    if (!action && result.step > move.request.after_step) {
      // The grade covers steps that were taken elsewhere, or that had no reply.
      forget(move);
      await catchUp();
      return result;
    }
    unanswered.set([]);
    settle(move, result);
    const status = result.done ? "EPISODE_STATUS_FINISHED" : episode.state.status;
    // A reply does not name the files, so each step is taken to have changed them.
    const record = { action, result, files: `after ${result.step}` };
    setEpisode({ state: { ...episode.state, status }, log: [...episode.log, record] });
    return result;
  }

  const check = () => command.run(catchUp);
  useEffect(() => void (unanswered.value.length && check()), []);
  return { ...episode, send, remark, check: [NOT_YET, UNKNOWN].includes(remark) && check };
}
