"""Puts one slip at a time into the references of refactor tasks, and counts those that pass.

The operators are on purpose not the builder's, so the share is a held-out figure. A survivor may
be equivalent to the reference: read its diff. The exit status is 1 if one fails a visible test.
"""

from __future__ import annotations

import argparse
import ast
import difflib
import random
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.slip_operators import OPERATORS, Edit, Function
from task_builder.policies import PASS_SCORE, actions_to_reach
from task_builder.terminal.tables import print_table
from whetstone import Client, Episode
from whetstone.tasks import Task
from whetstone.tasks.sources import find_sources, open_source
from whetstone.trees import Tree

_T = TypeVar("_T")
_PYTEST = "python -m pytest -q --tb=no -rfE --continue-on-collection-errors tests"
_UNFINISHED = "to finish the tests"
_TEST_LOG = "visible-tests.log"


@dataclass(frozen=True)
class Slip:
    task: Task
    operator: str
    path: str
    function: str
    source: str

    @property
    def files(self) -> Tree:
        return _reference(self.task).changed({self.path: self.source.encode()})

    @property
    def diff(self) -> str:
        """Of the code as Python reads it, so that layout does not hide the slip."""
        sources = _reference(self.task).read(self.path) or b"", self.source
        old, new = (ast.unparse(ast.parse(source)).splitlines() for source in sources)
        return "\n".join(difflib.unified_diff(old, new, self.path, self.path, lineterm=""))


class Outcome(NamedTuple):
    passed: bool
    reason: str
    broken_tests: frozenset[str] = frozenset()


def _reference(task: Task) -> Tree:
    return task.repo.overlaid(task.solution or Tree.of({}))


def _functions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, Function):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.stmt):
            yield from _functions(node, prefix)


def _changed_functions(old: str, new: str) -> Iterator[tuple[str, Function]]:
    def text(lines: list[str], node: Function) -> str:
        return "\n".join(lines[node.lineno - 1 : node.end_lineno])

    old_lines, new_lines = old.split("\n"), new.split("\n")
    before = {(name, text(old_lines, node)) for name, node in _functions(ast.parse(old))}
    for name, node in _functions(ast.parse(new)):
        if (name, text(new_lines, node)) not in before:
            yield name, node


def _applied(source: str, edit: Edit) -> str:
    """Rewrites only the edit's span, so that the rest keeps its comments and layout."""
    first, last = edit.old[0], edit.old[-1]
    assert last.end_lineno is not None
    lines = source.encode().splitlines(keepends=True)  # Columns count bytes.
    head = b"".join(lines[: first.lineno - 1]) + lines[first.lineno - 1][: first.col_offset]
    tail = lines[last.end_lineno - 1][last.end_col_offset :] + b"".join(lines[last.end_lineno :])
    text = "\n".join(map(ast.unparse, edit.new))
    if isinstance(first, ast.expr):
        text = f"({text})"
    elif lines[first.lineno - 1].startswith(b"elif", first.col_offset):
        text = "else:\n" + textwrap.indent(text, "    ")
    return head.decode() + text.replace("\n", "\n" + " " * first.col_offset) + tail.decode()


def _in_turn(groups: Iterable[Iterable[_T]]) -> Iterator[_T]:
    return (item for row in zip_longest(*groups) for item in row if item is not None)


def slips_of(task: Task, seed: int) -> Iterator[Slip]:
    """Distinct slips that compile, from each operator in turn."""
    rng = random.Random(f"{seed} {task.id}")
    targets = []
    for path, _, new in task.repo.differences(_reference(task)):
        if new and path.endswith(".py"):
            old, source = (task.repo.read(path) or b"").decode(), new.node.data.decode()
            targets += [(path, source, *found) for found in _changed_functions(old, source)]
    groups = []
    for operator in rng.sample(OPERATORS, len(OPERATORS)):
        found = [
            (operator.__name__, path, name, source, edit)
            for path, source, name, node in targets
            for edit in operator(node)
        ]
        groups.append(rng.sample(found, len(found)))
    seen = {ast.dump(ast.parse(source)) for source in {target[1] for target in targets}}
    for operator_name, path, name, source, edit in _in_turn(groups):
        slipped = _applied(source, edit)
        try:
            compile(slipped, path, "exec", dont_inherit=True)
        except SyntaxError:
            continue
        if (shape := ast.dump(ast.parse(slipped))) not in seen:
            seen.add(shape)
            yield Slip(task, operator_name, path, name, slipped)


def _start(client: Client, task: Task, files: Tree) -> Episode:
    episode = client.reset(task.id, reward_mode="terminal")
    for action in actions_to_reach(task, files):
        episode.step(action)
    return episode


def _failing_tests(client: Client, task: Task, files: Tree) -> frozenset[str]:
    with _start(client, task, files) as episode:
        # A file, because a command's output is cut short.
        episode.run_shell(f"{_PYTEST} > {_TEST_LOG}", timeout_sec=120)
        lines = episode.read_file(_TEST_LOG).decode(errors="replace").splitlines()
    if not lines or " passed" not in lines[-1]:
        return frozenset({_UNFINISHED})
    failures = (line for line in lines if line.startswith(("FAILED ", "ERROR ")))
    return frozenset(line.partition(" ")[2].partition(" - ")[0] for line in failures)


def _play(client: Client, failing_anyway: Callable[[str], frozenset[str]], slip: Slip) -> Outcome:
    with _start(client, slip.task, slip.files) as episode:
        breakdown = episode.finish().breakdown
    # The gate leaves out lint findings, which may stop a slip by luck.
    if breakdown.components.get("gate", 0) < PASS_SCORE:
        return Outcome(False, breakdown.reason)
    broken = _failing_tests(client, slip.task, slip.files) - failing_anyway(slip.task.id)
    if broken:  # Tests of speed fail now and then on a busy machine.
        broken &= _failing_tests(client, slip.task, slip.files)
    return Outcome(True, breakdown.reason, broken)


def _refactor_tasks(packs: Path) -> Iterator[Task]:
    for source in map(open_source, find_sources(packs)):
        tasks = (source.load(label.id) for label in source.labels() if label.kind == "refactor")
        yield from (task for task in tasks if task.solution)


def _report(played: Sequence[tuple[Slip, Outcome]]) -> None:
    tried = Counter(slip.operator for slip, _ in played)
    passed = Counter(slip.operator for slip, outcome in played if outcome.passed)
    rows = [[name, str(count), str(passed[name])] for name, count in sorted(tried.items())]
    print_table(["operator", "slips", "passed"], rows)
    tasks = len({slip.task.id for slip, _ in played})
    share = passed.total() / len(played)
    print(f"{passed.total()} of {len(played)} slips in {tasks} tasks passed: {share:.1%}.")
    print(f"Of those, {sum(bool(o.broken_tests) for _, o in played)} fail a visible test.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.slips", description=__doc__)
    parser.add_argument("packs", type=Path, help="a pack, or a folder of packs")
    parser.add_argument("--count", type=int, default=300, help="slips to play")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="say what stopped each other slip")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    tasks = {task.id: task for task in _refactor_tasks(options.packs)}
    slips = list(islice(_in_turn(slips_of(t, options.seed) for t in tasks.values()), options.count))
    if not slips:
        sys.exit(f"{options.packs} has no refactor task whose reference can take a slip")
    played = []
    with Client.local(tasks=options.packs) as client, ThreadPoolExecutor(2) as pool:

        @cache
        def failing_anyway(task_id: str) -> frozenset[str]:
            failing = _failing_tests(client, tasks[task_id], _reference(tasks[task_id]))
            if _UNFINISHED in failing:
                print(f"{task_id}: the reference fails {_UNFINISHED}", file=sys.stderr)
            return failing

        outcomes = pool.map(partial(_play, client, failing_anyway), slips)
        for slip, outcome in zip(slips, outcomes, strict=True):
            played.append((slip, outcome))
            title = f"{slip.task.id} {slip.function} {slip.operator}"
            if outcome.passed:
                tests = "".join(f"Fails {test}\n" for test in sorted(outcome.broken_tests))
                print(f"PASSED {title}\n{slip.diff}\n{tests}", flush=True)
            elif options.verbose:
                print(f"stopped {title}: {outcome.reason}", flush=True)
    _report(played)
    sys.exit(any(outcome.broken_tests for _, outcome in played))


if __name__ == "__main__":
    main()
