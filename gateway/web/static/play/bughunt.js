// Bug hunt: every look, test and fix costs an operation, so the files are not shown.
import { html } from "../vendor/vendor.js";
import { useDrafts } from "../lib/drafts.js";
import { visible } from "../lib/format.js";
import { adjust } from "../lib/router.js";
import { Editor } from "../ui/editor.js";
import { Badge, Section, Text } from "../ui/parts.js";
import { Empty } from "../ui/states.js";
import { Frame } from "./frame.js";

function Tests({ seen, session: { blocked, act } }) {
  const results = new Map(seen.test_results.map((result) => [result.test_id, result]));
  const button = (test_id) => html`
    <button disabled=${blocked || results.has(test_id)} onClick=${() => act({ run_test: { test_id } })}>
      Run ${test_id}
    </button>`;
  const report = ({ test_id, description, status, output }) => html`
    <div class="case">
      <header><${Badge} tone=${status === "pass" ? "good" : "bad"}>${status}<//>${test_id} ${description}</header>
      <${Text}>${output}<//>
    </div>`;
  return html`
    <${Section} title="Tests" note="${seen.tests_passed} of ${seen.tests_total} pass">
      <div class="badges">${seen.available_tests.map(button)}</div>
      <div class="cases">${seen.test_results.map(report)}</div>
    <//>`;
}

export function Bughunt({ session, seen, query }) {
  const { state, open, blocked, act } = session;
  const drafts = useDrafts(state.episode_id);
  const sources = new Map(Object.entries(seen.inspected_functions));
  const names = seen.available_functions;
  const name = names.includes(query.function) ? query.function : names[0];
  const draft = open ? drafts.all.get(name) : null;

  async function propose() {
    if (draft == null) return;
    const result = await act({ propose_fix: { function_name: name, new_code: draft } });
    const refused = !result || result.observation.bughunt.operations_log.at(-1) === "invalid";
    if (!refused) drafts.drop([[name, draft]]);
  }

  const entry = (each) => html`
    <li>
      <button data-row aria-current=${each === name} onClick=${() => adjust({ function: each })}>
        <span class="grow ${sources.has(each) ? "" : "muted"}">${each}</span>
        ${open && drafts.all.has(each) && html`<span class="warn" title="Unsaved">○</span>`}
      </button>
    </li>`;
  const edit = open ? (typed) => drafts.set(name, typed, sources.get(name)) : null;
  const inspect = () => act({ inspect_function: { function_name: name } });
  const context =
    seen.task_context && html`<${Section} title="Context"><${Text}>${seen.task_context}<//><//>`;
  return html`
    <${Frame} session=${session} task=${seen.task_description} unsent=${drafts.all.size} side=${context}>
      <nav class="tree" aria-label="Functions"><h2>Functions</h2><ul>${names.map(entry)}</ul></nav>
      <div class="centre">
        <div class="bar small">
          <span class="grow wrap" role="status">${visible(seen.message)}</span>
          <button disabled=${blocked || draft == null} onClick=${propose} title="Ctrl+Enter">Propose this fix</button>
        </div>
        <div class="fill">
          ${
            sources.has(name)
              ? html`<${Editor} key=${name} label=${name} text=${draft ?? sources.get(name)} onChange=${edit} onSend=${propose} />`
              : html`<${Empty} title="${name} has not been inspected">
                <button disabled=${blocked} onClick=${inspect}>Inspect, for one step</button>
              <//>`
          }
        </div>
        <div class="under"><${Tests} seen=${seen} session=${session} /></div>
      </div>
    <//>`;
}
