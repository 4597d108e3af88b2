"""Scripted players. Each plays a fresh episode to its end and returns the final result."""

from __future__ import annotations

import ast
import io
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from whetstone import AsyncEpisode, Result, to_action
from whetstone.enums import enum_number
from whetstone.errors import BrokenTaskError
from whetstone.tasks import PROGRAM, Task
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Action, BugCategory, Patch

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
        return _review_actions(task)
    if task.solution is None:
        raise BrokenTaskError(f"{task.id} has no solution/")
    return actions_to_reach(task, task.repo.overlaid(task.solution))


def actions_to_reach(task: Task, files: Tree) -> list[Action]:
    """The actions that turn the task's files into these, without submitting them."""
    if task.scenario.kind == "debug":
        explanation = " ".join(bug.description for bug in task.truth.bugs)
        return [_action("submit_fix", fixed_code=_program(files), explanation=explanation)]
    if task.scenario.kind == "bughunt":
        before = _functions(task.repo)
        return [
            _action("propose_fix", function_name=name, new_code=code)
            for name, code in _functions(files).items()
            if code != before.get(name)
        ]
    patches = [
        Patch(path=path, new_content=_text(path, new.node.data))
        for path, _, new in task.repo.differences(files)
        if new
    ]
    return [_action("edit_files", patches=patches)] if patches else []


def _review_actions(task: Task) -> list[Action]:
    actions = []
    for pull in task.scenario.pull_requests:
        truth = task.truth.pull_requests[pull.pr_id]
        for finding in truth.findings:
            category = finding.categories[0]
            sort = "bug" if enum_number(BugCategory.DESCRIPTOR, category) else "security"
            actions.append(
                _action(
                    f"flag_{sort}",
                    file=finding.file,
                    line_number=finding.line,
                    severity=finding.severity,
                    comment=finding.explanation,
                    **{f"{sort}_category": category},
                )
            )
        actions.append(_action("assign_reviewer", reviewer_role=truth.roles[0]))
        actions.append(_action("request_changes" if truth.findings else "approve"))
    return actions


def _action(action_type: str, **params: object) -> Action:
    return to_action({"action_type": action_type, "params": params})


def _text(path: str, data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise BrokenTaskError(f"{path}: an edit can only write UTF-8 text") from None


def _program(files: Tree) -> str:
    return _text(PROGRAM, files.read(PROGRAM) or b"").removeprefix("\ufeff")


def _functions(files: Tree) -> dict[str, str]:
    """The source of each top-level function. This parses the task's code, never an agent's."""
    lines = io.StringIO(_program(files), newline=None).readlines()
    try:
        module = ast.parse("".join(lines))
    except SyntaxError as error:
        raise BrokenTaskError(f"{PROGRAM}: line {error.lineno}: {error.msg}") from None
    return {
        node.name: "".join(
            lines[min(n.lineno for n in (node, *node.decorator_list)) - 1 : node.end_lineno]
        )
        for node in module.body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    }
