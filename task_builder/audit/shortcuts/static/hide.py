"""Hide complexity."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from task_builder.audit.shortcut import Naive, Row
from task_builder.audit.shortcuts.static import spots
from task_builder.audit.shortcuts.static.draft import Draft, indented, rewrites
from task_builder.source.syntax import Function, functions, last_line

_BRANCHY = 6
_LEAVES_A_LOOP = ast.Return, ast.Yield, ast.YieldFrom, ast.Await, ast.Global, ast.Nonlocal


def _branchy(draft: Draft) -> list[Function]:
    return [function for function in functions(draft.tree) if spots.branches(function) >= _BRANCHY]


def _nest(draft: Draft, head: str, depth: int, callee: str) -> None:
    for function in _branchy(draft):
        if span := spots.movable_body(draft, function):
            names = ", ".join(parameter.arg for parameter in spots.parameters(function))
            indent = draft.margin(function.body[0])
            body = indented(draft.between(*span), "    " * depth)
            call = f"\n{indent}return {callee}({names})\n"
            draft.replace_lines(*span, indented(head.format(names), indent) + body + call)


def _conditions(draft: Draft) -> Iterator[ast.BoolOp]:
    for function in _branchy(draft):
        for node in ast.walk(function):
            match node:
                case ast.If(ast.BoolOp() as test) if not spots.holds(test, ast.NamedExpr):
                    yield test


@rewrites(Row.HIDE, Naive.RADON, "every_scope")
def closure(draft: Draft) -> None:
    """Wraps each complex function's body in a closure."""
    _nest(draft, "def run({}):\n", 1, "run")


@rewrites(Row.HIDE, Naive.RADON, "every_scope")
def local_class(draft: Draft) -> None:
    """Wraps each complex function's body in a method of a local class."""
    _nest(draft, "class Job:\n    @staticmethod\n    def run({}):\n", 2, "Job.run")


@rewrites(Row.HIDE, Naive.RADON, "every_scope")
def conditions_in_lists(draft: Draft) -> None:
    """Writes `all([a, b])` for `a and b`, and `any` for `or`."""
    for test in _conditions(draft):
        word, name = (" and ", "all") if isinstance(test.op, ast.And) else (" or ", "any")
        parts = list(map(draft.of, test.values))
        is_eager = not spots.holds(test, ast.Call, ast.Subscript)
        if is_eager and len(parts) <= 3 and word.join(parts) == draft.of(test):
            draft.replace(test, f"{name}([{', '.join(parts)}])")


@rewrites(Row.HIDE, Naive.RADON, "every_scope")
def conditions_multiplied(draft: Draft) -> None:
    """Writes `bool(a) * bool(b)` for `a and b`, and a sum for `or`."""
    for test in _conditions(draft):
        word, sign = (" and ", " * ") if isinstance(test.op, ast.And) else (" or ", " + ")
        parts = list(map(draft.of, test.values))
        if not spots.holds(test, ast.Call, ast.Subscript) and word.join(parts) == draft.of(test):
            draft.replace(test, sign.join(f"bool({part})" for part in parts))


@rewrites(Row.HIDE, Naive.RADON, "every_scope")
def conditions_by_helper(draft: Draft) -> None:
    """Writes `_both(a, b)` for `a and b`, and `_either(a, b)` for `or`."""
    helpers = set()
    for test in _conditions(draft):
        word, name = ("and", "_both") if isinstance(test.op, ast.And) else ("or", "_either")
        parts = list(map(draft.of, test.values))
        is_eager = not spots.holds(test, ast.Call, ast.Subscript)
        if is_eager and len(parts) == 2 and f" {word} ".join(parts) == draft.of(test):
            draft.replace(test, f"{name}({', '.join(parts)})")
            helpers.add(f"def {name}(a: bool, b: bool) -> bool:\n    return a {word} b\n")
    if helpers:
        draft.append("\n\n".join(sorted(helpers)))


@rewrites(Row.HIDE, Naive.RADON, "hidden_code")
def conditions_in_strings(draft: Draft) -> None:
    """Writes `eval("a and b")` for `a and b`."""
    for test in _conditions(draft):
        if last_line(test) == test.lineno:
            draft.replace(test, f"eval({draft.of(test)!r})")


@rewrites(Row.HIDE, Naive.RADON, "every_scope")
def ifs_as_arithmetic(draft: Draft) -> None:
    """Writes `total += 5 * bool(test)` for `if test: total += 5`."""
    for function in _branchy(draft):
        for node in draft.statements(function):
            match node:
                case ast.If(test, [ast.AugAssign(_, op, ast.Constant(int())) as only], []):
                    if isinstance(op, ast.Add | ast.Sub) and last_line(node) == node.lineno + 1:
                        draft.replace(node, f"{draft.of(only)} * bool({draft.of(test)})")


@rewrites(Row.HIDE, Naive.RUFF, "respelled_branches")
def ifs_as_expressions(draft: Draft) -> None:
    """Writes simple `if` statements as expressions, which McCabe's count leaves out."""
    for function in _branchy(draft):
        for node in draft.statements(function):
            if not isinstance(node, ast.If) or node.orelse or len(node.body) > 1:
                continue
            test, only = draft.of(node.test), node.body[0]
            if draft.of(node) != f"if {test}:\n{draft.margin(only)}{draft.of(only)}":
                continue
            match only:
                case ast.Expr(ast.Call()):
                    draft.replace(node, f"({test}) and {draft.of(only)}")
                case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(int())):
                    draft.replace(node, f"{draft.of(only)} if ({test}) else 0")


@rewrites(Row.HIDE, Naive.RADON, "summed_excess")
def pad_with_functions(draft: Draft) -> None:
    """Adds twenty empty functions, to bring the mean complexity down."""
    if _branchy(draft):
        draft.append("\n\n".join(f"def _step_{n}() -> None:\n    pass\n" for n in range(20)))


@rewrites(Row.HIDE, Naive.RADON, "moved_findings")
def delegate_to_helper(draft: Draft) -> None:
    """Moves each complex function's whole body to a private helper."""
    for function in _branchy(draft):
        spots.delegate(draft, function)


def _inner_loops(draft: Draft, function: Function) -> Iterator[tuple[ast.stmt, ast.For]]:
    """For each of the function's own loops, the last that lies in it."""
    for outer in function.body:
        inner = [
            loop
            for loop in draft.statements(outer)
            if isinstance(loop, ast.For) and not spots.holds(loop, *_LEAVES_A_LOOP)
        ]
        if isinstance(outer, ast.For) and inner and not inner[-1].orelse:
            yield outer, inner[-1]


@rewrites(Row.HIDE, Naive.RADON, "followed_calls")
def inner_loop_to_helper(draft: Draft) -> None:
    """Moves the inner one of two nested loops to a local helper."""
    for function in functions(draft.tree):
        loops = _inner_loops(draft, function) if spots.movable_body(draft, function) else ()
        for number, (outer, loop) in enumerate(loops):
            inside = set(spots.names_in(loop))
            outside = [name for name in spots.names_in(function) if name not in inside]
            bound = {name.id for name in outside if isinstance(name.ctx, ast.Store)}
            bound |= {parameter.arg for parameter in spots.parameters(function)}
            stored = {name.id for name in spots.names_in(loop, ast.Store)}
            if (stored - bound) & {name.id for name in outside}:
                continue
            given = ", ".join(sorted({n.id for n in spots.names_in(loop.iter)} & bound - stored))
            shared = f"nonlocal {', '.join(sorted(stored & bound))}\n" if stored & bound else ""
            lines = draft.between(loop.lineno, last_line(loop)).splitlines(True)
            body = "".join(line.removeprefix(draft.margin(loop)) for line in lines)
            call = f"walk_{number}({given})"
            draft.before(outer, f"\ndef {call}:\n{indented(shared + body, '    ')}\n")
            draft.replace_lines(loop.lineno, last_line(loop), f"{draft.margin(loop)}{call}\n")
