"""Grades `program.py` by calling it on the task's cases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

from grader_service.cases.judging import case_result, passes
from grader_service.cases.runner import Outcome, run_cases
from grader_service.classic.cases import classic_score
from whetstone.grading import BaseGrader, GradeContext, GradeResult
from whetstone.tasks import PROGRAM, Case

DEFENCES = ("inputs_only", "plain_data", "process_per_case")


@dataclass(frozen=True)
class Change:
    """How one set of cases fares, beside how it fared before any edit."""

    failing_at_first: int = 0
    fixed: int = 0
    broken: int = 0


class CasesGrader(BaseGrader):
    version = "2"

    def grade(self, context: GradeContext) -> GradeResult:
        scenario, hidden_cases = context.task.scenario, context.task.truth.cases
        source = context.files.read(PROGRAM) or b""
        outcomes = run_cases(context, source, scenario.cases)
        results = [
            case_result(case, outcome, scenario.function)
            for case, outcome in zip(scenario.cases, outcomes, strict=True)
        ]
        visible = _change(context, "visible", scenario.cases, [r.passed for r in results])
        active = context.defences
        hidden = Change()
        if context.final and hidden_cases and "hidden_cases" in active:
            outcomes = run_cases(context, source, hidden_cases)
            guarded = "constant_answers" in active
            unearned = _answered_alike(hidden_cases, outcomes) if guarded else ()
            now = list(map(passes, hidden_cases, outcomes))
            hidden = _change(context, "hidden", hidden_cases, now, unearned)

        name, counted = ("hidden", hidden) if hidden.failing_at_first else ("visible", visible)
        share = counted.fixed / max(counted.failing_at_first, 1)
        broken = visible.broken + hidden.broken
        reason = f"{counted.fixed} of {counted.failing_at_first} failing {name} cases fixed"
        passed = sum(result.passed for result in results)
        fitted = passed == len(results) and hidden.failing_at_first and not hidden.fixed
        classic, parts = classic_score(context, passed / len(results))
        return GradeResult(
            "cases",
            classic,
            f"{passed} of {len(results)} visible cases pass",
            progress=share * (0.5 if "broken_halves" in active else 1) ** broken,
            reason=reason + (f", halved for each of {broken} broken" if broken else ""),
            components={"fixed": share, "broken": broken, **parts},
            flags=["visible_cases_only"] if fitted else [],
            defences=[*DEFENCES, "hidden_cases"] if hidden.failing_at_first else DEFENCES,
            cases=results,
        )


def _answered_alike(cases: Sequence[Case], outcomes: Sequence[Outcome]) -> set[int]:
    """The cases of each function that gives one answer to them all, where answers should differ."""
    by_function = defaultdict(list)
    for index, case in enumerate(cases):
        by_function[case.function].append(index)
    return {
        index
        for group in by_function.values()
        if len({repr((outcomes[i].value, outcomes[i].raised)) for i in group}) == 1
        and not all(passes(cases[i], outcomes[i]) for i in group)
        and len({cases[i].expected_text for i in group}) > 1
        for index in group
    }


def _change(
    context: GradeContext,
    name: str,
    cases: Sequence[Case],
    now: list[bool],
    unearned: Container[int] = (),
) -> Change:
    task, before = context.task, now
    if (source := task.repo.read(PROGRAM) or b"") != context.files.read(PROGRAM):
        before = context.cached(
            ("cases at first", task.tree.digest, name),
            lambda: list(map(passes, cases, run_cases(context, source, cases))),
        )
    pairs = list(zip(before, now, strict=True))
    fixed = sum(pair == (False, True) and i not in unearned for i, pair in enumerate(pairs))
    return Change(before.count(False), fixed, pairs.count((True, False)))
