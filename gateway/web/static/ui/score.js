// A score, and how it came about.
import { html } from "../vendor/vendor.js";
import { enumName, score, signed, words } from "../lib/format.js";
import { Badge, Facts, Flags, Meter, Section } from "./parts.js";

const byName = (values) => Object.entries(values).sort(([a], [b]) => a.localeCompare(b));
const figure = (value) => (Number.isInteger(value) ? String(value) : score(value));

export function Score({ result, state }) {
  if (!result.done && enumName(state.reward_mode) === "terminal") {
    return html`<${Section} title="Score"><p class="muted">This mode scores only the end.</p><//>`;
  }
  const { value = 0, reason = "", flags = [], components = {} } = result.score ?? {};
  const parts = byName(components).map(([name, part]) => [name, figure(part)]);
  return html`
    <${Section} title=${result.done ? "Final score" : "Score so far"}
      note=${result.truncated && "the steps ran out"}>
      <p class="figure" role="status"><strong>${score(value)}</strong><${Flags} flags=${flags} /></p>
      ${reason && html`<p>${reason}</p>`}
      ${parts.length > 0 && html`<details class="parts"><summary>Components</summary><${Facts} rows=${parts} /></details>`}
    <//>`;
}

function Finding({ text, tone, open }) {
  const [, before, path, line, after] =
    text.match(/^(.*?)(?<![\w./-])([\w./-]+\.(?:py|go|[cm]?[jt]sx?)):(\d+)(.*)$/s) ?? [];
  if (!open || !path) return html`<li class=${tone}>${text}</li>`;
  const place = html`<button class="link" onClick=${() => open(path, line)}>${path}:${line}</button>`;
  return html`<li class=${tone}>${before}${place}${after}</li>`;
}

/** Each grader's score and findings. `open(path, line)` goes to a finding's place. */
export function Graders({ feedback, open }) {
  const graders = byName(feedback?.scores ?? {});
  if (!graders.length) return null;
  const findings = (name, lines, tone) =>
    lines
      .filter((line) => line.startsWith(`[${name}] `))
      .map(
        (line) =>
          html`<${Finding} text=${line.slice(name.length + 3)} tone=${tone} open=${open} />`,
      );
  const penalty = ([name, size]) => html`<${Badge} tone="bad">${words(name)} ${signed(-size)}<//>`;
  const grader = ([name, value]) => html`
    <div class="grader">
      <header><h3>${name}</h3><${Meter} value=${value} /></header>
      <ul>
        ${findings(name, [...feedback.tool_errors, ...feedback.errors], "bad")}
        ${findings(name, feedback.feedbacks, "")}
      </ul>
    </div>`;
  return html`
    <${Section} title="Graders" note="classic scores, and findings">
      <div class="badges">${byName(feedback.penalties).map(penalty)}</div>
      ${graders.map(grader)}
    <//>`;
}
