// Text typed but not yet sent. Each draft is [name, text, base], where `base` is what it was typed over.
import { keptList } from "./kept.js";
import { useStore } from "./store.js";

/** `list` is "drafts" for work that a grade would miss, and "fields" for the rest. */
export function useDrafts(list, episodeId) {
  const store = keptList(list, episodeId);
  const find = (name) => store.value.find(([other]) => other === name);
  const others = (name) => store.value.filter(([other]) => other !== name);
  const discard = (name) => store.set(others(name));
  const put = (name, text, base) =>
    text === base ? discard(name) : store.set([...others(name), [name, text, base]]);
  useStore(store);

  // A key may be handled before the page is drawn again, so each of these reads the store afresh.
  return {
    get all() {
      return store.value;
    },
    has: (name) => Boolean(find(name)),
    text: (name) => find(name)?.[1],
    put,
    discard,
    /** Takes what was typed. A draft keeps the base that it began with, whatever is `saved` now. */
    type: (name, text, saved = "") =>
      text === saved ? discard(name) : put(name, text, find(name) ? find(name)[2] : saved),
    /** Drops a draft that was sent, unless it has been typed over since. */
    settle: (name, sent) => find(name) && put(name, find(name)[1], sent),
  };
}

export function copyDrafts(fromId, toId) {
  for (const list of ["drafts", "fields"]) keptList(list, toId).set(keptList(list, fromId).value);
}
