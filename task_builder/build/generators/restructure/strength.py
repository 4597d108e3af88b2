"""Counts the mutants, on the lines that a restructuring rewrites, that its final grade catches."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence

from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.restructure.reworks import Rework
from task_builder.build.preparation.project import functions_of
from task_builder.recording.assembling import LEAST_STRENGTH
from task_builder.recording.mutants import mutants_of
from task_builder.recording.recorder import Recorder
from task_builder.source.splicing import spliced
from task_builder.source.syntax import last_line
from whetstone.tasks.calls import RecordedCalls
from whetstone.trees import Tree

_WORKING = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Delete)


def mutants(rework: Rework, name: str) -> Iterator[Tree]:
    """Versions of the reference. Each rewritten call of `name` is also left out once.

    So is each statement that only comes back from an old function. It has no other mutants.
    """
    start, code = rework.start, rework.reference
    paths = start.differing(code)
    old_lines = {
        (f.scope, line.strip())
        for p in paths
        for f in start.file(p).functions
        for line in f.text.split("\n")
    }
    is_retirement = any(change["sort"] == "retire" for change in rework.changes)
    for file in map(code.file, paths):
        calls = (use.node for use in file.uses.get(name, ()) if isinstance(use.node, ast.Call))
        calling = {n for call in calls for n in range(call.lineno, last_line(call) + 1)}
        for function in functions_of(file.path, file.text.encode()):
            lines = range(function.first_line, function.last_line + 1)
            new = {n for n in lines if (function.name, file.line(n).strip()) not in old_lines}
            if new and any(found.scope == function.name for found in file.functions):
                moved = new - calling if is_retirement else set()
                texts = [m.file for m in mutants_of(file.text, function) if m.line in new - moved]
                texts += [
                    spliced(file.text, [file.replacing(node, "pass")])
                    for node in ast.walk(function.node)
                    if isinstance(node, _WORKING) and node.lineno in moved
                ]
                yield from (code.files.changed({file.path: file.encoded(text)}) for text in texts)
    callers = {use.reference.scope for use in rework.calls}
    for use in code.naming(name):
        if isinstance(use.node, ast.Call) and use.reference.scope in callers:
            yield code.edited(use.file.path, [use.file.replacing(use.node, "None")]).files


def caught_by_calls(
    recorder: Recorder, calls: RecordedCalls, tests: Sequence[str], right: Tree
) -> Callable[[Tree], bool]:
    jobs = recorder.jobs(tests)
    expected = jobs.replay(right, calls.recordings)

    def is_caught(files: Tree) -> bool:
        got = jobs.replay(files, calls.recordings)
        return any(got.of(n, call) != expected.of(n, call) for n, call in enumerate(calls.calls))

    return is_caught


def count_caught(total: int, survivors: Sequence[Tree], is_caught: Callable[[Tree], bool]) -> int:
    """`survivors` pass the tests. Raises RejectedError as soon as too many pass the calls too."""
    caught = total
    for files in survivors:
        caught -= not is_caught(files)
        if caught < LEAST_STRENGTH * total:
            raise RejectedError(f"its grade catches under {LEAST_STRENGTH:.0%} of the mutants")
    return caught
