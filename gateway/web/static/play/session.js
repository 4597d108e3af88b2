import { useState } from "../vendor/vendor.js";
import { call, HAND_RUN, readEpisode } from "../lib/api.js";
import { useCommand } from "../lib/load.js";
import { navigate, playLink } from "../lib/router.js";

export async function start(request) {
  const { episode } = await call("Reset", { run: HAND_RUN, ...request });
  navigate(playLink(episode.state.episode_id));
}

export async function fork(episode_id, step) {
  const { episode } = await call("Fork", { episode_id, step, run: HAND_RUN });
  navigate(playLink(episode.state.episode_id));
}

/** An episode being played. `act` and `finish` give the step's result, or null if there was none. */
export function useSession(loaded) {
  const [{ state, log }, setEpisode] = useState(loaded);
  const command = useCommand();
  const { episode_id } = state;
  const last = log.at(-1).result;

  async function commit(name, request) {
    try {
      const { result } = await call(name, { episode_id, ...request });
      const status = result.done ? "EPISODE_STATUS_FINISHED" : state.status;
      // A reply does not name the files, so each step is taken to have changed them.
      const record = { action: request.action, result, files: `after ${result.step}` };
      setEpisode({ state: { ...state, status }, log: [...log, record] });
      return result;
    } catch (error) {
      // Another tab has moved on, a lost reply's step went through, or the episode has expired.
      if (error.status === 409) setEpisode(await readEpisode(episode_id));
      throw error;
    }
  }

  const open = state.status === "EPISODE_STATUS_OPEN";
  return {
    state,
    log,
    last,
    open,
    command,
    blocked: command.busy || !open,
    act: (action) => command.run(() => commit("Step", { after_step: last.step, action })),
    finish: () => command.run(() => commit("Finish", {})),
  };
}
