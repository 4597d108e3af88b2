// Review: click a line to flag it, then route the pull request and give a verdict.
import { html, useLayoutEffect, useRef, useState } from "../vendor/vendor.js";
import { counted, visible, words } from "../lib/format.js";
import { Pull, Pulls, reviewsOf } from "../ui/pulls.js";
import { Frame } from "./frame.js";

// As in actions.proto. A test keeps them in step.
const BUGS = [
  "logic_error",
  "null_pointer",
  "off_by_one",
  "race_condition",
  "memory_leak",
  "infinite_loop",
  "type_error",
  "unhandled_exception",
];
const VULNERABILITIES = [
  "sql_injection",
  "xss",
  "hardcoded_secret",
  "path_traversal",
  "insecure_deserialization",
  "broken_auth",
  "sensitive_data_exposure",
  "command_injection",
];
const SEVERITIES = ["critical", "high", "medium", "low", "info"];
const ROLES = ["backend", "frontend", "security", "devops", "senior"];

const TASK = `Some pull requests are faulty and some are sound. Click a line to flag a fault. \
A false or repeated flag costs you.

Choose a reviewer, then give a verdict. You cannot return to a pull request.`;

const option = (name) => html`<option value=${name}>${words(name)}</option>`;
const constant = (prefix, name) => `${prefix}_${name.toUpperCase()}`;

function actionOf(place, { category, severity, comment }) {
  if (category === "comment") return { add_comment: { ...place, comment } };
  const flag = { ...place, comment, severity: constant("SEVERITY", severity) };
  return BUGS.includes(category)
    ? { flag_bug: { ...flag, bug_category: constant("BUG_CATEGORY", category) } }
    : { flag_security: { ...flag, security_category: constant("SECURITY_CATEGORY", category) } };
}

function FlagForm({ place, session: { blocked, act }, close }) {
  const form = useRef();
  const [commenting, setCommenting] = useState(false);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    form.current.elements.category.focus();
    return () => opener.focus({ preventScroll: true });
  }, []);

  async function send(event) {
    event.preventDefault();
    if (await act(actionOf(place, Object.fromEntries(new FormData(form.current))))) close();
  }
  return html`
    <form class="flag-form" ref=${form} onSubmit=${send} onKeyDown=${(event) => event.key === "Escape" && close()}>
      <select name="category" aria-label="Category" required onChange=${(event) => setCommenting(event.target.value === "comment")}>
        <option value="">What is wrong?</option>
        <optgroup label="Bug">${BUGS.map(option)}</optgroup>
        <optgroup label="Security">${VULNERABILITIES.map(option)}</optgroup>
        <option value="comment">only a comment</option>
      </select>
      <select name="severity" aria-label="Severity" disabled=${commenting}>
        <option value="unspecified">Severity</option>${SEVERITIES.map(option)}
      </select>
      <input class="grow" name="comment" aria-label="Comment" placeholder="Comment" required=${commenting} autocomplete="off" />
      <button class="primary" disabled=${blocked}>${commenting ? "Comment" : "Flag"}</button>
      <button type="button" class="quiet" onClick=${close}>Cancel</button>
    </form>`;
}

function Current({ session, seen, review }) {
  const { blocked, act } = session;
  const [place, setPlace] = useState(null);
  const form = (file, line) =>
    place?.file === file &&
    place.line_number === line &&
    html`<${FlagForm} place=${place} session=${session} close=${() => setPlace(null)} />`;
  const assign = (role) =>
    act({ assign_reviewer: { reviewer_role: constant("REVIEWER_ROLE", role) } });
  const role = (name) => html`
    <button aria-pressed=${review.role === name} disabled=${blocked} onClick=${() => assign(name)}>${name}</button>`;
  const verdict = (name, label) => html`
    <button disabled=${blocked} onClick=${() => act({ [name]: {} })}>${label}</button>`;
  return html`
    <div class="bar small">
      <span class="grow wrap" role="status">
        ${visible(seen.message)} <span class="muted">${counted(seen.prs_remaining, "pull request")} left</span>
      </span>
      <span class="muted">Reviewer</span>
      <div class="tabs joined" role="group" aria-label="Reviewer">${ROLES.map(role)}</div>
      ${verdict("skip", "Skip")}${verdict("approve", "Approve")}${verdict("request_changes", "Request changes")}
    </div>
    <div class="scroll padded">
      <${Pull} review=${review} extra=${form} pick=${session.open && ((file, line_number) => setPlace({ file, line_number }))} />
    </div>`;
}

export function Review({ session, seen }) {
  const review = reviewsOf(session.log).at(-1);
  return html`
    <${Frame} session=${session} task=${TASK}>
      <div class="centre">
        ${
          seen.done
            ? html`<div class="scroll padded"><${Pulls} log=${session.log} /></div>`
            : html`<${Current} key=${review.pull.pr_id} session=${session} seen=${seen} review=${review} />`
        }
      </div>
    <//>`;
}
