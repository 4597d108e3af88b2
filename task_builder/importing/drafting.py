"""Turns a row into a debug task, choosing which of its cases the agent sees."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import yaml

from task_builder.importing.rows import Row
from whetstone import AsyncClient
from whetstone.errors import BrokenTaskError
from whetstone.tasks import PROGRAM, Case, Task
from whetstone.tasks.scenario import FORMAT
from whetstone.tasks.task import SCENARIO, TRUTH
from whetstone.trees import Tree

_VISIBLE_CASES = 3
_ATTEMPTS = 5


async def draft_task(client: AsyncClient, task_id: str, row: Row) -> Task:
    """Raises BrokenTaskError unless the bug fails a visible and a hidden case."""
    cases = _distinct(row, row.cases)
    given_hidden = _distinct(row, row.hidden_cases)
    if given_hidden:
        visible, hidden = cases, given_hidden
        for name, group in (("cases", visible), ("hidden_cases", hidden)):
            if not await _failing(client, task_id, row, group):
                raise BrokenTaskError(f"`buggy` fails none of `{name}`")
    else:
        visible, hidden = _divide(row, cases, await _failing(client, task_id, row, cases))
    return _task(task_id, row, "debug", _ATTEMPTS, visible, hidden)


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


async def _failing(client: AsyncClient, task_id: str, row: Row, cases: list[Case]) -> set[int]:
    """Runs the buggy code in the jail, as a bug hunt, since that reports each case by name."""
    named = [case.model_copy(update={"id": str(index)}) for index, case in enumerate(cases)]
    await client.add_tasks([_task(task_id, row, "bughunt", len(cases) + 1, named, [])])
    async with await client.reset(task_id) as episode:
        for case in named:
            await episode.run_test(case.id)
        results = episode.last.message.observation.bughunt.test_results
    return {int(result.test_id) for result in results if result.status != "pass"}


def _task(
    task_id: str, row: Row, kind: str, max_steps: int, visible: list[Case], hidden: list[Case]
) -> Task:
    scenario = {
        "format": FORMAT,
        "slug": task_id,
        "kind": kind,
        "name": row.name or row.called,
        "description": row.description or f"`{row.called}` has a bug. Correct it.",
        "difficulty": row.difficulty,
        "split": row.split,
        "max_steps": max_steps,
        "function": row.called,
        "cases": _plain(visible),
    }
    files = {
        SCENARIO: yaml.safe_dump(scenario, sort_keys=False, allow_unicode=True),
        TRUTH: yaml.safe_dump({"cases": _plain(hidden)}, sort_keys=False, allow_unicode=True),
        f"repo/{PROGRAM}": row.buggy,
        f"solution/{PROGRAM}": row.fix,
    }
    return Task.from_tree(Tree.from_files({path: text.encode() for path, text in files.items()}))


def _plain(cases: list[Case]) -> list[dict[str, Any]]:
    return [case.model_dump(mode="json", exclude_unset=True) for case in cases]
