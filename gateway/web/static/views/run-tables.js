// The lower half of a run's view.
import { html } from "../vendor/vendor.js";
import { count, percent, score } from "../lib/format.js";
import { episodeLink } from "../lib/router.js";
import { Pager, Table } from "../ui/lists.js";
import { Age, Badge, Facts, Meter, Section, Tabs } from "../ui/parts.js";
import { Empty } from "../ui/states.js";

export const TASK_ROWS = 10;
const GROUPS = { "": "All", never: "Never pass", mixed: "Mixed", always: "Always pass" };
const LEVELS = ["easy", "medium", "hard"];
const AT_THE_START = { level: LEVELS[0], recent_scores: [] };

function Lesson({ summary: { scored, pass_rate } }) {
  if (scored < 2 || (pass_rate > 0 && pass_rate < 1)) return null;
  return html`<${Badge} tone="warn">${pass_rate ? "always" : "never"}<//>`;
}

export function PassRates({
  analytics: { tasks, task_groups },
  query: { group = "", page },
  linkTo,
}) {
  const size = (key) => Number(task_groups[key || "all"] ?? 0);
  const labels = Object.entries(GROUPS).map(([key, label]) => [
    key,
    `${label} ${count(size(key))}`,
  ]);
  const next = (parseInt(page) || 0) + TASK_ROWS;
  const ifScored = ({ summary }, field) => (summary.scored > 0 ? summary[field] : null);
  const columns = [
    [
      "Task",
      ({ task_id: task }) => html`<a data-row title=${task} href=${linkTo({ task })}>${task}</a>`,
      "wide",
    ],
    ["", ({ summary }) => html`<${Lesson} summary=${summary} />`],
    [
      "Pass rate",
      (task) => html`<${Meter} value=${ifScored(task, "pass_rate")} format=${percent} />`,
    ],
    ["Mean", (task) => score(ifScored(task, "mean_score")), "number"],
    ["Scored", ({ summary }) => count(summary.scored), "number"],
  ];
  return html`
    <${Section} title="Pass rate by task" note="lowest first" class="span-5">
      <${Tabs} name="group" value=${group} options=${Object.fromEntries(labels)} also=${{ page: null }} />
      ${
        tasks.length
          ? html`<${Table} columns=${columns} rows=${tasks} id=${(task) => task.task_id} />`
          : html`<${Empty} title="No such tasks" />`
      }
      <${Pager} page=${page} next=${next < size(group) && next} />
    <//>`;
}

/** Each token has its own levels in a run, and an admin sees them all. */
export function Curriculum({ levels }) {
  const rung = (level, current) => html`<span aria-current=${level === current}>${level}</span>`;
  const column = (value) => html`<span style=${{ height: `${100 * value}%` }} />`;
  const row = (name, { level, recent_scores: recent }) => [
    name || "all kinds",
    html`<span class="ladder">${LEVELS.map((each) => rung(each, level))}</span>
      <span class="spark" title="Latest scores: ${recent.map(score).join(", ") || "none"}">${recent.map(column)}</span>`,
  ];
  const owners = [...new Set(levels.flatMap(({ by_owner }) => Object.keys(by_owner)))].sort();
  const standing = (owner, { by_owner }) =>
    Object.hasOwn(by_owner, owner) ? by_owner[owner] : AT_THE_START;
  const ladders = (owner) => html`
    ${owner && html`<h3>${owner}</h3>`}
    <${Facts} rows=${levels.map((each) => row(each.name, standing(owner, each)))} />`;
  return html`
    <${Section} title="Curriculum" note=${levels.length > 0 && "and the latest scores"}>
      ${levels.length ? (owners.length ? owners : [""]).map(ladders) : html`<p class="muted">Each run has its own.</p>`}
    <//>`;
}

export function FlagCounts({ analytics: { flags, flags_at_any_step }, linkTo }) {
  const rows = Object.entries(flags_at_any_step).sort(
    ([a, first], [b, second]) => second - first || a.localeCompare(b),
  );
  const atTheEnd = ([flag]) =>
    Object.hasOwn(flags, flag)
      ? html`<a href=${linkTo({ flag, final: 1 })}>${count(flags[flag])}</a>`
      : 0;
  const columns = [
    ["Flag", ([flag]) => html`<a href=${linkTo({ flag })} title=${flag}>${flag}</a>`, "wide"],
    ["Any step", ([, size]) => count(size), "number"],
    ["At the end", atTheEnd, "number"],
  ];
  return html`
    <${Section} title="Audit flags" note="shortcuts caught">
      ${rows.length ? html`<${Table} columns=${columns} rows=${rows} id=${([flag]) => flag} />` : html`<p class="muted">None.</p>`}
    <//>`;
}

export function Leaderboard({ entries }) {
  const columns = [
    ["#", (entry) => entries.indexOf(entry) + 1, "number muted"],
    [
      "Task",
      (entry) => html`<a href=${episodeLink(entry.episode_id)}>${entry.task_id}</a>`,
      "wide",
    ],
    ["Score", (entry) => score(entry.score), "number"],
    ["Steps", (entry) => entry.steps, "number"],
    ["Finished", (entry) => html`<${Age} of=${entry.finished} />`, "number muted"],
  ];
  return html`
    <${Section} title="Leaderboard" note="by score, then fewest steps" class="span-4">
      ${
        entries.length
          ? html`<${Table} columns=${columns} rows=${entries} id=${(entry) => entry.episode_id} />`
          : html`<${Empty} title="No episode has finished yet" />`
      }
    <//>`;
}
