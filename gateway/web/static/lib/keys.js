import { useLayoutEffect, useRef } from "../vendor/vendor.js";

const active = [];

/** Single-key shortcuts. They rest while a field has the focus, and the newest view's win. */
export function useKeys(actions) {
  const latest = useRef();
  latest.current = actions;
  useLayoutEffect(() => {
    active.push(latest);
    return () => active.splice(active.indexOf(latest), 1);
  }, []);
}

/** Moves the focus through the view's rows. */
export function moveFocus(by) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const next = rows.indexOf(document.activeElement) + by;
  rows[Math.max(0, Math.min(next, rows.length - 1))]?.focus();
}

addEventListener("keydown", (event) => {
  const [target] = event.composedPath();
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  if (target.isContentEditable || target.matches("input, select, textarea")) {
    if (event.key === "Escape" && !event.defaultPrevented) target.blur();
    return;
  }
  const action = active.findLast(({ current }) => current[event.key])?.current[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
