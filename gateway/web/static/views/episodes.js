// Stored episodes, newest first.
import { html } from "../vendor/vendor.js";
import { call } from "../lib/api.js";
import { runName, shortId } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { episodeLink, linkHere, runLink } from "../lib/router.js";
import { Choice, Filter, PAGE_SIZE, Pager, Table } from "../ui/lists.js";
import { Age, Badge, Flags, Meter, Status } from "../ui/parts.js";
import { Empty, Loaded } from "../ui/states.js";

const STATUSES = ["open", "finished", "closed", "expired"];

const requestFor = (query) => ({
  run: query.run,
  task_id: query.task,
  status: query.status && `EPISODE_STATUS_${query.status.toUpperCase()}`,
  min_score: query.min,
  max_score: query.max,
  flag: query.flag,
  page_size: PAGE_SIZE,
  page_token: query.page,
});

async function tasksLike(part) {
  const { tasks } = await call("ListTasks", { query: part, page_size: PAGE_SIZE });
  return tasks.map((task) => task.id);
}

async function flagsIn(run) {
  const { analytics } = await call("GetAnalytics", { run, task_limit: 1 });
  return Object.keys(analytics.flags).sort();
}

function CompareLink({ episode: { episode_id: id, task_id: task }, first }) {
  if (id === first) return html`<${Badge} tone="accent">chosen<//>`;
  if (first)
    return html`<a href="/web/compare/${encodeURIComponent(first)}/${id}">compare with this</a>`;
  return html`<a href=${linkHere({ task, with: id, page: null })}>compare</a>`;
}

const columnsFor = (query) => [
  [
    "Episode",
    ({ episode_id: id }) =>
      html`<a class="mono" data-row href=${episodeLink(id)}>${shortId(id)}</a>`,
  ],
  [
    "Task",
    ({ task_id: task }) =>
      html`<a class="plain" href=${linkHere({ task, page: null })}>${task}</a>`,
    "name",
  ],
  ["Run", ({ run }) => html`<a class="plain" href=${runLink(run)}>${runName(run)}</a>`, "name"],
  [
    "Status",
    (episode) => html`<${Status} of=${episode} />${episode.parent_id && html`<${Badge}>fork<//>`}`,
  ],
  ["Score", (episode) => html`<${Meter} value=${episode.final_score} />`],
  ["Steps", (episode) => `${episode.step_count} / ${episode.max_steps}`, "number"],
  ["Flags", (episode) => html`<${Flags} flags=${episode.flags} />`, "wide"],
  ["Began", (episode) => html`<${Age} of=${episode.created} />`, "number muted"],
  ["", (episode) => html`<${CompareLink} episode=${episode} first=${query.with} />`],
];

export function Episodes({ query }) {
  const request = requestFor(query);
  const page = useLoad(() => call("ListEpisodes", request), [request]);
  const runs = useLoad(() => call("ListRuns"), []).data?.runs ?? [];
  const bound = { query, type: "number", min: 0, max: 1, step: "any" };

  const nothing = Object.keys(query).length
    ? html`<${Empty} title="No episode matches"><a href="/web/episodes">Clear the filters</a><//>`
    : html`<${Empty} title="No episodes yet"><a href="/web/tasks">Play a task</a>, or point a policy at this server.<//>`;
  const show = ({ episodes, next_page_token }) => html`
    ${
      episodes.length
        ? html`<${Table} columns=${columnsFor(query)} rows=${episodes} id=${(episode) => episode.episode_id} />`
        : nothing
    }
    <${Pager} page=${query.page} next=${next_page_token} />`;

  return html`
    <div class="bar">
      <h1>Episodes</h1>
      <span class="grow muted">Newest first</span>
      <button onClick=${page.retry}>Refresh</button>
    </div>
    <div class="bar small">
      <${Choice} label="Run" name="run" query=${query} options=${runs.map((run) => run.name)} show=${runName} />
      <${Filter} label="Task" name="task" query=${query} type="search" placeholder="any" data-main-input
        suggest=${[() => tasksLike(query.task), [query.task]]} />
      <${Choice} label="Status" name="status" query=${query} options=${STATUSES} />
      <${Filter} label="Score from" name="min" placeholder="0" ...${bound} />
      <${Filter} label="to" name="max" placeholder="1" ...${bound} />
      <${Filter} label="Flag" name="flag" query=${query} type="search" placeholder="any"
        suggest=${[() => flagsIn(query.run), [query.run]]} />
    </div>
    ${
      query.with &&
      html`
      <p class="notice">
        Choose an episode to compare with <span class="mono">${shortId(query.with)}</span>.${" "}
        <a href=${linkHere({ with: null })}>Cancel</a>
      </p>`
    }
    <div class="scroll" key=${query.page}><${Loaded} of=${page}>${show}<//></div>`;
}
