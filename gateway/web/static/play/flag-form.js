// A flag or a comment on one line of a pull request. It is a draft until it is sent.
import { html, useLayoutEffect, useRef } from "../vendor/vendor.js";
import { words } from "../lib/format.js";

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
const BLANK = { category: "", severity: "unspecified", comment: "" };

const option = (name) => html`<option value=${name}>${words(name)}</option>`;
export const constant = (prefix, name) => `${prefix}_${name.toUpperCase()}`;

function actionOf(place, { category, severity, comment }) {
  if (category === "comment") return { add_comment: { ...place, comment } };
  const flag = { ...place, comment, severity: constant("SEVERITY", severity) };
  return BUGS.includes(category)
    ? { flag_bug: { ...flag, bug_category: constant("BUG_CATEGORY", category) } }
    : { flag_security: { ...flag, security_category: constant("SECURITY_CATEGORY", category) } };
}

/** A draft's name and text are the JSON of its place and of its fields. */
export const draftName = (pr_id, file, line) => JSON.stringify([pr_id, file, line]);

/** It takes the focus if it was just `picked`, and gives it back when it closes. */
export function FlagForm({ name, picked, session: { blocked, act, drafts }, close }) {
  const form = useRef();
  const [, file, line_number] = JSON.parse(name);
  const values = () => (drafts.has(name) ? JSON.parse(drafts.text(name)) : BLANK);
  const commenting = values().category === "comment";
  useLayoutEffect(() => {
    if (!picked) return;
    const opener = document.activeElement;
    form.current.elements.category.focus({ preventScroll: true });
    form.current.scrollIntoView({ block: "nearest" });
    const element = form.current;
    return () => {
      const focused = document.activeElement;
      if (focused === document.body || element.contains(focused))
        opener.focus({ preventScroll: true });
    };
  }, [picked]);

  const field = (key) => ({
    name: key,
    value: values()[key],
    onInput: ({ target }) =>
      drafts.type(
        name,
        JSON.stringify({ ...values(), [key]: target.value }),
        JSON.stringify(BLANK),
      ),
  });
  function send(event) {
    event.preventDefault();
    act(actionOf({ file, line_number }, values()), { drafts: [[name, drafts.text(name)]] });
  }
  function cancel() {
    drafts.discard(name);
    close();
  }
  function sendOnEnter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.current.requestSubmit();
  }
  return html`
    <form class="flag-form" ref=${form} onSubmit=${send} onKeyDown=${(event) => event.key === "Escape" && close()}>
      <select ...${field("category")} aria-label="Category" required>
        <option value="">What is wrong?</option>
        <optgroup label="Bug">${BUGS.map(option)}</optgroup>
        <optgroup label="Security">${VULNERABILITIES.map(option)}</optgroup>
        <option value="comment">only a comment</option>
      </select>
      <select ...${field("severity")} aria-label="Severity" disabled=${commenting}>
        <option value="unspecified">Severity</option>${SEVERITIES.map(option)}
      </select>
      <textarea ...${field("comment")} aria-label="Comment" placeholder="Comment" rows="2"
        required=${commenting} enterkeyhint="send" onKeyDown=${sendOnEnter} />
      <button class="primary" disabled=${blocked}>${commenting ? "Comment" : "Flag"}</button>
      <button type="button" class="quiet" onClick=${cancel}>Cancel</button>
    </form>`;
}
