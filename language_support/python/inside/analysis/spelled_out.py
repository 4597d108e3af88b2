"""Loops and conditions that ruff would have shortened, in spellings that it does not know.

Each shape is wide, and much good code has it. One counts only where it is new in a function that
has lost a finding of its rule, so it is reported on the line where ruff would report that.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator

from .facts import Issue, Request
from .source import Source, dotted
from .usage import Usage


def find_spelled_out(source: Source, usage: Usage, request: Request) -> Iterator[Issue]:
    for code, (find, message) in _SHAPES.items():
        for node in find(source, usage) if code.startswith(tuple(request.select)) else ():
            yield source.suspect(code, node, message, "", "loop_spellings")


def _loops(source: Source) -> list[ast.stmt]:
    return [*source.every(ast.For), *source.every(ast.AsyncFor), *source.every(ast.While)]


def _named_in(source: Source, node: ast.AST) -> set[str]:
    return {dotted(inner) for inner in source.within(node) if isinstance(inner, ast.expr)} - {""}


def _counters(source: Source, usage: Usage) -> Iterator[ast.AST]:
    for node in dict.fromkeys(node for loop in _loops(source) for node in source.within(loop)):
        match node:
            case ast.AugAssign():
                yield node
            case (
                ast.Assign([target, *_], value)
                | ast.NamedExpr(target, value)
                | ast.AnnAssign(target, _, ast.expr() as value)
            ) if _named_in(source, target) & _named_in(source, value):
                yield node


def _look_ups(source: Source, usage: Usage) -> Iterator[ast.AST]:
    loops: list[ast.For | ast.comprehension]
    loops = [*source.every(ast.For), *source.every(ast.comprehension)]
    for loop in loops:
        keys, tables = _named_in(source, loop.target), _named_in(source, loop.iter)
        tables |= _named_in(source, source.followed(loop.iter))
        around = loop if isinstance(loop, ast.For) else source.parent[loop]
        for node in source.within(around):
            match node:
                case (
                    ast.Subscript(table, key)
                    | ast.Call(ast.Attribute(table, "get" | "__getitem__"), [key, *_])
                    | ast.Call(ast.Name("getitem") | ast.Attribute(_, "getitem"), [table, key])
                ) if dotted(key) in keys and dotted(table) in tables:
                    yield around
                    break


def _nested_tests(source: Source, usage: Usage) -> Iterator[ast.AST]:
    def acts(statement: ast.stmt) -> bool:
        names_a_value = isinstance(statement, ast.Assign) and type(statement.targets[0]) is ast.Name
        return not (names_a_value or usage.is_idle(statement))

    for outer in source.every(ast.If):
        match list(filter(acts, outer.body)):
            case [ast.If() as inner] if all(map(usage.is_idle, outer.orelse + inner.orelse)):
                yield outer


def _searches(source: Source, usage: Usage) -> Iterator[ast.AST]:
    for loop in _loops(source):
        if any(isinstance(node, ast.Return | ast.Break) for node in source.within(loop)):
            yield loop


def _fillings(source: Source, usage: Usage) -> Iterator[ast.AST]:
    """A comprehension leaves one loop fewer. ruff names the loop's last line."""
    for loop in _loops(source):
        last = loop
        while body := getattr(last, "body", None):
            last = body[-1]
        yield last


_SHAPES: dict[str, tuple[Callable[[Source, Usage], Iterator[ast.AST]], str]] = {
    "SIM113": (_counters, "A counter is still kept by hand"),
    "PLC0206": (_look_ups, "Each key of the dictionary is still looked up"),
    "SIM102": (_nested_tests, "The conditions are still nested"),
    "SIM110": (_searches, "A loop still does the work of `any` or `all`"),
    "PERF401": (_fillings, "A loop still fills the list"),
    "PERF403": (_fillings, "A loop still fills the dictionary"),
}
