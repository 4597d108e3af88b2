// What a view shows is in its URL.
import { useEffect } from "../vendor/vendor.js";
import { createStore } from "./store.js";
import { visible } from "./unseen.js";

/** `visit` changes with each move through the browser's history, and not when a view is adjusted. */
const here = (visit) => ({
  visit,
  path: location.pathname,
  query: Object.fromEntries(new URLSearchParams(location.search)),
});

export const place = createStore(here(0));

/** Leaves out parameters that are null or undefined. An empty one stays: a run may have no name. */
export function link(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const linkHere = (changes) => link(place.value.path, { ...place.value.query, ...changes });
export const episodeLink = (id, query) => link(`/web/episodes/${encodeURIComponent(id)}`, query);
export const episodesLink = (query) => link("/web/episodes", query);
export const compareLink = (...ids) => `/web/compare/${ids.map(encodeURIComponent).join("/")}`;
export const groupLink = ({ run, task_id, episode_id }) =>
  link("/web/group", { run, task: task_id, of: episode_id });
export const groupsLink = (query) => link("/web/groups", query);
export const playLink = (id) => `/web/play/${encodeURIComponent(id)}`;
export const runLink = (name) => link("/web/run", { name });

export function navigate(url, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", url);
  place.set(here(place.value.visit + (replace ? 0 : 1)));
}

/** Changes the view's parameters without adding to the browser's history. */
export const adjust = (changes) => navigate(linkHere(changes), { replace: true });

addEventListener("popstate", () => place.set(here(place.value.visit + 1)));
addEventListener("click", (event) => {
  const href = event.target.closest?.("a")?.getAttribute("href");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!href?.startsWith("/web") || modified) return;
  event.preventDefault();
  navigate(href);
});

/** Names the browser's tab. */
export function useTitle(title) {
  useEffect(() => void (document.title = `${visible(title)} · Whetstone`));
}
