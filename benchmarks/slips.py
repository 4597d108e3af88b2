"""Puts one slip at a time into the references of refactor tasks, and counts those that pass.

The operators are on purpose not the builder's, so the share is a held-out figure. A survivor may
be equivalent to the reference: read its diff. The exit status is 1 if one fails a visible test.
"""

from __future__ import annotations

import argparse
import ast
import copy
import difflib
import random
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from task_builder.policies import PASS_SCORE, actions_to_reach
from task_builder.terminal.tables import print_table
from whetstone import Client, Episode
from whetstone.tasks import Task
from whetstone.tasks.sources import find_sources, open_source
from whetstone.trees import Tree

_T = TypeVar("_T")
_Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
_Loop: TypeAlias = ast.For | ast.While
_Simple: TypeAlias = ast.Assign | ast.AugAssign | ast.Expr
_Exit: TypeAlias = ast.Return | ast.Raise | ast.Continue | ast.Break
_Located: TypeAlias = ast.stmt | ast.expr

_ACCUMULATORS = {"append", "extend", "insert", "pop", "popitem", "remove", "write", "writeline"}
_COPIERS = {"list", "dict", "set", "tuple", "sorted", "copy", "deepcopy"}
_CLEANERS = {"strip", "lstrip", "rstrip", "lower", "upper", "copy", "replace"}
_PYTEST = "python -m pytest -q --tb=no -rfE --continue-on-collection-errors tests"
_UNFINISHED = "to finish the tests"
_TEST_LOG = "visible-tests.log"


class Edit(NamedTuple):
    """Neighbouring statements, or one expression, and what takes their place."""

    old: Sequence[_Located]
    new: Sequence[_Located]


Operator: TypeAlias = Callable[[_Function], Iterator[Edit]]
OPERATORS: list[Operator] = []


def _operator(function: Operator) -> Operator:
    OPERATORS.append(function)
    return function


def _with(node: _T, **fields: object) -> _T:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _expression(template: str, *parts: ast.AST) -> ast.expr:
    return ast.parse(template.format(*(f"({ast.unparse(p)})" for p in parts)), mode="eval").body


def _nodes(function: _Function) -> Iterator[ast.AST]:
    """What the function runs, which leaves out annotations and the insides of f-strings."""
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.JoinedStr):
            hints = getattr(node, "annotation", None), getattr(node, "returns", None)
            waiting += [child for child in ast.iter_child_nodes(node) if child not in hints]


def _neighbours(function: _Function) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    for node in (function, *_nodes(function)):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                yield from pairwise(line for line in block if not _is_inert(line))


def _is_inert(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _leaves(block: Sequence[ast.stmt]) -> bool:
    last = block[-1]
    if isinstance(last, ast.If) and last.orelse:
        return _leaves(last.body) and _leaves(last.orelse)
    return isinstance(last, _Exit)


def _places(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {
        ast.unparse(node.value if isinstance(node, ast.Subscript) else node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        and isinstance(node.ctx, context)
    }


def _writes(statement: ast.stmt) -> set[str]:
    written = _places(statement, ast.Store) | _places(statement, ast.Del)
    return written | {
        ast.unparse(node.func.value)
        for node in ast.walk(statement)
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr in _ACCUMULATORS
    }


def _method(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Attribute(attr=name)):
            return name
    return ""


@_operator
def moved_into_block(function: _Function) -> Iterator[Edit]:
    for block, after in _neighbours(function):
        can_move = isinstance(after, _Simple | _Exit)
        if can_move and isinstance(block, ast.If | _Loop) and not _leaves(block.body):
            yield Edit([block, after], [_with(block, body=[*block.body, after])])


@_operator
def moved_out_of_block(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.If | _Loop) and len(node.body) > 1:
            yield Edit([node], [_with(node, body=node.body[:-1]), node.body[-1]])


@_operator
def hoisted_above_guard(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.If) and len(node.body) > 1:
            first = node.body[0]
            if isinstance(first, _Simple) and not isinstance(first.value, ast.Constant | ast.Name):
                yield Edit([node], [first, _with(node, body=node.body[1:])])


@_operator
def reordered(function: _Function) -> Iterator[Edit]:
    for first, second in _neighbours(function):
        feeds = _writes(first) & (_places(second, ast.Load) | _writes(second))
        if not isinstance(second, _Exit) and (feeds or _writes(second) & _places(first, ast.Load)):
            yield Edit([first, second], [second, first])


@_operator
def elif_to_if(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.If(body=body, orelse=[ast.If() as rest]) if not _leaves(body):
                yield Edit([node], [_with(node, orelse=[]), rest])


@_operator
def if_to_elif(function: _Function) -> Iterator[Edit]:
    for first, second in _neighbours(function):
        match first, second:
            case ast.If(body=body, orelse=[]), ast.If() if not _leaves(body):
                yield Edit([first, second], [_with(first, orelse=[second])])


@_operator
def lost_else(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.If(orelse=[] | [ast.If()]):
                pass
            case ast.If(body=body, orelse=rest) if not _leaves(body):
                yield Edit([node], [_with(node, orelse=[]), *rest])


@_operator
def loop_ends_early(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, _Loop) and not _leaves(node.body):
            yield Edit([node], [_with(node, body=[*node.body, ast.Break()])])
        elif isinstance(node, ast.Continue):
            yield Edit([node], [ast.Break()])


@_operator
def loop_skips_item(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.For | ast.comprehension):
            for template in ("[*{}][1:]", "[*{}][:-1]"):
                yield Edit([node.iter], [_expression(template, node.iter)])


@_operator
def pair_exchanged(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.DictComp(key=key, value=value):
                yield Edit([node], [_with(node, key=value, value=key)])
            case ast.For(target=ast.Tuple() as pair) | ast.Assign(targets=[ast.Tuple() as pair]):
                yield Edit([pair], [_with(pair, elts=pair.elts[::-1])])
            case ast.Return(value=ast.Tuple(elts=[a, b]) as pair) if ast.dump(a) != ast.dump(b):
                yield Edit([pair], [_with(pair, elts=[b, a])])


@_operator
def applied_twice(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.AugAssign) or (
            isinstance(node, ast.Expr) and _method(node.value) in _ACCUMULATORS
        ):
            yield Edit([node], [node, node])


@_operator
def overwritten(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.AugAssign):
            yield Edit([node], [ast.Assign([node.target], node.value, lineno=node.lineno)])


@_operator
def except_changed(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.ExceptHandler) and (caught := node.type):
            if isinstance(caught, ast.Tuple):
                yield from (Edit([caught], [one]) for one in caught.elts)
            other = "ValueError" if ast.unparse(caught) == "Exception" else "Exception"
            yield Edit([caught], [ast.Name(other)])


@_operator
def wrong_exception(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            other = "TypeError" if ast.unparse(node.exc.func) == "ValueError" else "ValueError"
            yield Edit([node.exc.func], [ast.Name(other)])


@_operator
def forgotten_copy_or_cleaning(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Call(func=ast.Name(id=name), args=[only]) if name in _COPIERS:
                yield Edit([node], [only])
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _CLEANERS:
                yield Edit([node], [owner])


@_operator
def stale_value(function: _Function) -> Iterator[Edit]:
    """`x = f(x)` loses its left side."""
    for node in _nodes(function):
        if isinstance(node, ast.Assign) and _places(node, ast.Store) & _places(node, ast.Load):
            yield Edit([node], [ast.Expr(node.value)])


@_operator
def wrong_default(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr="get"), args=[key, *default]):
                yield Edit([node], [_expression("{}[{}]", owner, key)])
                if default and ast.unparse(default[0]) != "None":
                    yield Edit([node], [_with(node, args=[key])])
            case ast.Call(func=ast.Name(id="getattr"), args=[owner, name, _]):
                yield Edit([node], [_with(node, args=[owner, name])])


@_operator
def item_lost(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.Tuple | ast.List | ast.Set) and len(node.elts) > 1:
            for lost in node.elts:
                yield Edit([node], [_with(node, elts=[e for e in node.elts if e is not lost])])
        elif isinstance(node, ast.Dict) and node.keys:
            yield Edit([node], [_with(node, keys=node.keys[:-1], values=node.values[:-1])])


@_operator
def none_taken_for_empty(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(value=None)]):
                template = "not {}" if isinstance(node.ops[0], ast.Is) else "bool({})"
                yield Edit([node], [_expression(template, node.left)])
            case ast.If(test=ast.Name() | ast.Attribute() as test):
                yield Edit([test], [_expression("{} is not None", test)])


@_operator
def exact_type(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Call(func=ast.Name(id="isinstance"), args=[value, kind]):
                template = "type({}) in {}" if isinstance(kind, ast.Tuple) else "type({}) is {}"
                yield Edit([node], [_expression(template, value, kind)])


@_operator
def forgotten_return(function: _Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
            yield Edit([node], [ast.Expr(node.value)])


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


def _functions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, _Function]]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, _Function):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.stmt):
            yield from _functions(node, prefix)


def _changed_functions(old: str, new: str) -> Iterator[tuple[str, _Function]]:
    def text(lines: list[str], node: _Function) -> str:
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
