// One run, or all together, kept up to date.
import { html, useContext } from "../vendor/vendor.js";
import { call, Server } from "../lib/api.js";
import { count, counted, duration, percent, runName, score } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { adjust, episodesLink, groupsLink, useTitle } from "../lib/router.js";
import { Histogram, TimeChart } from "../ui/charts.js";
import { Choice } from "../ui/lists.js";
import { Section } from "../ui/parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { Curriculum, FlagCounts, Leaderboard, PassRates, TASK_ROWS } from "./run-tables.js";

const POLL_MS = 3000;

async function readRun({ name: run, kind, group, page }, kinds) {
  const task_offset = parseInt(page) || 0;
  const level = async (name) => ({ name, ...(await call("GetCurriculum", { run, kind: name })) });
  const [{ analytics }, { entries }, groups, levels] = await Promise.all([
    call("GetAnalytics", { run, kind, task_group: group, task_offset, task_limit: TASK_ROWS }),
    call("GetLeaderboard", { run, filter: { kind } }),
    call("ListGroups", { run, kind, page_size: 1 }),
    Promise.all((run == null ? [] : kind ? [kind] : ["", ...kinds]).map(level)),
  ]);
  return { analytics, entries, groups, levels, read: new Date() };
}

const sum = (values) => values.reduce((total, value) => total + Number(value), 0);

function Totals({ analytics: { overall, timeline, reported }, groups, scope }) {
  const calls = sum(timeline.map((period) => period.calls));
  const outages = sum(timeline.map((period) => period.outages));
  const ifScored = (value) => (overall.scored > 0 ? value : null);
  const ofGroups = (only, text) => html`<a href=${groupsLink({ ...scope, only })}>${text}</a>`;
  const tiles = [
    ["Episodes", count(overall.episodes), `${count(overall.scored)} scored`],
    ["Mean score", score(ifScored(overall.mean_score)), "of finished episodes"],
    ["Pass rate", percent(ifScored(overall.pass_rate)), "scoring 0.95 or more"],
    [
      "Groups with no signal",
      percent(groups.total > 0 ? groups.no_signal / groups.total : null),
      ofGroups("no_signal", `${count(groups.no_signal)} of ${counted(groups.total, "group")}`),
    ],
    groups.flag_ahead > 0 && [
      "Groups with a flag ahead",
      html`<span class="bad">${count(groups.flag_ahead)}</span>`,
      ofGroups("flag_ahead", "a flagged rollout earned more"),
    ],
    [
      "Infrastructure errors",
      percent(calls ? outages / calls : null),
      `${count(outages)} of ${count(calls)} calls`,
    ],
    reported.scored > 0 && [
      "Reported by clients",
      score(reported.mean_score),
      `mean of ${count(reported.scored)}`,
    ],
  ];
  const tile = ([name, value, note]) => html`
    <div role="group" aria-label=${name}><h2>${name}</h2><strong>${value}</strong><span class="muted">${note}</span></div>`;
  return html`<div class="tiles">${tiles.filter(Boolean).map(tile)}</div>`;
}

function Charts({ analytics: { overall, timeline, period_seconds }, linkTo }) {
  const times = timeline.map((period) => Date.parse(period.start) / 1000);
  const ofScored = (field) => timeline.map((period) => (period.scored > 0 ? period[field] : null));
  const scores = [
    { label: "Mean score", tone: "accent", values: ofScored("mean_score") },
    { label: "Pass rate", tone: "good", values: ofScored("pass_rate") },
  ];
  const rates = timeline.map(({ calls, outages }) => (calls > 0 ? outages / calls : null));
  const errors = [{ label: "Share of calls", tone: "bad", values: rates }];
  const note = `by ${duration(period_seconds)}`;
  const unscored = !(overall.scored > 0) && html`<${Empty} title="No episode has finished yet" />`;
  return html`
    <${Section} title="Score over time" note=${note} class="span-5">
      ${unscored || html`<${TimeChart} times=${times} series=${scores} format=${score} top=${() => 1} />`}
    <//>
    <${Section} title="Score distribution" note="a bar opens its episodes" class="span-3">
      ${unscored || html`<${Histogram} counts=${overall.histogram} linkTo=${(min, max) => linkTo({ min, max })} />`}
    <//>
    <${Section} title="Infrastructure errors" note="${note}, of every kind" class="span-4">
      ${
        rates.some((rate) => rate != null)
          ? html`<${TimeChart} times=${times} series=${errors} format=${percent} top=${(most) => Math.min(1, Math.max(0.01, 1.2 * most))} />`
          : html`<${Empty} title="No calls are recorded yet" />`
      }
    <//>`;
}

export function Run({ query }) {
  const server = useContext(Server);
  const { name: run, kind, group, page, paused } = query;
  const title = run == null ? "All runs" : runName(run);
  useTitle(title);
  const kinds = server.kinds.filter(({ tasks }) => tasks > 0).map(({ name }) => name);
  const loaded = useLoad(
    () => readRun(query, kinds),
    [run, kind, group, page],
    paused ? 0 : POLL_MS,
  );

  const scope = { run, kind };
  // A figure opens just the episodes that it counts.
  const linkTo = (filters) => episodesLink({ ...scope, counted: 1, ...filters });

  function show({ analytics, entries, groups, levels }) {
    if (!(
      analytics.overall.episodes > 0 ||
      analytics.reported.episodes > 0 ||
      analytics.timeline.length
    )) {
      return html`<${Empty} title="No episodes yet">They will appear here as they begin.<//>`;
    }
    return html`
      <${Totals} analytics=${analytics} groups=${groups} scope=${scope} />
      <div class="cards">
        <${Charts} analytics=${analytics} linkTo=${linkTo} />
        <${PassRates} analytics=${analytics} query=${query} linkTo=${linkTo} />
        <div class="span-3 stack">
          <${Curriculum} levels=${levels} />
          <${FlagCounts} analytics=${analytics} linkTo=${linkTo} />
        </div>
        <${Leaderboard} entries=${entries} />
      </div>`;
  }
  return html`
    <div class="bar">
      <h1>${title}</h1>
      <span class="grow muted">${loaded.data && `Read at ${loaded.data.read.toLocaleTimeString()}`}</span>
      <${Choice} label="Kind" name="kind" query=${query} options=${kinds} />
      <button onClick=${() => adjust({ paused: paused ? null : 1 })}>${paused ? "Resume" : "Pause"} updates</button>
      <a class="button" href=${groupsLink(scope)}>Groups</a>
      <a class="button" href=${episodesLink(scope)}>Episodes</a>
    </div>
    <div class="scroll dashboard"><${Loaded} of=${loaded}>${show}<//></div>`;
}
