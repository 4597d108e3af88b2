// Bug hunt: every look, test and fix costs an operation, so the files are not shown.
import { html } from "../vendor/vendor.js";
import { adjust } from "../lib/router.js";
import { Editor } from "../ui/editor.js";
import { Badge, Section, Text } from "../ui/parts.js";
import { Empty } from "../ui/states.js";
import { Discard, Frame } from "./frame.js";

function Tests({ seen, session: { log, blocked, act } }) {
  const results = new Map(seen.test_results.map((result) => [result.test_id, result]));
  // A model reads what each test is about in the first observation's text, as "ID: description".
  const opening = log[0].result.text.split("\n");
  const about = (id) =>
    opening.findLast((line) => line.startsWith(`${id}: `))?.slice(id.length + 2);
  const unrun = (test_id) => html`
    <div class="case">
      <header>
        <button disabled=${blocked} onClick=${() => act({ run_test: { test_id } })}>Run ${test_id}</button>
        ${about(test_id)}
      </header>
    </div>`;
  const report = ({ test_id, description, status, output }) => html`
    <div class="case">
      <header><${Badge} tone=${status === "pass" ? "good" : "bad"}>${status}<//>${test_id} ${description}</header>
      <${Text}>${output}<//>
    </div>`;
  return html`
    <${Section} title="Tests" note="${seen.tests_passed} of ${seen.tests_total} pass">
      <div class="cases">
        ${seen.available_tests.map((id) => (results.has(id) ? report(results.get(id)) : unrun(id)))}
      </div>
    <//>`;
}

export function Bughunt({ session, seen, query }) {
  const { open, blocked, act, drafts, histories } = session;
  const sources = new Map(Object.entries(seen.inspected_functions));
  const names = seen.available_functions;
  const name = names.includes(query.function) ? query.function : names[0];
  const draft = drafts.text(name);

  function propose() {
    const new_code = drafts.text(name);
    if (new_code == null) return;
    act({ propose_fix: { function_name: name, new_code } }, { drafts: [[name, new_code]] });
  }

  const entry = (each) => html`
    <li>
      <button data-row aria-current=${each === name} onClick=${() => adjust({ function: each })}>
        <span class="grow ${sources.has(each) ? "" : "muted"}">${each}</span>
        ${drafts.has(each) && html`<span class="warn" title="Unsaved">○</span>`}
      </button>
    </li>`;
  const edit = open && ((typed) => drafts.type(name, typed, sources.get(name)));
  const inspect = () => act({ inspect_function: { function_name: name } });
  const context =
    seen.task_context && html`<${Section} title="Context"><${Text}>${seen.task_context}<//><//>`;
  return html`
    <${Frame} session=${session} task=${seen.task_description} side=${context}>
      <nav class="tree" aria-label="Functions"><h2>Functions</h2><ul>${names.map(entry)}</ul></nav>
      <div class="centre">
        <div class="bar small">
          <span class="grow wrap" role="status">${seen.message}</span>
          <${Discard} drafts=${drafts} name=${name} />
          <button disabled=${blocked || draft == null} onClick=${propose} title="Ctrl+Enter">Propose this fix</button>
        </div>
        <div class="fill">
          ${
            sources.has(name)
              ? html`<${Editor} key=${name} label=${name} text=${draft ?? sources.get(name)}
                histories=${histories} onChange=${edit} onSend=${propose} />`
              : html`<${Empty} title="${name} has not been inspected">
                <button disabled=${blocked} onClick=${inspect}>Inspect, for one step</button>
              <//>`
          }
        </div>
        <div class="under"><${Tests} seen=${seen} session=${session} /></div>
      </div>
    <//>`;
}
