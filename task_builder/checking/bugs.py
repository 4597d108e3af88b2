"""Shows that the tests notice each planted bug, by planting it alone in the solution."""

from __future__ import annotations

from task_builder.policies import actions_to_reach, play
from whetstone import AsyncClient, Result
from whetstone.tasks import Bug, Task
from whetstone.v1.functions_pb2 import BughuntObservation, DebugObservation


async def bug_problems(client: AsyncClient, task: Task, bug: Bug) -> list[str]:
    if task.solution is None:
        return [f"bug {bug.id} cannot be checked without solution/"]
    solved = task.repo.overlaid(task.solution)
    source = solved.read(bug.path) or b""
    fixed, faulty = texts_of(bug, source)
    if (count := source.count(fixed)) != 1:
        return [f"bug {bug.id}: `fixed` must occur once in solution/{bug.path}, not {count} times"]
    if faulty not in (task.repo.read(bug.path) or b""):
        return [f"bug {bug.id}: `faulty` does not occur in repo/{bug.path}"]

    episode = await client.reset(task.id)
    planted = solved.changed({bug.path: source.replace(fixed, faulty)})
    visible_failures = _visible_failures(await play(episode, actions_to_reach(task, planted)))
    final = await episode.finish()
    problems = []
    if not visible_failures:
        problems.append(f"bug {bug.id} alone fails no visible test")
    if not _hidden_test_failed(task, final, visible_failures):
        problems.append(f"bug {bug.id} alone fails no hidden test")
    return problems


def texts_of(bug: Bug, source: bytes) -> tuple[bytes, bytes]:
    """The bug's fixed and faulty text, with the line ends of its file."""
    ending = b"\r\n" if b"\r\n" in source else b"\n"
    return bug.fixed.encode().replace(b"\n", ending), bug.faulty.encode().replace(b"\n", ending)


def _visible_failures(result: Result) -> int:
    """How many visible cases fail. A workspace's score tells only whether any test does."""
    seen = result.observation
    if isinstance(seen, DebugObservation):
        return seen.total_tests - seen.passed_tests
    if isinstance(seen, BughuntObservation):
        return seen.tests_total - seen.tests_passed
    return int(result.score < 1)


def _hidden_test_failed(task: Task, final: Result, visible_failures: int) -> bool:
    if task.scenario.kind not in ("debug", "bughunt"):
        return bool(task.hidden.entries) and final.score < 1
    # Where no hidden case fails at first, the score falls back on the visible ones.
    parts = final.breakdown.components
    unfixed = "hidden_cases" in final.breakdown.defences and parts["cases.fixed"] < 1
    return unfixed or parts["cases.broken"] > visible_failures
