"""Makes a task's recorded calls on the original and on a submission, and compares the outcomes.

The two run in separate jails, so the submission never has an answer within its reach.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from language_support.registry import language_of
from language_support.reports import Outcomes
from whetstone.grading import GradeContext, ToolError
from whetstone.tasks import Task
from whetstone.tasks.calls import ORIGINAL, RecordedCalls
from whetstone.trees import Tree

_GRADERS_THAT_CALL = frozenset({"coverage", "tests"})


@dataclass(frozen=True)
class CallsCompared:
    made: int
    broken: int = 0
    """How many differ from the original, of those that no bug of the task changes."""
    mended: float = 1
    """Calls are grouped by the bugs that change them. This share of the groups is wholly right."""


def recorded_calls(context: GradeContext) -> RecordedCalls | None:
    """Those that the task's final grade makes."""
    task = context.task
    if not task.calls or not task.calls.recordings:
        return None
    is_made = not _GRADERS_THAT_CALL.isdisjoint(task.scenario.grader_configs)
    return task.calls if is_made and "recorded_calls" in context.defences else None


def has_outside_evidence(context: GradeContext) -> bool:
    recorded = recorded_calls(context)
    return bool(recorded and recorded.conclusive)


def compare_calls(context: GradeContext, *, needed: bool) -> CallsCompared | None:
    """None before the final grade, without calls, or if the verdict is not `needed`.

    The original is run even so, which shows a broken task before any edit is blamed.
    """
    recorded = recorded_calls(context)
    if not recorded or not context.final:
        return None
    key = Outcomes, context.task.tree.digest
    expected = context.cached(key, lambda: _expected(context, recorded))
    if not needed:
        return None
    calls = {n: call for n, call in enumerate(recorded.calls) if n in expected.digests}
    files = context.files.changed(
        {path: context.task.repo.get(path) for path, _ in context.task.hidden.files()}
    )
    if files is _original(context.task):
        return CallsCompared(len(calls))
    # The original's bytecode for a file that differs would be the answer, ready to run.
    unlike = (path for path, _, _ in _original(context.task).differences(files))
    bytecode = expected.compiled_without(unlike)
    got = language_of(context.task).make_calls(context, files, bytecode)
    differing = [n for n, call in calls.items() if got.of(n, call) != expected.of(n, call)]
    if differing:
        # An outcome may hold the date. The original then disagrees with itself, before and after.
        again = language_of(context.task).make_calls(
            context, _original(context.task), bytecode, fresh=True
        )
        differing = [
            n for n in differing if again.of(n, calls[n]) in (None, expected.of(n, calls[n]))
        ]
    wrong: dict[tuple[str, ...], int] = defaultdict(int, {call.bugs: 0 for call in calls.values()})
    for number in differing:
        wrong[calls[number].bugs] += 1
    broken = wrong.pop((), 0)
    mended = list(wrong.values()).count(0) / len(wrong) if wrong else 1
    return CallsCompared(len(calls), broken, mended)


def _original(task: Task) -> Tree:
    return task.repo.overlaid(task.tree.subtree(ORIGINAL))


def _expected(context: GradeContext, recorded: RecordedCalls) -> Outcomes:
    outcomes = language_of(context.task).make_calls(context, _original(context.task), b"")
    made = {call.bugs for number, call in enumerate(recorded.calls) if number in outcomes.digests}
    lacks_a_group = any(call.bugs not in made for call in recorded.calls)
    if lacks_a_group or 2 * len(outcomes.digests) < len(recorded.calls):
        raise ToolError("the recorded calls no longer run. Run `whetstone tasks record` again")
    return outcomes
