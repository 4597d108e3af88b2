import { useState } from "../vendor/vendor.js";

/** Text typed but not yet sent, by file or function. It outlives a reload of the tab. */
export function useDrafts(episodeId) {
  const key = `whetstone.drafts.v1.${episodeId}`;
  const [drafts] = useState(() => new Map(JSON.parse(sessionStorage.getItem(key))));
  const [, redraw] = useState();

  function changed() {
    redraw({});
    try {
      sessionStorage.setItem(key, JSON.stringify([...drafts]));
    } catch {
      // Past the browser's quota they live in memory alone.
      sessionStorage.removeItem(key);
    }
  }

  return {
    all: drafts,
    set(name, text, saved) {
      if (text === saved) drafts.delete(name);
      else drafts.set(name, text);
      changed();
    },
    /** Drops what was sent, unless it has been typed over since. */
    drop(entries) {
      for (const [name, text] of entries) if (drafts.get(name) === text) drafts.delete(name);
      changed();
    },
  };
}
