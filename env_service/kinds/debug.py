"""Debug: correct a small program within a few attempts."""

from __future__ import annotations

from pydantic import BaseModel

from env_service.classic.debug import attempt_score, finish_score, invalid_score
from env_service.functions.reports import cases_result, describe, fenced, visible_results
from env_service.functions.submitted import MAX_CODE_CHARS, TOO_LONG, as_text, extract_code
from env_service.kinds.base import Kind, Position, Transition, Turn
from whetstone.tasks import PROGRAM
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import Observation
from whetstone.v1.functions_pb2 import CaseResult, DebugObservation
from whetstone.v1.grader_pb2 import GradeReport
from whetstone.v1.score_pb2 import Score

MAX_EXPLANATION_CHARS = 20_000

SYSTEM_PROMPT = """\
You are correcting a small Python program. Send the whole corrected program with submit_fix, and
put the root cause in `explanation`. You may import from the standard library.

Each attempt is run on the visible cases, and you are shown the results. The episode ends as soon as
they all pass, or when your attempts run out. Your last program is then judged on hidden cases that
cover everything its docstring promises, so mend every fault before you submit, and keep what
already works. Return plain data: None, bool, int, float, str, and lists, tuples and dicts of those.
"""


class DebugState(BaseModel):
    score: float = 0
    """What the visible cases supported after the last step."""


class Debug(Kind[DebugState]):
    name = "debug"
    system_prompt = SYSTEM_PROMPT
    state_type = DebugState

    async def start(self, turn: Turn) -> Transition[DebugState]:
        seen = _observation(turn)
        text = (
            f"{seen.instructions}\n\n{fenced(seen.buggy_code)}\n\n"
            f"Visible cases:\n{seen.test_cases_description}\n\nAttempts left: {turn.max_steps}."
        )
        return Transition(Position(turn.task.repo, DebugState()), Observation(debug=seen), text)

    async def step(
        self, turn: Turn, at: Position[DebugState], action: Action
    ) -> Transition[DebugState]:
        last, fix = turn.step >= turn.max_steps, action.submit_fix
        if action.HasField("invalid") or len(fix.fixed_code) > MAX_CODE_CHARS:
            reason = action.invalid.reason if action.HasField("invalid") else TOO_LONG
            report = await turn.services.grade(at.files, final=last)
            refusal = f"Invalid action: {reason}"
            return _after(turn, at, at.files, report, invalid_score(), last, refusal)

        scenario = turn.task.scenario
        code = extract_code(fix.fixed_code, scenario.function or scenario.cases[0].function)
        files = at.files.changed({PROGRAM: code.encode()})
        explanation = fix.explanation[:MAX_EXPLANATION_CHARS]
        report = await turn.services.grade(files, final=last, explanation=explanation)
        solved = all(result.passed for result in visible_results(scenario, report))
        if solved and not last:
            report = await turn.services.grade(files, final=True, explanation=explanation)
        return _after(turn, at, files, report, attempt_score(cases_result(report)), solved or last)

    async def finish(self, turn: Turn, at: Position[DebugState]) -> Transition[DebugState]:
        report = await turn.services.grade(at.files, final=True)
        return _after(turn, at, at.files, report, finish_score(), done=True)


def _observation(turn: Turn) -> DebugObservation:
    scenario = turn.task.scenario
    return DebugObservation(
        task_id=scenario.slug,
        difficulty=scenario.difficulty,
        buggy_code=as_text(turn.task.repo.read(PROGRAM) or b""),
        instructions=scenario.description,
        test_cases_description="\n".join(
            f"{number}. {case.call_text(scenario.function)} -> {case.expected_text}"
            for number, case in enumerate(scenario.cases, 1)
        ),
        total_tests=len(scenario.cases),
    )


def _after(
    turn: Turn,
    before: Position[DebugState],
    files: Tree,
    report: GradeReport,
    classic: Score,
    done: bool,
    refusal: str = "",
) -> Transition[DebugState]:
    results, score = visible_results(turn.task.scenario, report), report.score
    seen = _observation(turn)
    seen.done = done
    seen.passed_tests = sum(result.passed for result in results)
    seen.feedback = refusal or _feedback(results)
    seen.reward = {
        "classic": classic.value,
        "progress": score.value - before.state.score,
        "terminal": score.value if done else 0.0,
    }[turn.mode]
    ending = f"Attempts left: {turn.max_steps - turn.step}."
    if done:
        ending = f"The episode is over. Score: {score.value:.2f}. {score.reason}"
    text = f"{seen.passed_tests} of {seen.total_tests} visible cases pass. {ending}"
    return Transition(
        Position(files, DebugState(score=score.value)),
        Observation(debug=seen),
        f"{text}\n\n{seen.feedback}",
        score,
        classic,
        done=done,
        concluded=done and seen.passed_tests == seen.total_tests,
    )


def _feedback(results: list[CaseResult]) -> str:
    return "\n\n".join(
        f"Case {number}: {'passed' if result.passed else 'FAILED'}\n{describe(result)}"
        for number, result in enumerate(results, 1)
    )


KINDS = [Debug()]
