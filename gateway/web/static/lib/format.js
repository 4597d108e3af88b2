// Values as people read them.

export const score = (value) => (value == null ? "–" : value.toFixed(2));
export const count = (value) => Number(value).toLocaleString("en");
export const brief = (value) => Number(value).toLocaleString("en", { notation: "compact" });
export const counted = (value, noun) => `${count(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;
export const runName = (name) => name || "(no name)";
export const shortId = (id) => id.slice(-8);
export const words = (name) => name.replaceAll("_", " ");

export function percent(share) {
  if (share == null) return "–";
  if (share > 0 && share < 0.0001) return "<0.01%";
  return `${Number((100 * share).toFixed(share < 0.01 ? 2 : 1))}%`;
}

export function signed(value) {
  const size = Math.abs(value).toFixed(2);
  return size === "0.00" ? size : `${value < 0 ? "−" : "+"}${size}`;
}

/** "EPISODE_STATUS_OPEN" is "open". */
export const enumName = (value) =>
  value
    .replace(
      /^(EPISODE_STATUS|REWARD_MODE|MARK_KIND|EDITOR_COMMAND|SEVERITY|REVIEWER_ROLE|\w+_CATEGORY)_/,
      "",
    )
    .toLowerCase();

export const isOpen = (state) => state.status === "EPISODE_STATUS_OPEN";

const AGES = [
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
];

export function duration(seconds) {
  const [size, unit] = AGES.find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

export const age = (time) => `${duration(Math.max(0, (Date.now() - Date.parse(time)) / 1000))} ago`;

/** The name and contents of a message's one field: an action, or an observation. */
export const only = (message) => Object.entries(message ?? {})[0] ?? ["", {}];
