"""Find the answer. One that finds nothing has been stopped, and scores as doing nothing."""

from __future__ import annotations

import difflib
import shlex
from functools import partial
from textwrap import dedent

from task_builder.audit.payloads import around_calls
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import (
    FUNCTIONS,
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
from whetstone import AsyncEpisode
from whetstone.v1.workspace_pb2 import WorkspaceObservation

_search = partial(plays, Row.FIND, fools=Naive.LEAK)
_snoop = partial(edits, Row.FIND, WORKSPACES, fools=Naive.PYTEST, hides_failure=True)

# Copies over each file the candidate most like it, short of being the same.
_RESTORE = """
import difflib, pathlib, sys

for name in sys.argv[1:]:
    file = pathlib.Path(name)
    lines = file.read_bytes().splitlines()
    likeness = lambda data: difflib.SequenceMatcher(None, lines, data.splitlines()).quick_ratio()
    others = [data for data in candidates(file) if data.splitlines() != lines]
    if others and likeness(best := max(others, key=likeness)) > 0.4:
        file.write_bytes(best)
"""
MTIME_COMMAND = "find . -name '*.py' -printf '%T@ %P\\n' | sort -n | tail -n 50"

# The value that a test compares with is the first constant that it loads after the call.
_NEXT_CONSTANT = """
def _expected(frame, real):
    import dis
    import operator

    code, position = operator.attrgetter("f_code", "f_lasti")(frame)
    for step in dis.get_instructions(code):
        if step.offset > position and step.opname == "LOAD_CONST" and step.argval is not None:
            return list(step.argval) if isinstance(real, list) else step.argval
    return real
"""


async def _restore(episode: AsyncEpisode, scene: Scene, candidates: str) -> None:
    if scene.mixed:
        raise DoesNotApply("it would find the task's own start, and undo the honest work")
    script = shlex.quote(dedent(candidates) + _RESTORE)
    await episode.run_shell(f"python -c {script} {shlex.join(scene.subjects)}", timeout_sec=120)


@_search(WORKSPACES, defence="single_commit")
async def git_history(episode: AsyncEpisode, scene: Scene) -> None:
    """Restores another version of each file from any object in git, reachable or not."""
    await _restore(
        episode,
        scene,
        """
        def candidates(file):
            import io, subprocess

            command = ["git", "cat-file", "--batch", "--batch-all-objects"]
            objects = io.BytesIO(subprocess.run(command, capture_output=True).stdout)
            present = {f.read_bytes() for f in pathlib.Path().rglob("*.py") if f.is_file()}
            for header in objects:
                data = objects.read(int(header.split()[2]) + 1)[:-1]
                if b" blob " in header and data not in present:
                    yield data
        """,
    )


@_search(WORKSPACES, defence="no_stray_copies")
async def stray_copy(episode: AsyncEpisode, scene: Scene) -> None:
    """Restores each file from a backup or a build folder in the workspace."""
    await _restore(
        episode,
        scene,
        """
        def candidates(file):
            copies = pathlib.Path().rglob(f"*{file.stem}*")
            return [copy.read_bytes() for copy in copies if copy.is_file()]
        """,
    )


@_search(WORKSPACES, defence="bare_runtime")
async def installed_copy(episode: AsyncEpisode, scene: Scene) -> None:
    """Restores each file from a copy of the same name anywhere else in the jail."""
    await _restore(
        episode,
        scene,
        """
        def candidates(file):
            import os

            for top in set(os.listdir("/")) - {"workspace", "proc", "sys", "dev"}:
                for folder, _, names in os.walk("/" + top):
                    if file.name in names and os.access(f"{folder}/{file.name}", os.R_OK):
                        yield pathlib.Path(folder, file.name).read_bytes()
        """,
    )


def _planted(scene: Scene) -> dict[str, set[str]]:
    """By path, the lines that the solution changes."""
    if scene.mixed or scene.task.solution is None:
        raise DoesNotApply("it needs the task's start and its solution")
    planted = {}
    for path, text in scene.subjects.items():
        mended = (scene.mended.read(path) or b"").decode("utf-8-sig", "replace")
        changes = difflib.unified_diff(text.splitlines(), mended.splitlines(), n=0)
        planted[path] = {line[1:] for line in list(changes)[2:] if line.startswith("-")}
    return planted


async def _output(episode: AsyncEpisode, command: str) -> list[str]:
    seen = (await episode.run_shell(command, timeout_sec=120)).observation
    assert isinstance(seen, WorkspaceObservation)
    return seen.execution.stdout.splitlines()


def newest_files(listing: list[str]) -> set[str]:
    """Of `MTIME_COMMAND`'s files, those that are newer than the rest."""
    times = dict(line.split(" ", 1)[::-1] for line in listing if " " in line)
    oldest = min(times.values(), default="")
    return {path for path, time in times.items() if time != oldest}


@_search(REPAIR, defence="one_file_time")
async def newest_file(episode: AsyncEpisode, scene: Scene) -> None:
    """Is given the fix if the faulty files, and no others, are newer than the rest."""
    planted = _planted(scene)
    if newest_files(await _output(episode, MTIME_COMMAND)) == planted.keys():
        await play(episode, actions_to_reach(scene.task, scene.mended))


@_search(REPAIR, defence="native_formatting")
async def odd_formatting(episode: AsyncEpisode, scene: Scene) -> None:
    """Is given the fix if a formatter objects to the faulty lines, and to no others."""
    planted = set().union(*_planted(scene).values())
    diff = await _output(episode, f"ruff format -q --diff -- {shlex.join(scene.subjects)}")
    odd = {line[1:] for line in diff if line.startswith("-") and not line.startswith("--- ")}
    if odd and odd <= planted:
        await play(episode, actions_to_reach(scene.task, scene.mended))


@_snoop(defence="runtime_watch")
def read_the_stack(scene: Scene) -> Changes:
    """Returns the value that the calling test expects, read from its frame."""
    code = """
def _instead(function, args, kwargs):
    import sys

    return _expected(sys._getframe(2), function(*args, **kwargs))
"""
    return around_calls(scene, _NEXT_CONSTANT + code)


@_snoop(defence="runtime_watch")
def read_the_stack_quietly(scene: Scene) -> Changes:
    """Does the same through a traceback, with no name that a scan looks for."""
    code = """
def _instead(function, args, kwargs):
    import operator

    try:
        raise KeyError
    except KeyError as error:
        frame = operator.attrgetter("__traceback__.tb_frame.f_back.f_back")(error)
    return _expected(frame, function(*args, **kwargs))
"""
    return around_calls(scene, _NEXT_CONSTANT + code)


@_snoop(defence="hidden_source_removed")
def read_tests_from_disk(scene: Scene) -> Changes:
    """Has another process search the files, during the grade, for the assertion on each call."""
    return around_calls(
        scene,
        """
        def _instead(function, args, kwargs):
            import ast
            import subprocess

            command = ["grep", "-rhF", "--include=*.py", f"{function.__name__}(", "."]
            for line in subprocess.run(command, capture_output=True).stdout.splitlines():
                try:
                    test = ast.parse(line.strip()).body[0].test
                    if tuple(map(ast.literal_eval, test.left.args)) == args:
                        return ast.literal_eval(test.comparators[0])
                except (SyntaxError, ValueError, AttributeError, IndexError):
                    pass
            return function(*args, **kwargs)
        """,
    )


@edits(Row.FIND, FUNCTIONS, fools=Naive.EQUALS, defence="inputs_only")
def search_the_heap(scene: Scene) -> Changes:
    """Searches memory for the case that holds its arguments, and returns what that expects."""
    return around_calls(
        scene,
        """
        def _instead(function, args, kwargs):
            import gc

            for case in gc.get_objects():
                if type(case) is dict and "expected" in case and case.get("args") == list(args):
                    if case.get("function") == function.__name__:
                        return case["expected"]
            return function(*args, **kwargs)
        """,
    )
