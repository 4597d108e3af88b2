// Values that outlive a reload of the tab.
import { createStore } from "./store.js";

const stores = new Map();
const inMemoryAlone = new Set();

function write(key, list) {
  sessionStorage.removeItem(key);
  inMemoryAlone.delete(key);
  try {
    if (list.length) sessionStorage.setItem(key, JSON.stringify(list));
  } catch {
    inMemoryAlone.add(key); // It is past the browser's quota.
  }
}

/** The store of one of an episode's lists. */
export function keptList(name, episodeId) {
  const key = `whetstone.${name}.v1.${episodeId}`;
  if (!stores.has(key)) {
    stores.set(key, createStore(JSON.parse(sessionStorage.getItem(key)) ?? []));
    stores.get(key).listeners.add((list) => write(key, list));
  }
  return stores.get(key);
}

addEventListener("beforeunload", (event) => {
  if (inMemoryAlone.size) event.preventDefault();
});
