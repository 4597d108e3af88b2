"""Shapes of code that decide whether repeated work is a fault: tables, caches and cursors."""

from __future__ import annotations

import ast

from .source import Function, Source, dotted, last_name, parameters

_CACHES = frozenset({"functools.cache", "functools.lru_cache", "functools.cached_property"})
_SMALLEST_USEFUL_CACHE = 16


def _names(source: Source, node: ast.AST | None) -> set[str]:
    return {n.id for n in source.within(node) if isinstance(n, ast.Name)} if node else set()


def builds_on(value: ast.expr, name: str) -> bool:
    """Whether an expression is a copy of the variable with more joined on."""
    parts: list[ast.expr]
    match value:
        case ast.BinOp(ast.Constant(str()), ast.Mod(), ast.Tuple(items)):
            parts = items
        case ast.BinOp(left, ast.Add(), right):
            if isinstance(left, ast.BinOp) and builds_on(left, name):
                return True
            parts = [left, right]
        case ast.JoinedStr(values):
            parts = [part.value for part in values if isinstance(part, ast.FormattedValue)]
        case ast.Call(ast.Attribute(_, "join"), [ast.List(items) | ast.Tuple(items)]):
            parts = items
        case ast.Call(
            ast.Attribute(owner, "format" | "__add__" | "add" | "iadd" | "concat"), items
        ):
            parts = [owner, *items] if last_name(value.func) == "__add__" else items
        case ast.List(items):
            parts = [item.value for item in items if isinstance(item, ast.Starred)]
        case _:
            return False
    return bool(name) and name in map(_copied, parts)


def _copied(node: ast.expr) -> str:
    """`text` for `text`, `str(text)`, `text[:]` and `text or ""`."""
    match node:
        case ast.Call(ast.Name("str" | "list"), [inner]) | ast.BoolOp(ast.Or(), [inner, _]):
            return _copied(inner)
        case ast.Subscript(inner, ast.Slice(None | ast.Constant(0), None)):
            return _copied(inner)
    return dotted(node)


def restarted_names(source: Source, loop: ast.AST) -> set[str]:
    """Variables that a loop empties as it goes, so that they do not grow with it."""
    names = set()
    for node in source.within(loop):
        match node:
            case ast.Assign([ast.Name(name)], value) if node not in source.unreachable:
                is_empty = isinstance(value, ast.List | ast.Constant | ast.Dict | ast.Name)
                if is_empty and name not in _names(source, value):
                    names.add(name)
            case ast.Attribute(ast.Name(name), "clear") if node not in source.unreachable:
                names.add(name)
    return names


def counter_and_bound(source: Source, loop: ast.While) -> tuple[str, ast.expr | None]:
    """`i` and `n` of `while i < n`, where the body moves `i` on."""
    moved = {
        name.id
        for name in source.within(loop)
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    }
    for test in source.within(loop.test):
        match test:
            case ast.Compare(ast.Name(name), [ast.Lt() | ast.LtE() | ast.NotEq()], [bound]):
                pass
            case ast.Compare(bound, [ast.Gt() | ast.GtE()], [ast.Name(name)]):
                pass
            case _:
                continue
        if name in moved and not _names(source, bound) & moved:
            return name, bound
    return "", None


def fills_table(
    source: Source, loop: ast.AST, target: ast.AST | None, over: ast.expr, outer: ast.AST
) -> bool:
    """Whether an inner loop walks a grid, or builds on earlier entries of a table.

    Either does one piece of work for each cell that the answer needs.
    """
    inner_names = _names(source, target)
    outer_targets = [g.target for g in getattr(outer, "generators", [])]
    outer_names = {
        name
        for each in outer_targets or [getattr(outer, "target", None)]
        for name in _names(source, each)
    } - inner_names
    cells = [node for node in source.within(loop) if isinstance(node, ast.Subscript)]
    for cell in cells:
        if isinstance(cell.value, ast.Subscript) and _is_range(over):
            row, column = _names(source, cell.value.slice), _names(source, cell.slice)
            if (row & outer_names and column & inner_names) or (
                row & inner_names and column & outer_names
            ):
                return True
    function = source.function[loop]
    given = {parameter.arg for parameter in parameters(function)} if function else set()
    written = {
        last_name(node.value)
        for node in source.within(outer)
        if (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.Attribute) and node.attr == "append")
        if not isinstance(source.parent[node], ast.Tuple)
    } - given
    return any(
        isinstance(cell.slice, ast.BinOp)
        and isinstance(cell.slice.op, ast.Sub)
        and last_name(cell.value) in written
        and bool(_names(source, cell.slice) & inner_names)
        for cell in cells
    )


def _is_range(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) == "range"


def moves_by_a_step(source: Source, function: Function, call: ast.Call) -> bool:
    """Whether a call asks the caller's question again, a step away, and not of a part of it.

    Calls like `f(n - 1)` and `f(n - 2)` overlap. Those on a tree's children or on halves do not.
    """
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    given = {parameter.arg for parameter in parameters(function)}
    if isinstance(call.func, ast.Attribute) and last_name(call.func.value) not in ("self", "cls"):
        return False
    stepped = False
    for argument in arguments:
        if isinstance(argument, ast.Name) and argument.id not in given:
            argument = _only_value(source, function, argument)
        match argument:
            case ast.BinOp(ast.Name(name), ast.Add() | ast.Sub()) if name in given:
                stepped = True
            case ast.Subscript(ast.Name(name), ast.Slice(lower, upper)) if name in given:
                if _names(source, lower) or _names(source, upper):
                    return False
                stepped = True
            case ast.Name(name) if name in given:
                pass
            case _ if not isinstance(argument, ast.Constant):
                return False
    return stepped


def _only_value(source: Source, function: Function, name: ast.Name) -> ast.expr:
    values = source.local_values.get((function, name.id), [])
    return values[0] if len(values) == 1 else name


def _is_cache(source: Source, node: ast.expr) -> bool:
    if not isinstance(node, ast.Call):
        return source.qualified(node) in _CACHES
    for size in (*node.args[:1], *(k.value for k in node.keywords if k.arg == "maxsize")):
        value = getattr(source.followed(size), "value", None)
        if isinstance(value, int) and value < _SMALLEST_USEFUL_CACHE:
            return False
    return _is_cache(source, node.func)


def cache_decorators(source: Source, function: Function) -> tuple[bool, tuple[str, ...]]:
    """Whether the standard library caches a function, and the names of its decorators."""
    wrappers = list(function.decorator_list)
    rebound = source.globals.get(function.name)
    if isinstance(rebound, ast.Call):
        wrappers.append(rebound.func)
    names = tuple(last_name(w.func if isinstance(w, ast.Call) else w) for w in wrappers)
    return any(_is_cache(source, wrapper) for wrapper in wrappers), names


def keeps_results(source: Source, function: Function) -> bool:
    """Whether it looks in a container, and fills it, and the container outlives the call."""
    read, filled, passed_on = set[str](), set[str](), set[str]()
    for node in source.within(function):
        match node:
            case _ if node in source.unreachable:
                pass
            case ast.Subscript(owner, _, ast.Store()):
                filled.add(dotted(owner))
            case ast.Attribute(owner, "add" | "setdefault"):
                filled.add(dotted(owner))
            case ast.Attribute(owner, "get") | ast.Compare(_, [ast.In() | ast.NotIn()], [owner]):
                read.add(dotted(owner))
            case ast.Try([ast.Return(ast.Subscript(owner))]):
                read.add(dotted(owner))
            case ast.Call(_, arguments, keywords):
                passed_on.update(map(dotted, [*arguments, *(k.value for k in keywords)]))
    has_closure = any(isinstance(n, Function) for n in source.own(function))
    return any(
        has_closure or name in passed_on or (function, name) not in source.local_values
        for name in (read & filled) - {""}
    )
