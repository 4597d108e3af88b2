// Pull requests, with a review's flags and its marks in place.
import { html, useMemo } from "../vendor/vendor.js";
import { call } from "../lib/api.js";
import { enumName, only, words } from "../lib/format.js";
import { useLoad } from "../lib/load.js";
import { parseFiles } from "../lib/patches.js";
import { FileDiff } from "./diff.js";
import { Badge, Prose } from "./parts.js";
import { Failure } from "./states.js";

const VERDICTS = { approve: "approved", request_changes: "changes requested", skip: "skipped" };
const TONES = { found: "good", missed: "bad", false_flag: "warn" };

const stated = (value = "") => words(enumName(value)).replace("unspecified", "");
const notReached = (pr_id) => ({ pull: { pr_id, title: "Not reached", files: [] }, notes: [] });

/** The pull requests that the log has reached, each with what was said of it. */
export function reviewsOf(log) {
  const reviews = new Map();
  let current;
  for (const { action, result } of log) {
    const [name, given] = only(action);
    if (name in VERDICTS) current.verdict = VERDICTS[name];
    else if (name === "assign_reviewer") current.role = enumName(given.reviewer_role);
    else if ("line_number" in given) {
      current.notes.push({
        label: name === "add_comment" ? "comment" : "flag",
        file: given.file,
        line: given.line_number,
        about: [stated(given.bug_category ?? given.security_category), stated(given.severity)],
        text: given.comment,
      });
    }
    if (name in VERDICTS && given.comment) {
      current.notes.push({ label: "remark", about: [], text: given.comment });
    }
    const pull = result.observation.review.current_pr;
    if (pull && !reviews.has(pull.pr_id)) reviews.set(pull.pr_id, (current = { pull, notes: [] }));
  }
  for (const mark of log.at(-1).result.observation.review.marks) {
    const { pr_id, file, line, category, severity, explanation: text } = mark;
    if (!reviews.has(pr_id)) reviews.set(pr_id, notReached(pr_id));
    const kind = enumName(mark.kind);
    const about = [words(category), stated(severity)];
    reviews
      .get(pr_id)
      .notes.push({ label: words(kind), tone: TONES[kind], file, line, about, text });
  }
  return [...reviews.values()];
}

const Note = ({ note: { label, tone = "accent", about, text, file, line }, loose }) => html`
  <div class="line-note ${tone}" data-note=${label}>
    <${Badge} tone=${tone}>${label}<//>
    ${loose && line > 0 && html`<span class="mono">${file || "line"}:${line}</span>`}
    <strong>${about.filter(Boolean).join(" · ")}</strong>
    <span>${text}</span>
  </div>`;

/** The file that a note is shown in. One that fits no single line of the diff has none. */
function homeOf({ file, line }, files) {
  const holding = files.filter(({ lines }) => lines.has(line));
  const ending = `/${file}`.toLowerCase();
  const fitting = holding.filter(({ name }) => !file || `/${name}`.toLowerCase().endsWith(ending));
  return holding.find(({ name }) => name === file) ?? (fitting.length === 1 ? fitting[0] : null);
}

/** A review's verdict and reviewer beside the right ones. */
function Rulings({ review: { notes, verdict, role }, answer }) {
  // On a faulty pull request, the score counts neither without a finding.
  const backed = answer.verdict === "approve" || notes.some(({ label }) => label === "found");
  const ruling = (what, given, right) => {
    const isRight = right.includes(given);
    const label = `${isRight ? "right" : given ? "wrong" : "no"} ${what}`;
    const text = isRight
      ? !backed && "It earns nothing, as none of the faults here was flagged."
      : `Expected: ${right.join(" or ")}.`;
    const tone = isRight ? (backed ? "good" : "warn") : "bad";
    return html`<${Note} note=${{ label, tone, about: [given], text }} />`;
  };
  return html`
    ${ruling("verdict", verdict, [VERDICTS[answer.verdict]])}${ruling("reviewer", role, answer.roles)}`;
}

/** `pick(file, line)` takes clicks on lines, and `extra(file, line)` may add something under one. */
export function Pull({ review, answer, pick, extra }) {
  const { pull, notes, verdict, role } = review;
  const files = useMemo(
    () =>
      pull.files.map(({ filename, patch }) => {
        const { rows = [], note } = parseFiles(patch)[0] ?? {};
        return { name: filename, note, rows, lines: new Set(rows.map((row) => row.line)) };
      }),
    [pull.pr_id, pull.files.length],
  );
  const homes = new Map(notes.map((note) => [note, homeOf(note, files)]));
  const diff = (file) => {
    const under = (line) => {
      const here = notes.filter((note) => note.line === line && homes.get(note) === file);
      const added = extra?.(file.name, line);
      return (
        (here.length > 0 || added) &&
        html`${here.map((note) => html`<${Note} note=${note} />`)}${added}`
      );
    };
    return html`<${FileDiff} file=${file} under=${under} pick=${pick && ((line) => pick(file.name, line))} />`;
  };
  return html`
    <article class="pull">
      <header>
        <span class="muted mono">${pull.pr_id}</span>
        <h2>${pull.title}</h2>
        <span class="grow muted">${pull.author && `by ${pull.author} into ${pull.base_branch}`}</span>
        ${role && html`<${Badge}>reviewer: ${role}<//>`}
        ${verdict && html`<${Badge}>${verdict}<//>`}
      </header>
      ${pull.description && html`<${Prose}>${pull.description}<//>`}
      ${answer && html`<${Rulings} review=${review} answer=${answer} />`}
      ${notes.filter((note) => !homes.get(note)).map((note) => html`<${Note} note=${note} loose />`)}
      ${files.map(diff)}
    </article>`;
}

/** A review as far as `log` goes. One that has ended is marked against the answers. */
export function Pulls({ state: { episode_id }, log }) {
  const { done } = log.at(-1).result;
  const read = async () => (done ? (await call("GetReviewAnswers", { episode_id })).answers : []);
  const { data, error, retry } = useLoad(read, [episode_id, done]);
  const answers = new Map((done && data ? data : []).map((answer) => [answer.pr_id, answer]));
  const reviews = reviewsOf(log);
  const unreached = [...answers.keys()].filter(
    (id) => !reviews.some(({ pull }) => pull.pr_id === id),
  );
  const pull = (review) =>
    html`<${Pull} key=${review.pull.pr_id} review=${review} answer=${answers.get(review.pull.pr_id)} />`;
  return html`<${Failure} error=${error} retry=${retry} />${[...reviews, ...unreached.map(notReached)].map(pull)}`;
}
