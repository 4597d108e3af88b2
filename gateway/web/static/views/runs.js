import { html } from "../vendor/vendor.js";
import { call } from "../lib/api.js";
import { count, runName } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { episodesLink, runLink } from "../lib/router.js";
import { Filter, PAGE_SIZE, Pager, Table } from "../ui/lists.js";
import { Age, Meter } from "../ui/parts.js";
import { Empty, Loaded } from "../ui/states.js";

const POLL_MS = 5000;

const COLUMNS = [
  ["Run", ({ name }) => html`<a data-row href=${runLink(name)}>${runName(name)}</a>`, "name"],
  [
    "Episodes",
    (run) =>
      html`<a class="plain" href=${episodesLink({ run: run.name })}>${count(run.episodes)}</a>`,
    "number",
  ],
  ["Scored", (run) => count(run.scored), "number"],
  ["Mean score", (run) => html`<${Meter} value=${run.scored > 0 ? run.mean_score : null} />`],
  ["Latest episode", (run) => html`<${Age} of=${run.latest} />`, "number muted"],
  ["", () => null, "wide"],
];

export function Runs({ query }) {
  const loaded = useLoad(() => call("ListRuns"), [], POLL_MS);
  const from = parseInt(query.page) || 0;

  function show({ runs }) {
    if (!runs.length) {
      return html`<${Empty} title="No runs yet">Name one at reset: <code>client.reset(run="sft-2")</code><//>`;
    }
    const part = (query.q ?? "").toLowerCase();
    const kept = runs.filter(({ name }) => name.toLowerCase().includes(part));
    if (!kept.length) return html`<${Empty} title="No run matches" />`;
    return html`
      <${Table} columns=${COLUMNS} rows=${kept.slice(from, from + PAGE_SIZE)} id=${(run) => run.name} />
      <${Pager} page=${query.page} next=${from + PAGE_SIZE < kept.length && from + PAGE_SIZE} />`;
  }
  return html`
    <div class="bar">
      <h1>Runs</h1>
      <span class="grow muted">Latest first</span>
      <${Filter} label="Name" name="q" query=${query} type="search" placeholder="contains" data-main-input />
      <a class="button" href=${runLink()}>All runs together</a>
    </div>
    <div class="scroll"><${Loaded} of=${loaded}>${show}<//></div>`;
}
