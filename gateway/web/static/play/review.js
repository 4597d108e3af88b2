// Review: click a line to flag it, then route the pull request and give a verdict.
import { html, useLayoutEffect, useState } from "../vendor/vendor.js";
import { counted, words } from "../lib/format.js";
import { Pull, Pulls, reviewsOf } from "../ui/pulls.js";
import { constant, draftName, FlagForm } from "./flag-form.js";
import { Discard, Frame } from "./frame.js";

// As in actions.proto. A test keeps them in step.
const ROLES = ["backend", "frontend", "security", "devops", "senior"];

const TASK = `Some pull requests are faulty and some are sound. Click a line to flag a fault. \
A false or repeated flag costs you.

Choose a reviewer, then give a verdict. You cannot return to a pull request.`;

const commentsOf = (drafts) =>
  drafts.all.map(([name, text]) => {
    const [pr_id, file, line] = JSON.parse(name);
    return { name, pr_id, file, line, ...JSON.parse(text) };
  });

/** Comments on pull requests that are no longer shown, as when another tab has moved on. */
const Stranded = ({ drafts, current }) =>
  commentsOf(drafts)
    .filter(({ pr_id }) => pr_id !== current)
    .map(
      ({ name, pr_id, file, line, category, comment }) => html`
        <p class="notice">
          Not sent, on ${pr_id} <span class="mono">${file}:${line}</span>: ${comment || words(category)}
          <${Discard} drafts=${drafts} name=${name} />
        </p>`,
    );

function Current({ session, seen, review }) {
  const { blocked, act, drafts } = session;
  const { pr_id } = review.pull;
  const [picked, setPicked] = useState(null);
  // A new note closes its form, even if its reply was lost. A form with a draft stays open anyway.
  useLayoutEffect(() => setPicked(null), [review.notes.length]);
  function form(file, line) {
    const name = draftName(pr_id, file, line);
    if (name !== picked && !drafts.has(name)) return null;
    return html`<${FlagForm} key=${name} name=${name} picked=${name === picked} session=${session} close=${() => setPicked(null)} />`;
  }
  function decide(name) {
    const unsent = commentsOf(drafts).filter((comment) => comment.pr_id === pr_id);
    const question = `You cannot return to this pull request. Leave ${counted(unsent.length, "comment")} unsent?`;
    if (unsent.length && !confirm(question)) return;
    act(
      { [name]: {} },
      { drafts: unsent.map((comment) => [comment.name, drafts.text(comment.name)]) },
    );
  }
  const assign = (role) =>
    act({ assign_reviewer: { reviewer_role: constant("REVIEWER_ROLE", role) } });
  const role = (name) => html`
    <button aria-pressed=${review.role === name} disabled=${blocked} onClick=${() => assign(name)}>${name}</button>`;
  const verdict = (name, label) => html`
    <button disabled=${blocked} onClick=${() => decide(name)}>${label}</button>`;
  return html`
    <div class="bar small">
      <span class="grow wrap" role="status">
        ${seen.message} <span class="muted">${counted(seen.prs_remaining, "pull request")} left</span>
      </span>
      <span class="muted">Reviewer</span>
      <div class="tabs joined" role="group" aria-label="Reviewer">${ROLES.map(role)}</div>
      ${verdict("skip", "Skip")}${verdict("approve", "Approve")}${verdict("request_changes", "Request changes")}
    </div>
    <div class="scroll padded">
      <${Pull} review=${review} extra=${form} pick=${session.open && ((file, line) => setPicked(draftName(pr_id, file, line)))} />
    </div>`;
}

export function Review({ session, seen }) {
  const review = reviewsOf(session.log).at(-1);
  return html`
    <${Frame} session=${session} task=${TASK}>
      <div class="centre">
        <${Stranded} drafts=${session.drafts} current=${seen.current_pr?.pr_id} />
        ${
          seen.done
            ? html`<div class="scroll padded"><${Pulls} state=${session.state} log=${session.log} /></div>`
            : html`<${Current} key=${review.pull.pr_id} session=${session} seen=${seen} review=${review} />`
        }
      </div>
    <//>`;
}
