// The tasks, and a way to start one.
import { html, useContext } from "../vendor/vendor.js";
import { call, HAND_RUN, Server } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { useCommand, useLoad } from "../lib/load.js";
import { episodesLink } from "../lib/router.js";
import { start } from "../play/session.js";
import { Choice, Filter, PAGE_SIZE, Pager, Table } from "../ui/lists.js";
import { Inline } from "../ui/parts.js";
import { Empty, Failure, Loaded } from "../ui/states.js";

export function Tasks({ query }) {
  const server = useContext(Server);
  const filter = { kind: query.kind, difficulty: query.difficulty, split: query.split };
  const request = { filter, search: query.q, page_size: PAGE_SIZE, page_token: query.page };
  const page = useLoad(() => call("ListTasks", request), [request]);
  const command = useCommand();
  const reward_mode = query.mode && `REWARD_MODE_${query.mode.toUpperCase()}`;
  const play = (choice) => command.run(() => start({ ...choice, reward_mode }));
  const total = server.kinds.reduce((sum, kind) => sum + Number(kind.tasks), 0);

  const columns = [
    [
      "Task",
      ({ id }) => html`
      <button class="link mono" data-row title="Play ${id}" onClick=${() => play({ task_id: id })}>${id}</button>`,
      "name",
    ],
    ["Kind", (task) => task.kind],
    ["Difficulty", (task) => task.difficulty],
    ["Split", (task) => task.split],
    ["Steps", (task) => task.max_steps, "number"],
    ["Description", (task) => html`<${Inline}>${task.description.slice(0, 300)}<//>`, "wide muted"],
    ["", ({ id }) => html`<a href=${episodesLink({ task: id })}>episodes</a>`],
  ];
  const show = ({ tasks, next_page_token }) => html`
    ${
      tasks.length
        ? html`<${Table} columns=${columns} rows=${tasks} id=${(task) => task.id} />`
        : html`<${Empty} title="No task matches"><a href="/web/tasks">Clear the filters</a><//>`
    }
    <${Pager} page=${query.page} next=${next_page_token} />`;

  return html`
    <div class="bar">
      <h1>Tasks</h1>
      <span class="grow muted">
        ${counted(total, "task")}. Choose one to play it, in the run <a href=${episodesLink({ run: HAND_RUN })}>${HAND_RUN}</a>.
      </span>
      ${command.busy && html`<span class="muted" role="status">Starting…</span>`}
      <${Choice} label="Rewards" name="mode" query=${query} any="progress"
        options=${server.reward_modes.filter((mode) => mode !== "progress")} />
      <button disabled=${command.busy || Boolean(query.q)} onClick=${() => play({ filter })}>Play a random task</button>
    </div>
    <div class="bar small">
      <${Filter} label="Search" name="q" query=${query} type="search" placeholder="id, name or description" data-main-input />
      <${Choice} label="Kind" name="kind" query=${query} options=${server.kinds.map((kind) => kind.name)} />
      <${Choice} label="Difficulty" name="difficulty" query=${query} options=${["easy", "medium", "hard"]} />
      <${Filter} label="Split" name="split" query=${query} size="8" placeholder="any" />
    </div>
    <${Failure} error=${command.error} />
    <div class="scroll" key=${query.page}><${Loaded} of=${page}>${show}<//></div>`;
}
