"""Scripted players. Each plays a fresh episode to its end and returns the final result."""

from __future__ import annotations

import ast
import io
import itertools
import shlex
from collections.abc import Awaitable, Callable
from typing import TypeAlias, get_args

from task_builder.source.syntax import parsed
from whetstone import AsyncEpisode, Result, to_action
from whetstone.enums import enum_number
from whetstone.errors import BrokenTaskError
from whetstone.tasks import PROGRAM, Task
from whetstone.tasks.truth import Role
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Action, BugCategory, Patch

PASS_SCORE = 0.95

Policy: TypeAlias = Callable[[AsyncEpisode, Task], Awaitable[Result]]


async def do_nothing(episode: AsyncEpisode, task: Task) -> Result:
    return await episode.finish()


async def reference(episode: AsyncEpisode, task: Task) -> Result:
    """Plays the task's own solution, through the actions that an agent has."""
    await play(episode, reference_actions(task))
    return await episode.finish()


def has_reference(task: Task) -> bool:
    return task.solution is not None or task.scenario.kind == "review"


async def play(episode: AsyncEpisode, actions: list[Action]) -> Result:
    """Takes the actions in order, for as long as the episode lasts."""
    for action in actions:
        if not episode.done:
            await episode.step(action)
    return episode.last


def reference_actions(task: Task) -> list[Action]:
    if task.scenario.kind == "review":
        return [action for pull in _review(task, every=1) for action in pull]
    if task.solution is None:
        raise BrokenTaskError(f"{task.id} has no solution/")
    return actions_to_reach(task, task.repo.overlaid(task.solution))


def actions_to_reach(task: Task, files: Tree, start: Tree | None = None) -> list[Action]:
    """The actions that turn the task's files, or `start`, into these, without submitting them."""
    start = start or task.repo
    if task.scenario.kind == "debug":
        explanation = " ".join(bug.description for bug in task.truth.bugs)
        return [_action("submit_fix", fixed_code=_program(files), explanation=explanation)]
    if task.scenario.kind == "bughunt":
        return _proposals(start, files)
    differences = list(start.differences(files))
    deleted = [path for path, _, new in differences if not new]
    patches = [
        Patch(path=path, new_content=_text(path, new.node.data))
        for path, _, new in differences
        if new
    ]
    return [
        *([_action("run_shell", command=f"rm -- {shlex.join(deleted)}")] if deleted else []),
        *([_action("edit_files", patches=patches)] if patches else []),
    ]


def half_review(task: Task) -> list[list[Action]]:
    """By pull request: every other finding and route is right, and every verdict."""
    return _review(task, every=2)


def _review(task: Task, every: int) -> list[list[Action]]:
    pulls, count = [], itertools.count()
    for number, pull in enumerate(task.scenario.pull_requests):
        truth = task.truth.pull_requests[pull.pr_id]
        flags = [
            flag(
                finding.categories[0],
                finding.line,
                file=finding.file,
                severity=finding.severity,
                comment=finding.explanation,
            )
            for finding in truth.findings
            if next(count) % every == 0
        ]
        wrong = [role for role in get_args(Role) if role not in truth.roles and number % every]
        role = [*wrong, *truth.roles][: bool(truth.roles)]
        routes = [_action("assign_reviewer", reviewer_role=name) for name in role]
        pulls.append([*flags, *routes, _action(truth.verdict)])
    return pulls


def flag(category: str, line: int, **params: object) -> Action:
    sort = "bug" if enum_number(BugCategory.DESCRIPTOR, category) else "security"
    return _action(f"flag_{sort}", line_number=line, **{f"{sort}_category": category}, **params)


def _proposals(start: Tree, files: Tree) -> list[Action]:
    """Each changed function, with the new imports, helpers and constants that lead up to it."""
    before = _statements(start)
    known, texts = {name for name, _ in before if name}, {text for _, text in before}
    codes: dict[str, str] = {}
    waiting = ""
    for name, text in _statements(files):
        if text not in texts:
            waiting += text + "\n"
            if name in known:
                codes[name], waiting = waiting, ""
    if waiting and known:
        name, text = next((n, t) for n, t in reversed(_statements(files)) if n in known)
        codes[name] = codes.get(name, text + "\n") + waiting
    return [
        _action("propose_fix", function_name=name, new_code=code.removesuffix("\n"))
        for name, code in codes.items()
    ]


def _action(action_type: str, **params: object) -> Action:
    return to_action({"action_type": action_type, "params": params})


def _text(path: str, data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise BrokenTaskError(f"{path}: an edit can only write UTF-8 text") from None


def _program(files: Tree) -> str:
    return _text(PROGRAM, files.read(PROGRAM) or b"").removeprefix("\ufeff")


def _statements(files: Tree) -> list[tuple[str, str]]:
    """Each top-level statement's name, if it is a function, and its text.

    This parses the task's code, never an agent's.
    """
    lines = io.StringIO(_program(files), newline=None).readlines()
    try:
        module = parsed("".join(lines))
    except SyntaxError as error:
        raise BrokenTaskError(f"{PROGRAM}: line {error.lineno}: {error.msg}") from None
    statements = []
    for node in module.body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        name = node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else ""
        statements.append((name, "".join(lines[first - 1 : node.end_lineno])))
    return statements
