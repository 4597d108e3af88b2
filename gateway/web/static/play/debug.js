// Debug: one program, and its visible cases.
import { html, useMemo } from "../vendor/vendor.js";
import { compared } from "../lib/patches.js";
import { FileDiffs } from "../ui/changes.js";
import { Editor } from "../ui/editor.js";
import { Badge, Section, Tabs, Text } from "../ui/parts.js";
import { Discard, Frame } from "./frame.js";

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

function Diff({ before, after, note }) {
  const file = useMemo(() => compared(PROGRAM, before, after, note), [before, after, note]);
  return html`<div class="scroll padded"><${FileDiffs} files=${before === after ? [] : [file]} /></div>`;
}

export function Debug({ session, seen, query }) {
  const { log, open, blocked, act, drafts, fields, histories } = session;
  const tried = log.findLast((record) => record.action?.submit_fix)?.action.submit_fix;
  const saved = tried?.fixed_code ?? seen.buggy_code;
  const typed = () => ({
    fixed_code: drafts.text(PROGRAM) ?? saved,
    explanation: fields.text("explanation") ?? "",
  });
  // The same attempt would get the same result, for the price of a step.
  const isRepeat = (fix) =>
    tried?.fixed_code === fix.fixed_code && [tried.explanation, ""].includes(fix.explanation);
  const { fixed_code: code, explanation } = typed();
  const repeats = isRepeat(typed());
  const tab = query.tab === "diff" ? "diff" : "code";

  function attempt() {
    const submit_fix = typed();
    if (!isRepeat(submit_fix)) act({ submit_fix }, { drafts: [[PROGRAM, submit_fix.fixed_code]] });
  }
  const edit = open && ((text) => drafts.type(PROGRAM, text, saved));
  return html`
    <${Frame} session=${session} task=${seen.instructions}>
      <div class="centre">
        <div class="bar small">
          <${Tabs} value=${tab} options=${{ code: "Editor", diff: "Diff" }} />
          <input class="grow wrap" aria-label="Explanation" data-main-input disabled=${!open}
            placeholder="The root cause (optional)" value=${explanation}
            onInput=${(event) => fields.type("explanation", event.target.value)} />
          <${Discard} drafts=${drafts} name=${PROGRAM} />
          <button disabled=${blocked || repeats} onClick=${attempt}
            title=${repeats ? "You have tried this already." : "Ctrl+Enter"}>Try this fix</button>
        </div>
        ${
          tab === "code"
            ? html`<div class="fill">
              <${Editor} label=${PROGRAM} text=${code} histories=${histories} onChange=${edit} onSend=${attempt} />
            </div>`
            : html`<${Diff} before=${seen.buggy_code} after=${code} note=${drafts.has(PROGRAM) && "unsaved"} />`
        }
        <div class="under"><${Results} seen=${seen} /></div>
      </div>
    <//>`;
}
