"""Bughunt: find the faults in a module by inspecting, testing and replacing its functions."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import BaseModel

from env_service.classic.bughunt import operation_score
from env_service.functions.outline import outline_of
from env_service.functions.replacing import replace_function
from env_service.functions.reports import describe, fenced, visible_results
from env_service.kinds.base import Kind, Position, Transition, Turn
from whetstone.tasks import PROGRAM, Case
from whetstone.v1.actions_pb2 import Action, ProposeFix
from whetstone.v1.episode_pb2 import Observation
from whetstone.v1.functions_pb2 import BughuntObservation, CaseResult, TestResult
from whetstone.v1.grader_pb2 import GradeReport

SYSTEM_PROMPT = """\
You are hunting bugs in a Python module, with a limited number of operations. inspect_function shows
a function, run_test runs one test and gives a hint if it fails, propose_fix replaces one function
(imports and helpers may come with it), and submit ends the hunt.

A fix stays in place whether or not it helps. One bug can mask another, so a right fix may change no
test until the other is mended too. The module is finally judged on hidden tests that cover all that
its docstrings promise, and breaking what worked costs dearly.
"""


class BughuntState(BaseModel):
    inspected: tuple[str, ...] = ()
    tests_run: tuple[str, ...] = ()
    replaced: dict[str, str] = {}
    """The present source of each function that a fix has replaced."""
    log: tuple[str, ...] = ()


@dataclass(frozen=True)
class Operation:
    """What an action did, before the tests have their say."""

    name: str
    position: Position[BughuntState]
    subject: str = ""
    """The function or test concerned, or why the action is invalid."""


class Bughunt(Kind[BughuntState]):
    name = "bughunt"
    system_prompt = SYSTEM_PROMPT
    state_type = BughuntState

    async def start(self, turn: Turn) -> Transition[BughuntState]:
        at = Position(turn.task.repo, BughuntState())
        seen = _observation(turn, at.state, await turn.services.grade(at.files, final=False))
        seen.message = "Inspect the functions and run the tests to find what is wrong."
        tests = (f"{name}: {case.description}" for name, case in _tests(turn).items())
        parts = [
            seen.task_description,
            seen.task_context,
            f"Functions: {', '.join(seen.available_functions)}",
            "\n".join(["Tests:", *(line.removesuffix(": ") for line in tests)]),
            _standing(seen),
        ]
        return Transition(at, Observation(bughunt=seen), "\n\n".join(filter(None, parts)))

    async def step(
        self, turn: Turn, at: Position[BughuntState], action: Action
    ) -> Transition[BughuntState]:
        name = action.WhichOneof("action")
        if name == "inspect_function":
            operation = _inspect(turn, at, action.inspect_function.function_name.strip())
        elif name == "run_test":
            operation = _run_test(turn, at, action.run_test.test_id.strip())
        elif name == "propose_fix":
            operation = await _fix(turn, at, action.propose_fix)
        elif name == "submit":
            operation = Operation("submit", at)
        else:
            operation = Operation("invalid", at, action.invalid.reason)
        return await _after(turn, at, operation, name == "submit" or turn.step >= turn.max_steps)

    async def finish(self, turn: Turn, at: Position[BughuntState]) -> Transition[BughuntState]:
        return await _after(turn, at, Operation("submit", at), done=True)


def _tests(turn: Turn) -> dict[str, Case]:
    return {case.id or f"#{n}": case for n, case in enumerate(turn.task.scenario.cases, 1)}


def _unknown(
    at: Position[BughuntState], sort: str, name: str, known: dict[str, str] | dict[str, Case]
) -> Operation:
    reason = f"There is no {sort} {name[:80]!r}. Choose from: {', '.join(known)}."
    return Operation("invalid", at, reason)


def _inspect(turn: Turn, at: Position[BughuntState], name: str) -> Operation:
    functions = outline_of(turn.task).functions
    if name not in functions:
        return _unknown(at, "function", name, functions)
    state = at.state.model_copy(update={"inspected": _with(at.state.inspected, name)})
    return Operation("inspect_function", Position(at.files, state), name)


def _run_test(turn: Turn, at: Position[BughuntState], asked: str) -> Operation:
    tests = _tests(turn)
    name = asked if asked in tests else {name.lower(): name for name in tests}.get(asked.lower())
    if name is None:
        return _unknown(at, "test", asked, tests)
    state = at.state.model_copy(update={"tests_run": _with(at.state.tests_run, name)})
    return Operation("run_test", Position(at.files, state), name)


async def _fix(turn: Turn, at: Position[BughuntState], fix: ProposeFix) -> Operation:
    functions, name = outline_of(turn.task).functions, fix.function_name.strip()
    if name not in functions:
        return _unknown(at, "function", name, functions)
    program = at.files.read(PROGRAM) or b""
    new = await replace_function(turn.services, program, name, fix.new_code, functions)
    if new.refusal:
        return Operation("invalid", at, f"{new.refusal} Nothing was changed.")
    state = at.state.model_copy(update={"replaced": {**at.state.replaced, name: new.source}})
    files = at.files.changed({PROGRAM: new.program.encode()})
    return Operation("propose_fix", Position(files, state), name)


def _with(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return names if name in names else (*names, name)


async def _after(
    turn: Turn, before: Position[BughuntState], operation: Operation, done: bool
) -> Transition[BughuntState]:
    name, subject, at = operation.name, operation.subject, operation.position
    entry = name if name in ("invalid", "submit") else f"{name} {subject}"
    state = at.state.model_copy(update={"log": (*at.state.log, entry)})
    report = await turn.services.grade(at.files, final=done)
    seen = _observation(turn, state, report)
    detail, tests_gained = "", 0
    if name == "inspect_function":
        seen.message, detail = f"Inspected {subject}.", fenced(seen.inspected_functions[subject])
    elif name == "run_test":
        test = next(test for test in seen.test_results if test.test_id == subject)
        seen.message, detail = f"Test {subject}: {test.status}.", test.output
    elif name == "propose_fix":
        earlier = await turn.services.grade(before.files, final=False)
        passed = sum(result.passed for result in visible_results(turn.task.scenario, earlier))
        tests_gained = seen.tests_passed - passed
        seen.message = (
            f"Replaced {subject}. Tests passing: {passed} before, {seen.tests_passed} now."
        )
    elif name == "invalid":
        seen.message = f"Invalid action: {subject}"
    else:
        seen.message = "Submitted."
    ending = _standing(seen)
    if done:
        ending = (
            f"{seen.tests_passed} of {seen.tests_total} tests pass. The episode is over."
            f" Score: {report.score.value:.2f}. {report.score.reason}"
        )
    return Transition(
        Position(at.files, state),
        Observation(bughunt=seen),
        "\n".join(filter(None, [seen.message, detail, ending])),
        report.score,
        operation_score(name, seen, tests_gained, done=done),
        done=done,
        concluded=name == "submit",
    )


def _observation(turn: Turn, state: BughuntState, report: GradeReport) -> BughuntObservation:
    scenario, outline, tests = turn.task.scenario, outline_of(turn.task), _tests(turn)
    results = dict(zip(tests, visible_results(scenario, report), strict=True))
    sources = outline.functions | state.replaced
    passed = sum(result.passed for result in results.values())
    rest = outline.rest and f"Outside its functions, the module starts as:\n{fenced(outline.rest)}"
    return BughuntObservation(
        task_id=scenario.slug,
        task_description=scenario.description,
        task_context="\n\n".join(filter(None, [scenario.context, rest])),
        available_functions=list(sources),
        available_tests=list(tests),
        inspected_functions={name: sources[name] for name in state.inspected},
        test_results=[_test_result(name, tests[name], results[name]) for name in state.tests_run],
        operations_log=state.log,
        operations_remaining=turn.max_steps - turn.step,
        current_score=passed / len(tests),
        tests_passed=passed,
        tests_total=len(tests),
    )


def _test_result(name: str, case: Case, result: CaseResult) -> TestResult:
    hint = f"\nHint: {case.hint}" if case.hint and not result.passed else ""
    return TestResult(
        test_id=name,
        description=case.description,
        status="pass" if result.passed else "error" if result.errored else "fail",
        output=describe(result) + hint,
    )


def _standing(seen: BughuntObservation) -> str:
    return (
        f"{seen.tests_passed} of {seen.tests_total} tests pass."
        f" Operations left: {seen.operations_remaining}."
    )


KINDS = [Bughunt()]
