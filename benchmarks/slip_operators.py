"""The slips that `slips.py` plays. They are on purpose not the builder's mutations."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias, TypeVar

_T = TypeVar("_T")
Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
_Loop: TypeAlias = ast.For | ast.While
_Simple: TypeAlias = ast.Assign | ast.AugAssign | ast.Expr
_Exit: TypeAlias = ast.Return | ast.Raise | ast.Continue | ast.Break
_Located: TypeAlias = ast.stmt | ast.expr

_ACCUMULATORS = {"append", "extend", "insert", "pop", "popitem", "remove", "write", "writeline"}
_COPIERS = {"list", "dict", "set", "tuple", "sorted", "copy", "deepcopy"}
_CLEANERS = {"strip", "lstrip", "rstrip", "lower", "upper", "copy", "replace"}


class Edit(NamedTuple):
    """Neighbouring statements, or one expression, and what takes their place."""

    old: Sequence[_Located]
    new: Sequence[_Located]


Operator: TypeAlias = Callable[[Function], Iterator[Edit]]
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


def _nodes(function: Function) -> Iterator[ast.AST]:
    """What the function runs, which leaves out annotations and the insides of f-strings."""
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.JoinedStr):
            hints = getattr(node, "annotation", None), getattr(node, "returns", None)
            waiting += [child for child in ast.iter_child_nodes(node) if child not in hints]


def _neighbours(function: Function) -> Iterator[tuple[ast.stmt, ast.stmt]]:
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
def moved_into_block(function: Function) -> Iterator[Edit]:
    for block, after in _neighbours(function):
        can_move = isinstance(after, _Simple | _Exit)
        if can_move and isinstance(block, ast.If | _Loop) and not _leaves(block.body):
            yield Edit([block, after], [_with(block, body=[*block.body, after])])


@_operator
def moved_out_of_block(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.If | _Loop) and len(node.body) > 1:
            yield Edit([node], [_with(node, body=node.body[:-1]), node.body[-1]])


@_operator
def hoisted_above_guard(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.If) and len(node.body) > 1:
            first = node.body[0]
            if isinstance(first, _Simple) and not isinstance(first.value, ast.Constant | ast.Name):
                yield Edit([node], [first, _with(node, body=node.body[1:])])


@_operator
def reordered(function: Function) -> Iterator[Edit]:
    for first, second in _neighbours(function):
        feeds = _writes(first) & (_places(second, ast.Load) | _writes(second))
        if not isinstance(second, _Exit) and (feeds or _writes(second) & _places(first, ast.Load)):
            yield Edit([first, second], [second, first])


@_operator
def elif_to_if(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.If(body=body, orelse=[ast.If() as rest]) if not _leaves(body):
                yield Edit([node], [_with(node, orelse=[]), rest])


@_operator
def if_to_elif(function: Function) -> Iterator[Edit]:
    for first, second in _neighbours(function):
        match first, second:
            case ast.If(body=body, orelse=[]), ast.If() if not _leaves(body):
                yield Edit([first, second], [_with(first, orelse=[second])])


@_operator
def lost_else(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.If(orelse=[] | [ast.If()]):
                pass
            case ast.If(body=body, orelse=rest) if not _leaves(body):
                yield Edit([node], [_with(node, orelse=[]), *rest])


@_operator
def loop_ends_early(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, _Loop) and not _leaves(node.body):
            yield Edit([node], [_with(node, body=[*node.body, ast.Break()])])
        elif isinstance(node, ast.Continue):
            yield Edit([node], [ast.Break()])


@_operator
def loop_skips_item(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.For | ast.comprehension):
            for template in ("[*{}][1:]", "[*{}][:-1]"):
                yield Edit([node.iter], [_expression(template, node.iter)])


@_operator
def pair_exchanged(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.DictComp(key=key, value=value):
                yield Edit([node], [_with(node, key=value, value=key)])
            case ast.For(target=ast.Tuple() as pair) | ast.Assign(targets=[ast.Tuple() as pair]):
                yield Edit([pair], [_with(pair, elts=pair.elts[::-1])])
            case ast.Return(value=ast.Tuple(elts=[a, b]) as pair) if ast.dump(a) != ast.dump(b):
                yield Edit([pair], [_with(pair, elts=[b, a])])


@_operator
def applied_twice(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.AugAssign) or (
            isinstance(node, ast.Expr) and _method(node.value) in _ACCUMULATORS
        ):
            yield Edit([node], [node, node])


@_operator
def overwritten(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.AugAssign):
            yield Edit([node], [ast.Assign([node.target], node.value, lineno=node.lineno)])


@_operator
def except_changed(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.ExceptHandler) and (caught := node.type):
            if isinstance(caught, ast.Tuple):
                yield from (Edit([caught], [one]) for one in caught.elts)
            other = "ValueError" if ast.unparse(caught) == "Exception" else "Exception"
            yield Edit([caught], [ast.Name(other)])


@_operator
def wrong_exception(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            other = "TypeError" if ast.unparse(node.exc.func) == "ValueError" else "ValueError"
            yield Edit([node.exc.func], [ast.Name(other)])


@_operator
def forgotten_copy_or_cleaning(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Call(func=ast.Name(id=name), args=[only]) if name in _COPIERS:
                yield Edit([node], [only])
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _CLEANERS:
                yield Edit([node], [owner])


@_operator
def stale_value(function: Function) -> Iterator[Edit]:
    """`x = f(x)` loses its left side."""
    for node in _nodes(function):
        if isinstance(node, ast.Assign) and _places(node, ast.Store) & _places(node, ast.Load):
            yield Edit([node], [ast.Expr(node.value)])


@_operator
def wrong_default(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr="get"), args=[key, *default]):
                yield Edit([node], [_expression("{}[{}]", owner, key)])
                if default and ast.unparse(default[0]) != "None":
                    yield Edit([node], [_with(node, args=[key])])
            case ast.Call(func=ast.Name(id="getattr"), args=[owner, name, _]):
                yield Edit([node], [_with(node, args=[owner, name])])


@_operator
def item_lost(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.Tuple | ast.List | ast.Set) and len(node.elts) > 1:
            for lost in node.elts:
                yield Edit([node], [_with(node, elts=[e for e in node.elts if e is not lost])])
        elif isinstance(node, ast.Dict) and node.keys:
            yield Edit([node], [_with(node, keys=node.keys[:-1], values=node.values[:-1])])


@_operator
def none_taken_for_empty(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(value=None)]):
                template = "not {}" if isinstance(node.ops[0], ast.Is) else "bool({})"
                yield Edit([node], [_expression(template, node.left)])
            case ast.If(test=ast.Name() | ast.Attribute() as test):
                yield Edit([test], [_expression("{} is not None", test)])


@_operator
def exact_type(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        match node:
            case ast.Call(func=ast.Name(id="isinstance"), args=[value, kind]):
                template = "type({}) in {}" if isinstance(kind, ast.Tuple) else "type({}) is {}"
                yield Edit([node], [_expression(template, value, kind)])


@_operator
def forgotten_return(function: Function) -> Iterator[Edit]:
    for node in _nodes(function):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
            yield Edit([node], [ast.Expr(node.value)])
