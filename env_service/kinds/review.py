"""Review: flag the faults in a series of pull requests, route each, and give it a verdict."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict

from env_service.classic.review import action_score, final_score, finish_score
from env_service.kinds.base import Kind, Position, Transition, Turn
from env_service.pulls.diffs import Pull
from env_service.pulls.pages import Pages, lay_out
from whetstone.enums import short_names
from whetstone.v1.actions_pb2 import Action, ReviewerRole
from whetstone.v1.episode_pb2 import Observation
from whetstone.v1.grader_pb2 import GradeReport, GraderResult
from whetstone.v1.review_pb2 import Review, ReviewObservation
from whetstone.v1.score_pb2 import Score

KEPT_CHARS = 2000
_VERDICTS = {"approve": "Approved.", "request_changes": "Changes requested.", "skip": "Skipped."}

SYSTEM_PROMPT = """\
You are reviewing pull requests, one at a time. Some are faulty and some are sound. For each:

1. Report every real fault once, with flag_bug or flag_security. Give the line number shown at the
   left of the diff, the category, and the file if there are several. Graver faults count for more,
   and a false or repeated flag costs you.
2. Route it with assign_reviewer: backend, frontend, security, devops or senior. The last counts.
3. End with request_changes if it has a fault, or approve if not. You cannot return to it.

A long pull request comes in parts. add_comment shows the next, or the one with its file and line.

Bugs: logic_error, null_pointer, off_by_one, race_condition, memory_leak, infinite_loop, type_error,
unhandled_exception.
Security: sql_injection, xss, hardcoded_secret, path_traversal, insecure_deserialization,
broken_auth, sensitive_data_exposure, command_injection.
"""


class ReviewState(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    review: bytes = b""
    """The actions so far, as a serialized `Review`."""
    pull: int = 0
    part: int = 0
    flags: int = 0
    classic_total: float = 0


class ReviewKind(Kind[ReviewState]):
    name = "review"
    system_prompt = SYSTEM_PROMPT
    state_type = ReviewState

    async def start(self, turn: Turn) -> Transition[ReviewState]:
        state = ReviewState()
        pages = _pages(turn, state)
        seen = _observation(turn, state, "Review the first pull request.", pages)
        text = f"{pages.text(0)}\n\n{_steps_left(turn)}"
        return Transition(Position(turn.task.repo, state), Observation(review=seen), text)

    async def step(
        self, turn: Turn, at: Position[ReviewState], action: Action
    ) -> Transition[ReviewState]:
        pages = _pages(turn, at.state)
        action = _tidied(action, pages.pull)
        state = at.state.model_copy()
        # Serialized messages concatenate, so this appends to the repeated field.
        state.review += Review(actions=[action]).SerializeToString()
        message = _apply(action, state, pages)
        done = turn.step >= turn.max_steps or state.pull == len(turn.task.scenario.pull_requests)

        report, classic = GradeReport(), None
        if done or turn.mode != "terminal":
            report = await _grade(turn, state, done)
            classic = action_score(_review_result(report))
            state.classic_total += classic.value
        if classic and turn.mode == "classic":
            message += f" {classic.reason}"
        if done:
            return _ending(turn, state, message, report, classic)

        pages = pages if state.pull == at.state.pull else _pages(turn, state)
        moved = (state.pull, state.part) != (at.state.pull, at.state.part)
        return Transition(
            Position(at.files, state),
            Observation(review=_observation(turn, state, message, pages)),
            f"{message} {_steps_left(turn)}" + (f"\n\n{pages.text(state.part)}" if moved else ""),
            report.score,
            classic,
        )

    async def finish(self, turn: Turn, at: Position[ReviewState]) -> Transition[ReviewState]:
        report = await _grade(turn, at.state, final=True)
        return _ending(turn, at.state, "Stopped.", report, finish_score())


def _pages(turn: Turn, state: ReviewState) -> Pages:
    return lay_out(turn.task, state.pull, turn.max_text_chars)


def _steps_left(turn: Turn) -> str:
    return f"Steps left: {turn.max_steps - turn.step}."


def _tidied(action: Action, pull: Pull) -> Action:
    """A copy with its file named as the diff names it, and long prose cut short."""
    tidy = Action()
    tidy.CopyFrom(action)
    params = getattr(tidy, str(tidy.WhichOneof("action")))
    for field, value in params.ListFields():
        if isinstance(value, str):
            kept = value[:KEPT_CHARS]
            setattr(params, field.name, pull.resolve(kept) if field.name == "file" else kept)
    return tidy


def _apply(action: Action, state: ReviewState, pages: Pages) -> str:
    """Moves `state` on, and acknowledges the action in words that owe nothing to the truth."""
    name = str(action.WhichOneof("action"))
    if name in _VERDICTS:
        state.pull, state.part = state.pull + 1, 0
        return _VERDICTS[name]
    if name in ("flag_bug", "flag_security"):
        flag = action.flag_bug if name == "flag_bug" else action.flag_security
        state.flags += 1
        if flag.file and flag.file not in pages.pull.filenames:
            return f"Flag recorded, but {flag.file[:80]!r} is not a file of this pull request."
        return f"Flag recorded at line {flag.line_number}."
    if name == "add_comment":
        comment = action.add_comment
        state.part = pages.turned(state.part, comment.file, comment.line_number)
        return "Comment recorded."
    if name == "assign_reviewer":
        role = short_names(ReviewerRole.DESCRIPTOR).get(action.assign_reviewer.reviewer_role)
        return f"The reviewer is now: {role or 'nobody'}."
    return f"Invalid action: {action.invalid.reason}"


async def _grade(turn: Turn, state: ReviewState, final: bool) -> GradeReport:
    review = Review.FromString(state.review)
    return await turn.services.grade(turn.task.repo, final=final, review=review)


def _review_result(report: GradeReport) -> GraderResult:
    return next((result for result in report.results if result.name == "review"), GraderResult())


def _observation(
    turn: Turn, state: ReviewState, message: str, pages: Pages | None
) -> ReviewObservation:
    return ReviewObservation(
        task=turn.task.id,
        step_number=turn.step,
        current_pr=pages.pull.message if pages else None,
        current_file_index=pages.file_index(state.part) if pages else 0,
        prs_remaining=len(turn.task.scenario.pull_requests) - state.pull,
        flags_raised=state.flags,
        cumulative_reward=state.classic_total if turn.mode == "classic" else None,
        elapsed_steps=turn.step,
        message=message,
    )


def _ending(
    turn: Turn, state: ReviewState, message: str, report: GradeReport, classic: Score | None
) -> Transition[ReviewState]:
    result, score = _review_result(report), report.score
    seen = _observation(turn, state, message, None)
    seen.done = True
    seen.marks.extend(result.marks)
    if turn.mode != "classic":
        seen.cumulative_reward = score.value
    return Transition(
        Position(turn.task.repo, state),
        Observation(review=seen),
        f"{message} The review is over. Score: {score.value:.2f}. {score.reason}",
        score,
        classic,
        final_score(result, turn.step, turn.max_steps),
        done=True,
        concluded=not seen.prs_remaining,
    )


KINDS = [ReviewKind()]
