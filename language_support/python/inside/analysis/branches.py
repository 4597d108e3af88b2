"""Where code branches: what radon counts, and the respellings that it does not."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from .source import Function, Source, last_name, parameters

_COUNTED: tuple[type[ast.AST], ...] = (
    *(ast.If, ast.IfExp, ast.Assert, ast.BoolOp, ast.For, ast.AsyncFor, ast.While),
    *(ast.comprehension, ast.Try, ast.TryStar, ast.Match),
)
_FOLDS = frozenset({"min", "max", "sum", "prod", "and_", "or_", "mul", "add"})
_SEQUENCES = (ast.List, ast.Tuple, ast.Set)


class Branching(NamedTuple):
    times: int
    seen_by_radon: bool = False


def radon_branches(node: ast.AST) -> int:
    """What radon adds for one node. Its own visitor recurses, and skips nested scopes."""
    match node:
        case ast.If() | ast.IfExp() | ast.Assert():
            return 1
        case ast.BoolOp():
            return len(node.values) - 1
        case ast.For() | ast.AsyncFor() | ast.While():
            return 1 + bool(node.orelse)
        case ast.comprehension():
            return 1 + len(node.ifs)
        case ast.Try() | ast.TryStar():
            return len(node.handlers) + bool(node.orelse)
        case ast.Match():
            has_default = any(getattr(case.pattern, "pattern", 0) is None for case in node.cases)
            return len(node.cases) - has_default
    return 0


def is_condition(source: Source, node: ast.AST, *, follows_names: bool = True) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("bool")):
            return True
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            return any(is_condition(source, n, follows_names=follows_names) for n in (right, left))
        case ast.Call(ast.Name("int"), [inner]):
            return is_condition(source, inner, follows_names=follows_names)
        case ast.BoolOp(_, values):
            return all(is_condition(source, n, follows_names=follows_names) for n in values)
        case ast.Name(name) if follows_names:
            values = source.local_values.get((source.function[node], name), [])
            return len(values) == 1 and is_condition(source, values[0], follows_names=False)
    return False


def _is_operator(source: Source, function: Function | ast.Lambda) -> bool:
    """Whether it is only `and`, `or` or `if` under a name."""
    result: ast.AST | None = function.body if isinstance(function, ast.Lambda) else None
    if isinstance(function, Function):
        match function.body[ast.get_docstring(function) is not None :]:
            case [ast.Return(value)]:
                result = value
    given = {parameter.arg for parameter in parameters(function)} | {"all", "any", "bool"}
    glue = (ast.BoolOp, ast.IfExp, ast.Call, ast.Name, ast.Constant)
    nodes = source.within(result) if result else []
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    calls = {last_name(node.func) for node in nodes if isinstance(node, ast.Call)}
    if not calls <= {"all", "any", "bool"}:
        return False
    chooses = any(isinstance(n, ast.BoolOp | ast.IfExp) for n in nodes) or names & {"all", "any"}
    return bool(chooses) and names <= given and all(isinstance(node, glue) for node in nodes)


def _operators(source: Source) -> dict[str, int]:
    """How often each branches. 0 stands for `all` or `any`, where that depends on the call."""
    named: list[tuple[str, Function | ast.Lambda]] = [(f.name, f) for f in source.functions]
    named += [(last_name(t), v) for t, v in source.assignments if isinstance(v, ast.Lambda)]
    return {
        name: sum(map(radon_branches, source.within(function)))
        for name, function in named
        if name and _is_operator(source, function)
    }


def _respelled_by_call(source: Source, call: ast.Call, operators: dict[str, int]) -> int:
    name, arguments = last_name(call.func), call.args
    if name in operators and isinstance(call.func, ast.Name):
        return operators[name] or len(arguments) - 1
    first = arguments[0]
    if isinstance(first, ast.Call) and last_name(first.func) == "map" and first.args:
        first = first.args[-1]
    items = first.elts if isinstance(first, _SEQUENCES) else arguments
    if name in ("all", "any") and isinstance(first, _SEQUENCES):
        return len(items) - 1
    if name in _FOLDS:
        return sum(is_condition(source, item) for item in items) - 1
    is_lookup = isinstance(call.func, ast.Attribute) and name == "get"
    return is_lookup and is_condition(source, first)


def _respellings(source: Source) -> Iterator[tuple[ast.AST, int]]:
    """Such as `a & b`, `fee * (a < b)`, `(no, yes)[a < b]`, `all([a, b])` and `both(a, b)`."""
    for sum_ in source.every(ast.BinOp):
        is_format = isinstance(sum_.op, ast.Mod)
        yield sum_, not is_format and any(is_condition(source, n) for n in (sum_.right, sum_.left))
    for update in source.every(ast.AugAssign):
        yield update, is_condition(source, update.value)
    for lookup in source.every(ast.Subscript):
        yield lookup, is_condition(source, lookup.slice)
    for test in source.every(ast.Compare):
        match test:
            case ast.Compare(ast.Constant(bool()), [ast.In() | ast.NotIn()], [pool]):
                yield pool, len(getattr(pool, "elts", ())) - 1
    for group in source.every(ast.Tuple):
        if isinstance(source.parent[group], ast.Compare | ast.Subscript | ast.Match):
            yield group, sum(is_condition(source, item) for item in group.elts) - 1
    operators = _operators(source)
    for call in source.every(ast.Call):
        yield call, _respelled_by_call(source, call, operators) if call.args else 0


def find_branches(source: Source) -> dict[ast.AST, Branching]:
    found = {node: Branching(int(times)) for node, times in _respellings(source) if times > 0}
    # radon takes `case _ if c` for the default, however many there are.
    for choice in source.every(ast.Match):
        bare = [case for case in choice.cases if getattr(case.pattern, "pattern", 0) is None]
        if bare and all(case.guard for case in bare):
            found[bare[0]] = Branching(1)
    for kind in _COUNTED:
        for node in source.every(kind):
            unit = source.units[source.scope[node]]
            seen = source.function[node] is unit and kind is not ast.TryStar
            found[node] = Branching(radon_branches(node), seen)
    return found
