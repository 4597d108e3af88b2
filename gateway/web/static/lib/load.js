import { useEffect, useRef, useState } from "../vendor/vendor.js";
import { noteAction } from "./repeats.js";

// However slow the store is, watching takes no more than a tenth of its time.
const REST_PER_WORK = 9;

/**
 * Calls `load` whenever `inputs` change, and again every `pollMs` while the tab is visible.
 * Until new data comes the old stays, marked `stale`. A poll that fails keeps the last data.
 */
export function useLoad(load, inputs, pollMs = 0) {
  const key = JSON.stringify(inputs);
  const [outcome, setOutcome] = useState({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let wanted = true;
    let timer;
    const poll = () => (document.hidden ? (timer = setTimeout(poll, pollMs)) : run());
    async function run() {
      const began = performance.now();
      try {
        const data = await load();
        if (wanted) setOutcome({ key, data });
      } catch (error) {
        if (wanted) setOutcome((old) => ({ key, error, data: old.key === key ? old.data : null }));
      }
      const rest = Math.max(pollMs, REST_PER_WORK * (performance.now() - began));
      if (wanted && pollMs) timer = setTimeout(poll, Math.min(rest, 60_000));
    }
    run();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, attempt, pollMs]);

  const stale = outcome.key !== key;
  return {
    data: outcome.data,
    error: stale ? null : outcome.error,
    stale,
    retry() {
      setOutcome((old) => ({ ...old, error: null }));
      setAttempt((count) => count + 1);
    },
  };
}

/** Runs what a person asked for, one thing at a time. `run` gives null if it failed. */
export function useCommand() {
  const [status, setStatus] = useState({ busy: false });
  const running = useRef(false);
  async function run(work) {
    if (running.current) return null;
    running.current = true;
    noteAction();
    setStatus({ busy: true });
    try {
      const result = await work();
      setStatus({ busy: false });
      return result;
    } catch (error) {
      setStatus({ busy: false, error });
      return null;
    } finally {
      running.current = false;
    }
  }
  return { ...status, run };
}
