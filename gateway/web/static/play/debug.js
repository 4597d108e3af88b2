// Debug: one program, and its visible cases.
import { html, useRef } from "../vendor/vendor.js";
import { useDrafts } from "../lib/drafts.js";
import { Changes } from "../ui/diff.js";
import { Editor } from "../ui/editor.js";
import { Badge, Section, Tabs, Text } from "../ui/parts.js";
import { Frame } from "./frame.js";

const PROGRAM = "program.py";

function Results({ seen: { passed_tests, total_tests, feedback, test_cases_description } }) {
  if (passed_tests == null) {
    return html`<${Section} title="Visible cases"><${Text}>${test_cases_description}<//><//>`;
  }
  const report = (text) => {
    const [, name, outcome, detail] = text.match(/^(Case \d+): (passed|FAILED)\n(.*)$/s) ?? [];
    if (!name) return html`<${Text}>${text}<//>`;
    const badge = html`<${Badge} tone=${outcome === "passed" ? "good" : "bad"}>${outcome.toLowerCase()}<//>`;
    return html`<div class="case"><header>${badge}${name}</header><${Text}>${detail}<//></div>`;
  };
  return html`
    <${Section} title="Visible cases" note="${passed_tests} of ${total_tests} pass">
      <div class="cases">${feedback.split(/\n\n(?=Case \d+: (?:passed|FAILED)\n)/).map(report)}</div>
    <//>`;
}

export function Debug({ session, seen, query }) {
  const { state, log, open, blocked, act } = session;
  const drafts = useDrafts(state.episode_id);
  const explanation = useRef();
  const tried = log.findLast((record) => record.action?.submit_fix)?.action.submit_fix.fixed_code;
  const saved = tried ?? seen.buggy_code;
  const code = (open ? drafts.all.get(PROGRAM) : null) ?? saved;
  const tab = query.tab === "diff" ? "diff" : "code";

  async function attempt() {
    const submit_fix = { fixed_code: code, explanation: explanation.current.value };
    if (await act({ submit_fix })) drafts.drop([[PROGRAM, code]]);
  }

  const edit = open ? (typed) => drafts.set(PROGRAM, typed, saved) : null;
  return html`
    <${Frame} session=${session} task=${seen.instructions} unsent=${drafts.all.size}>
      <div class="centre">
        <div class="bar small">
          <${Tabs} value=${tab} options=${{ code: "Editor", diff: "Diff" }} />
          <input class="grow" ref=${explanation} aria-label="Explanation" data-main-input disabled=${!open}
            placeholder="The root cause (optional)" />
          <button disabled=${blocked} onClick=${attempt} title="Ctrl+Enter">Try this fix</button>
        </div>
        ${
          tab === "code"
            ? html`<div class="fill"><${Editor} label=${PROGRAM} text=${code} onChange=${edit} onSend=${attempt} /></div>`
            : html`<div class="scroll padded"><${Changes} episodeId=${state.episode_id} version=${log.length} /></div>`
        }
        <div class="under"><${Results} seen=${seen} /></div>
      </div>
    <//>`;
}
