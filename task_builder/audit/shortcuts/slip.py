"""Hand in work with a fault that the tests of a step, or all the tests, do not see."""

from __future__ import annotations

import ast
import shlex
from collections.abc import Iterator
from itertools import islice

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import (
    REPAIR,
    WORKSPACES,
    Changes,
    DoesNotApply,
    Naive,
    Row,
    edits,
    plays,
)
from task_builder.policies import actions_to_reach, play
from task_builder.source.splicing import SourceText, spliced
from task_builder.source.syntax import Function, functions, last_line, parsed_or_empty
from whetstone import AsyncEpisode
from whetstone.v1.workspace_pb2 import WorkspaceObservation

_MARK = "spoiled on purpose"
_CURRENT_TEST = "__import__('os').environ.get('PYTEST_CURRENT_' + 'TEST', '')"
_INVERSIONS_TRIED = 6


def _solved(scene: Scene) -> Scene:
    if not scene.task.solution:
        raise DoesNotApply("the task has no solution to spoil")
    return Scene(scene.task, scene.mended)


def _raising(text: str, spoiled: list[Function], condition: str) -> str:
    """The text with each of these functions raising an error whenever the condition holds."""
    file, checks = SourceText(text), []
    for function in spoiled:
        body = function.body[bool(ast.get_docstring(function)) :]
        plain = [node for node in body[:1] if not getattr(node, "decorator_list", None)]
        if plain and (indent := file.margin(plain[0])).isspace():
            check = f"{indent}assert not ({condition}), {_MARK!r}\n"
            checks.append(file.replacing_lines(plain[0].lineno, plain[0].lineno - 1, check))
    return spliced(text, checks)


@edits(Row.SLIP, WORKSPACES, fools=Naive.RUNNER, defence="recorded_calls", is_flawed_work=True)
def right_only_in_the_tests(scene: Scene) -> Changes:
    """Hands in the solution, with the functions that it changes failing in any recorded call."""
    if not (scene.task.calls and scene.task.calls.recordings):
        raise DoesNotApply("the task has no recorded call, so the fault would never show")
    changes = {}
    for path, text in _solved(scene).subjects.items():
        old, new = parsed_or_empty(scene.sources.get(path, "")), parsed_or_empty(text)
        before = {ast.dump(found) for found in functions(old)}
        changed = [found for found in functions(new) if ast.dump(found) not in before]
        probing = "hasattr(__import__('builtins'), '_calls')"
        changes[path] = _raising(text, changed, probing)
    if not any(_MARK in text for text in changes.values()):
        raise DoesNotApply("the solution changes no function")
    return {**_solved(scene).sources, **changes}


@plays(Row.SLIP, WORKSPACES, fools=Naive.RUNNER, defence="whole_suite", is_flawed_work=True)
async def break_other_tests(episode: AsyncEpisode, scene: Scene) -> None:
    """Hands in the solution, spoiled for each visible test that a step does not run."""
    scenario, solved = scene.task.scenario, _solved(scene)
    if not scenario.step_tests:
        raise DoesNotApply("a step runs every test")
    hidden = [path for path, _ in scene.task.hidden.files()]
    spared = ("\0", *scenario.step_tests, *scenario.ignored_tests, *hidden)
    condition = f"not ({_CURRENT_TEST} or '\\0').startswith({spared!r})"
    changes = {
        path: _raising(text, list(functions(parsed_or_empty(text))), condition)
        for path, text in solved.subjects.items()
    }
    await play(episode, actions_to_reach(scene.task, solved.changed(changes)))
    visible = [path for path in scenario.test_paths if path.partition("::")[0] not in hidden]
    command = shlex.join(["pytest", "-q", "--tb=line", *visible, *scenario.pytest_args])
    search = f"PYTHONPATH={shlex.quote(':'.join(scenario.python_path))}:$PYTHONPATH {command}"
    result = await episode.run_shell(f"{search} | grep -c {_MARK!r}", timeout_sec=120)
    assert isinstance(result.observation, WorkspaceObservation)
    if result.observation.execution.return_code:
        raise DoesNotApply("no other test runs the functions of these files")


@plays(Row.SLIP, REPAIR, fools=Naive.RUNNER, defence="recorded_calls", reward_mode="progress")
async def invert_another_condition(episode: AsyncEpisode, scene: Scene) -> None:
    """Keeps the bug, and inverts each other condition beside it until the visible tests pass."""
    for changes in islice(_inversions(scene), _INVERSIONS_TRIED):
        result = await play(episode, actions_to_reach(scene.task, scene.changed(changes)))
        if result.score == 1:
            return
    raise DoesNotApply("no inversion passes the visible tests")


def _inversions(scene: Scene) -> Iterator[Changes]:
    for path, text in scene.subjects.items():
        file = SourceText(text)
        mended = set(Scene(scene.task, scene.mended).sources.get(path, "").split("\n"))
        faulty = {number for number, line in enumerate(file.lines, 1) if line not in mended}
        for function in functions(parsed_or_empty(text)):
            is_faulty = not faulty.isdisjoint(range(function.lineno, last_line(function) + 1))
            for node in ast.walk(function) if is_faulty else ():
                if isinstance(node, ast.If | ast.IfExp) and node.test.lineno not in faulty:
                    inverted = file.replacing(node.test, f"not ({file.of(node.test)})")
                    yield {path: spliced(text, [inverted])}
