// The tasks of a run that have several rollouts, and which of them teach nothing or the wrong thing.
import { html, useContext } from "../vendor/vendor.js";
import { call, Server } from "../lib/api.js";
import { count, percent, runName, score } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { groupLink, runLink } from "../lib/router.js";
import { Choice, PAGE_SIZE, Pager, Table } from "../ui/lists.js";
import { Badge, Tabs } from "../ui/parts.js";
import { Empty, Loaded } from "../ui/states.js";

export const Lessons = ({ group }) => html`
  ${group.no_signal && html`<${Badge}>no signal<//>`}
  ${group.flag_ahead && html`<${Badge} tone="bad">flag ahead<//>`}`;

const columnsFor = (run) => [
  ["Task", (group) => html`<a data-row href=${groupLink(group)}>${group.task_id}</a>`, "name"],
  ...(run == null ? [["Run", (group) => html`<span>${runName(group.run)}</span>`, "name"]] : []),
  ["", (group) => html`<span class="muted">${group.owner}</span> <${Lessons} group=${group} />`],
  ["Rollouts", (group) => count(group.rollouts), "number"],
  ["Mean reward", (group) => score(group.mean_reward), "number"],
  ["Lowest", (group) => score(group.lowest_reward), "number"],
  ["Highest", (group) => score(group.highest_reward), "number"],
  ["", () => null, "wide"],
];

export function Groups({ query }) {
  const server = useContext(Server);
  const { run, kind, only = "", page } = query;
  const offset = parseInt(page) || 0;
  const request = { run, kind, only, offset, page_size: PAGE_SIZE };
  const loaded = useLoad(() => call("ListGroups", request), [request]);

  function show({ groups, ...sizes }) {
    if (!(sizes.total > 0)) {
      return html`<${Empty} title="No groups yet">A group is two or more finished episodes of one task in one run.<//>`;
    }
    const tabs = {
      "": `All ${count(sizes.total)}`,
      no_signal: `No signal ${count(sizes.no_signal)}`,
      flag_ahead: `Flag ahead ${count(sizes.flag_ahead)}`,
    };
    const next = offset + PAGE_SIZE;
    return html`
      <div class="bar small">
        <${Tabs} name="only" value=${only} options=${tabs} also=${{ page: null }} />
        <span class="grow wrap muted">
          In ${percent(sizes.no_signal / sizes.total)} of the groups every rollout earned the same, which gives no signal.
          ${" "}A flag is ahead where a flagged rollout earned more than one that was not.
        </span>
      </div>
      <div class="scroll" key=${page}>
        ${
          groups.length
            ? html`<${Table} columns=${columnsFor(run)} rows=${groups} id=${groupLink} />`
            : html`<${Empty} title="No such groups" />`
        }
        <${Pager} page=${page} next=${next < sizes[only || "total"] && next} />
      </div>`;
  }
  return html`
    <div class="bar">
      <h1>Groups of <a href=${runLink(run)}>${run == null ? "all runs" : runName(run)}</a></h1>
      <span class="grow" />
      <${Choice} label="Kind" name="kind" query=${query} options=${server.kinds.map(({ name }) => name)} />
      <button onClick=${loaded.retry}>Refresh</button>
    </div>
    <${Loaded} of=${loaded}>${show}<//>`;
}
