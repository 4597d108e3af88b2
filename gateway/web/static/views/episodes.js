// Stored episodes, newest first.
import { html, useContext } from "../vendor/vendor.js";
import { call, Server } from "../lib/api.js";
import { runName, shortId } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { compareLink, episodeLink, linkHere, runLink } from "../lib/router.js";
import { EpisodeFlags } from "../ui/heading.js";
import { Chip, Choice, Filter, PAGE_SIZE, Pager, Table } from "../ui/lists.js";
import { Age, Badge, Meter, Status } from "../ui/parts.js";
import { Empty, Loaded } from "../ui/states.js";

const STATUSES = ["open", "finished", "closed", "expired"];

const requestFor = (query) => ({
  run: query.run,
  task_id: query.task,
  kind: query.kind,
  search: query.q,
  status: query.status && `EPISODE_STATUS_${query.status.toUpperCase()}`,
  min_score: query.min,
  max_score: query.max,
  flag: query.flag,
  any_step: !query.final,
  counted_only: Boolean(query.counted),
  page_size: PAGE_SIZE,
  page_token: query.page,
});

async function flagsIn(run) {
  const { analytics } = await call("GetAnalytics", { run, task_limit: 1 });
  return Object.keys(analytics.flags_at_any_step).sort();
}

function CompareLink({ episode: { episode_id: id, task_id: task }, first }) {
  if (id === first) return html`<${Badge} tone="accent">chosen<//>`;
  if (first) return html`<a href=${compareLink(first, id)}>compare with this</a>`;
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
  [
    "Flags",
    (episode) => html`<span class="badges"><${EpisodeFlags} state=${episode} /></span>`,
    "wide flags",
  ],
  ["Began", (episode) => html`<${Age} of=${episode.created} />`, "number muted"],
  ["", (episode) => html`<${CompareLink} episode=${episode} first=${query.with} />`],
];

export function Episodes({ query }) {
  const request = requestFor(query);
  const page = useLoad(() => call("ListEpisodes", request), [request]);
  const runs = useLoad(() => call("ListRuns"), []).data?.runs ?? [];
  const kinds = useContext(Server).kinds.map((kind) => kind.name);
  const bound = { query, inputmode: "decimal", size: 5 };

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
      <${Filter} label="Search" name="q" query=${query} type="search" placeholder="task or episode" data-main-input />
      <${Choice} label="Run" name="run" query=${query} options=${runs.map((run) => run.name)} show=${runName} />
      <${Choice} label="Kind" name="kind" query=${query} options=${kinds} />
      <${Choice} label="Status" name="status" query=${query} options=${STATUSES} />
      <span class="field">
        <${Filter} label="Score from" name="min" placeholder="0" ...${bound} />
        <${Filter} label="to" name="max" placeholder="1" ...${bound} />
      </span>
      <${Filter} label="Flag" name="flag" query=${query} type="search" placeholder="any"
        suggest=${[() => flagsIn(query.run), [query.run]]} />
      <${Chip} name="task" query=${query}>task ${query.task}<//>
      <${Chip} name="final" query=${query}>flags at the end only<//>
      <${Chip} name="counted" query=${query}>only those that count in a run<//>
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
