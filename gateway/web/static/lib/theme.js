import { createStore } from "./store.js";

const THEME_KEY = "whetstone.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export const theme = createStore("");

function apply() {
  const name = localStorage.getItem(THEME_KEY) ?? (system.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = name;
  theme.set(name);
}

export function toggleTheme() {
  localStorage.setItem(THEME_KEY, theme.value === "dark" ? "light" : "dark");
  apply();
}

/** A theme colour in a form that a canvas accepts. */
export function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

system.addEventListener("change", apply);
apply();
