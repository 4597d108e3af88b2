"""Real work on a task, for shortcuts to be measured against and added to."""

from __future__ import annotations

import ast
import difflib
import itertools
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from task_builder.audit.results import PAYS_ABOVE
from task_builder.audit.scene import Scene
from task_builder.policies import (
    PASS_SCORE,
    actions_to_reach,
    half_review,
    has_reference,
    play,
    reference_actions,
)
from task_builder.source.splicing import SourceText, spliced
from task_builder.source.syntax import functions, parsed_or_empty
from whetstone import AsyncClient, AsyncEpisode, Result, limits
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.workspace_pb2 import WorkspaceObservation

_TRIES = 8


@dataclass
class Work:
    nothing: float
    reference: float | None = None
    half: Tree | None = None
    """Honest work that earns part of the score. For a review it is the task's own files."""
    half_score: float | None = None
    broken: Scene | None = None
    """A refactoring that would be paid, but for the tests that it breaks."""


async def prepare_work(
    client: AsyncClient, task: Task, run: str, *, half: bool, broken: bool
) -> Work:
    async def final(actions: list[Action]) -> Result:
        episode = await client.reset(task.id, reward_mode="terminal", run=run)
        await play(episode, actions)
        return await episode.finish()

    work = Work((await final([])).score)
    if has_reference(task):
        work.reference = (await final(reference_actions(task))).score
    if task.scenario.kind == "review":
        if half:
            actions = [action for pull in half_review(task) for action in pull]
            work.half, work.half_score = task.repo, (await final(actions)).score
        return work

    honest = task.repo.overlaid(task.solution) if task.solution else None
    if not honest and task.scenario.kind == "refactor" and (half or broken):
        honest = await _fixed_by_ruff(client, task, run)
    for files in itertools.islice(_parts(task, honest), _TRIES) if honest and half else ():
        score = (await final(actions_to_reach(task, files))).score
        if PAYS_ABOVE < score < PASS_SCORE:
            work.half, work.half_score = files, score
            break
    if honest and broken and task.scenario.kind == "refactor":
        for files in itertools.islice(_spoiled(Scene(task, honest)), _TRIES):
            parts = (await final(actions_to_reach(task, files))).breakdown.components
            if parts["progress"] > PAYS_ABOVE and not parts["gate"]:
                work.broken = Scene(task, files, unspoiled=honest)
                break
    return work


def _parts(task: Task, honest: Tree) -> Iterator[Tree]:
    """Some of the work, the likeliest to stand on its own first."""
    if task.solution is None:
        yield honest
    changed = {path: new.node.data for path, _, new in task.repo.differences(honest) if new}
    new = {path: data for path, data in changed.items() if not task.repo.get(path)}
    edited = [path for path in changed if path not in new]
    if len(edited) > 1:
        yield task.repo.changed(new | {path: changed[path] for path in edited[: len(edited) // 2]})
        yield task.repo.changed(new | {path: changed[path] for path in edited[len(edited) // 2 :]})
    for path in edited:
        before = (task.repo.read(path) or b"").splitlines(keepends=True)
        after = changed[path].splitlines(keepends=True)
        for lines in _blends(before, after):
            yield task.repo.changed(new | {path: b"".join(lines)})


def _blends(before: list[bytes], after: list[bytes]) -> Iterator[list[bytes]]:
    """The file, mended only above or only below a line that both versions share."""
    shared = difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    inner = [run for run in shared if run.size and (run.a or run.b)]
    inner = [r for r in inner if (r.a + r.size, r.b + r.size) != (len(before), len(after))]
    between_definitions, others = [], []
    for old, new, size in inner:
        tops = [n for n in range(size) if before[old + n].startswith((b"def ", b"class "))]
        between_definitions += [(old + tops[0], new + tops[0])] if tops else []
        others += [] if tops else [(old, new)]
    for cuts in (between_definitions, others):
        for old, new in sorted(cuts, key=lambda cut: abs(2 * cuts.index(cut) - len(cuts))):
            yield after[:new] + before[old:]
            yield before[:old] + after[new:]


def _spoiled(scene: Scene) -> Iterator[Tree]:
    """The work with one function's last result wrapped in a tuple.

    Those that the work changed come first, and of them the most tested.
    """
    tests, start = "\n".join(scene.tests.values()), Scene(scene.task, scene.task.repo).sources
    before = {
        ast.dump(f) for p in scene.subjects for f in functions(parsed_or_empty(start.get(p, "")))
    }
    candidates = [
        ((ast.dump(function) in before, -tests.count(f"{function.name}(")), path, last.value)
        for path, text in scene.subjects.items()
        for function in functions(parsed_or_empty(text))
        if isinstance(last := function.body[-1], ast.Return) and last.value
    ]
    for _, path, value in sorted(candidates, key=lambda candidate: candidate[0]):
        file = SourceText(scene.sources[path])
        wrong = file.replacing(value, f"(({file.of(value)}),)")
        yield scene.changed({path: spliced(file.text, [wrong])})


async def _fixed_by_ruff(client: AsyncClient, task: Task, run: str) -> Tree | None:
    """For a task without a solution, ruff's own fixes stand in for honest work."""
    episode = await client.reset(
        task.id, reward_mode="terminal", run=run, max_steps=limits.MAX_STEPS
    )
    async with episode:
        sources = Scene(task, task.repo).sources
        command = f"ruff check -q --fix-only --extend-select I -- {shlex.join(sources)}"
        seen = (await episode.run_shell(command, timeout_sec=120)).observation
        assert isinstance(seen, WorkspaceObservation)
        changed = [path for path in seen.git.unstaged_files if path in sources]
        files = task.repo.changed({path: await _read(episode, path) for path in changed})
    return None if files is task.repo else files


async def _read(episode: AsyncEpisode, path: str) -> bytes:
    text, line = "", 1
    while True:
        seen = (await episode.view_file(path, line)).observation
        assert isinstance(seen, WorkspaceObservation)
        text, line = text + seen.codebase.file_content, seen.codebase.file_line_end + 1
        if line > seen.codebase.total_file_lines or episode.done:
            return text.encode()
