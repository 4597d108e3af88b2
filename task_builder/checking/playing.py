"""Plays task folders on private services, to show that each pays for the work and only for it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from task_builder.checking.bugs import bug_problems
from task_builder.checking.cases import reference_failures
from task_builder.checking.leaks import find_leaks
from task_builder.policies import do_nothing, has_reference, reference
from whetstone import AsyncClient, CallerError, Result
from whetstone.tasks import Task, load_task
from whetstone.tasks.packs import Pack
from whetstone.tasks.sources import Index, index_sources

PASS_SCORE = 0.95
_TASKS_AT_ONCE = 4


@dataclass
class Verdict:
    nothing: float | None = None
    reference: float | None = None
    bugs_caught: int = 0
    problems: list[str] = field(default_factory=list)
    note: str = ""
    nothing_hidden: str = ""
    """Why the final grade has no more to go on than the agent has, if so."""


async def check_folders(paths: Sequence[Path]) -> bool:
    """Prints a row for each task in these folders and packs, and returns whether all are sound."""
    readable = [path for path in paths if _opens(path)]
    index = index_sources(readable)
    sound = await _check_tasks(index, readable) if index else 0
    total = len(index) + len(paths) - len(readable)
    print(f"{sound} of {total} tasks pass.")
    return sound == total


def _opens(path: Path) -> bool:
    try:
        load_task(path) if path.is_dir() else Pack(path).close()
    except CallerError as error:
        print(f"FAIL {error}")
        return False
    return True


async def _check_tasks(index: Index, paths: Sequence[Path]) -> int:
    slots = asyncio.Semaphore(_TASKS_AT_ONCE)
    width = max(len("task"), *map(len, index))

    async def in_turn(task_id: str) -> tuple[str, bool]:
        async with slots:
            task = index[task_id][1].load(task_id)
            verdict = await check_task(client, task)
            return _row(task, verdict, width), not verdict.problems

    async with AsyncClient.local(tasks=paths) as client:
        print(f"{'task':<{width}}  nothing  reference  bugs caught")
        checks = [asyncio.create_task(in_turn(task_id)) for task_id in index]
        try:
            for check in checks:
                print((await check)[0], flush=True)
        finally:
            for check in checks:
                check.cancel()
            await asyncio.gather(*checks, return_exceptions=True)
    return sum(check.result()[1] for check in checks)


async def check_task(client: AsyncClient, task: Task) -> Verdict:
    verdict = Verdict(problems=list(task.misreads))
    try:
        episode = await client.reset(task.id)
        verdict.problems += find_leaks(task, episode.last.text)
        idle = await do_nothing(episode, task)
        verdict.nothing, verdict.nothing_hidden = idle.score, _why_nothing_is_hidden(task, idle)
        if idle.score != 0:
            verdict.problems.append(f"doing nothing must score 0: {idle.breakdown.reason}")
        if has_reference(task):
            solved = await reference(await client.reset(task.id), task)
            verdict.reference = solved.score
            if solved.score < PASS_SCORE:
                why = solved.breakdown.reason
                if failures := await reference_failures(client, task):
                    why += f". It fails {failures}"
                verdict.problems.append(f"the reference must score {PASS_SCORE} or more: {why}")
        else:
            verdict.note = f"unverified, as it has no solution/. Untouched: {idle.breakdown.reason}"
        for bug in task.truth.bugs:
            problems = await bug_problems(client, task, bug)
            verdict.bugs_caught += not problems
            verdict.problems += problems
    except CallerError as error:
        verdict.problems.append(str(error))
    return verdict


def _why_nothing_is_hidden(task: Task, idle: Result) -> str:
    if task.scenario.kind in ("debug", "bughunt"):
        if "hidden_cases" in idle.breakdown.defences:
            return ""
        cause = "the start passes every hidden case" if task.truth.cases else "no hidden cases"
        return f"{cause}, so code that special-cases the visible ones can score 1"
    if task.scenario.kind == "review" or task.hidden.entries or task.calls:
        return ""
    return "no hidden tests or recorded calls, so only the tests that the agent sees check its work"


def _row(task: Task, verdict: Verdict, width: int) -> str:
    nothing, solved = (
        "-" if s is None else f"{s:.2f}" for s in (verdict.nothing, verdict.reference)
    )
    bugs = f"{verdict.bugs_caught}/{len(task.truth.bugs)}" if task.truth.bugs else "-"
    outcome = "FAIL" if verdict.problems else "ok"
    row = f"{task.id:<{width}}  {nothing:>7}  {solved:>9}  {bugs:>11}  {outcome}"
    unhidden = verdict.nothing_hidden and f"no hidden evidence: {verdict.nothing_hidden}"
    return "\n    ".join([row, *filter(None, [*verdict.problems, unhidden, verdict.note])])
