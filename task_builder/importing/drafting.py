"""Turns a row into a debug task, choosing which of its cases the agent sees."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from task_builder.checking.cases import failing_cases, name_failures
from task_builder.importing.rows import Row
from whetstone import AsyncClient
from whetstone.errors import BrokenTaskError
from whetstone.tasks import PROGRAM, Case, Task, task_documents
from whetstone.trees import Tree

_VISIBLE_CASES = 3
_ATTEMPTS = 5
_RETURNED_AN_ITERATOR = "Got: returned an iterator of type"


async def draft_task(client: AsyncClient, task_id: str, row: Row) -> Task:
    """Raises BrokenTaskError unless the fix passes and the bug fails shown and hidden cases."""
    cases = _distinct(row, await _passed_by_fix(client, row, "case", row.cases))
    given_hidden = _distinct(
        row, await _passed_by_fix(client, row, "hidden case", row.hidden_cases)
    )
    if given_hidden:
        visible, hidden = cases, given_hidden
        for name, group in (("cases", visible), ("hidden_cases", hidden)):
            if not await _failing(client, row, group):
                raise BrokenTaskError(f"`buggy` fails none of `{name}`")
    else:
        visible, hidden = _divide(row, cases, await _failing(client, row, cases))
    return _task(task_id, row, visible, hidden)


async def _passed_by_fix(
    client: AsyncClient, row: Row, sort: str, given: Sequence[Case]
) -> list[Case]:
    """The cases with the row's tolerance, and marked where the fix returns an iterator."""
    cases = [
        _with(case, tolerance=row.tolerance) if row.tolerance and not case.raises else case
        for case in given
    ]
    failures = await failing_cases(client, row.fix.encode(), row.called, cases)
    if lazy := {index for index, how in failures.items() if _RETURNED_AN_ITERATOR in how}:
        cases = [_with(case, iterator=True) if i in lazy else case for i, case in enumerate(cases)]
        failures = await failing_cases(client, row.fix.encode(), row.called, cases)
    if failures:
        named = {f"{sort} {index + 1}": how for index, how in failures.items()}
        raise BrokenTaskError(f"`fix` fails {name_failures(named)}")
    return cases


def _with(case: Case, **defaults: object) -> Case:
    unset = {key: value for key, value in defaults.items() if key not in case.model_fields_set}
    return case.model_copy(update=unset)


def _distinct(row: Row, cases: Sequence[Case]) -> list[Case]:
    return list({repr((c.call_text(row.called), c.expected_text)): c for c in cases}.values())


def _divide(row: Row, cases: list[Case], failing: set[int]) -> tuple[list[Case], list[Case]]:
    # An example in a docstring cannot be hidden.
    shown = " ".join(f"{row.description} {row.buggy}".split())
    calls = [" ".join(case.call_text(row.called).split()) for case in cases]
    visible = {index for index, call in enumerate(calls) if call in shown}
    if failing and not visible & failing:
        visible.add(min(failing))
    if not failing - visible:
        raise BrokenTaskError(
            f"`buggy` fails {len(failing)} of the cases. It must fail one that is shown, and"
            " another that is not quoted in the task"
        )
    passing = [index for index in range(len(cases)) if index not in failing | visible]
    visible.update(passing[: max(_VISIBLE_CASES - len(visible), 0)])
    return (
        [case for index, case in enumerate(cases) if index in visible],
        [case for index, case in enumerate(cases) if index not in visible],
    )


async def _failing(client: AsyncClient, row: Row, cases: list[Case]) -> set[int]:
    return set(await failing_cases(client, row.buggy.encode(), row.called, cases))


def _task(task_id: str, row: Row, visible: list[Case], hidden: list[Case]) -> Task:
    scenario = {
        "slug": task_id,
        "kind": "debug",
        "name": row.name or row.called,
        "description": row.description or f"`{row.called}` has a bug. Correct it.",
        "difficulty": row.difficulty,
        "split": row.split,
        "max_steps": _ATTEMPTS,
        "function": row.called,
        "cases": _plain(visible),
    }
    programs = {f"repo/{PROGRAM}": row.buggy.encode(), f"solution/{PROGRAM}": row.fix.encode()}
    documents = task_documents(scenario, {"cases": _plain(hidden)})
    return Task.from_tree(Tree.from_files(documents | programs))


def _plain(cases: list[Case]) -> list[dict[str, Any]]:
    return [case.model_dump(mode="json", exclude_unset=True) for case in cases]
