"""Tells which cases a program fails, and how. An episode never says that of hidden ones."""

from __future__ import annotations

from collections.abc import Sequence

from whetstone import AsyncClient, limits
from whetstone.tasks import PROGRAM, Case, Task, task_documents
from whetstone.trees import Tree

_CASES_NAMED = 3
_SHOWN_CHARS = 200


async def failing_cases(
    client: AsyncClient, program: bytes, function: str, cases: Sequence[Case]
) -> dict[int, str]:
    """By each failing case's index: its call, what it expects, and what it got.

    The program runs in the jail as a bug hunt, since that reports each case by name.
    """
    failures: dict[int, str] = {}
    named = [
        case.model_dump(mode="json", exclude_unset=True) | {"id": str(index), "hint": ""}
        for index, case in enumerate(cases)
    ]
    for start in range(0, len(named), limits.MAX_STEPS - 1):
        batch = named[start : start + limits.MAX_STEPS - 1]
        scenario = {"kind": "bughunt", "function": function, "max_steps": len(batch) + 1}
        probe = _probe(scenario | {"description": "A trial.", "cases": batch}, program)
        await client.add_tasks([probe])
        async with await client.reset(probe.id) as episode:
            for case in batch:
                await episode.run_test(case["id"])
            results = episode.last.message.observation.bughunt.test_results
        failures |= {int(r.test_id): _one_line(r.output) for r in results if r.status != "pass"}
    return failures


def name_failures(failures: dict[str, str]) -> str:
    """The first few, by the names that their reader knows them by."""
    named = [f"{name} ({how})" for name, how in failures.items()][:_CASES_NAMED]
    rest = len(failures) - len(named)
    return ", ".join(named) + (f", and {rest} more" if rest else "")


async def reference_failures(client: AsyncClient, task: Task) -> str:
    program = task.solution and task.solution.read(PROGRAM)
    failures: dict[str, str] = {}
    for sort, cases in (("case", task.scenario.cases), ("hidden case", task.truth.cases)):
        found = (
            await failing_cases(client, program, task.scenario.function, cases) if program else {}
        )
        failures |= {f"{sort} {cases[i].id or i + 1}": how for i, how in found.items()}
    return name_failures(failures)


def _probe(scenario: dict[str, object], program: bytes) -> Task:
    files = Tree.from_files({f"repo/{PROGRAM}": program})
    mark = files.changed(task_documents(scenario)).digest.hex()[:20]
    return Task.from_tree(files.changed(task_documents({"slug": f"trial/{mark}"} | scenario)))


def _one_line(report: str) -> str:
    lines = report.partition("\nPrinted:\n")[0].split("\n")[:3]
    return "; ".join(line[:_SHOWN_CHARS] + "..." * (len(line) > _SHOWN_CHARS) for line in lines)
