"""The sorts of mutation. Each gives the changes that it can make to one syntax node."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from task_builder.build.mutations.code import Code
from task_builder.source.splicing import Edit
from whetstone.tasks.truth import Category

Changes = Callable[[ast.AST, Code], Iterable[Edit]]
Operators = Mapping[type[ast.AST], tuple[str, str]]

_BOUNDARIES: Operators = {
    ast.Lt: ("<", "<="),
    ast.LtE: ("<=", "<"),
    ast.Gt: (">", ">="),
    ast.GtE: (">=", ">"),
}
_OPPOSITES: Operators = {
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
    ast.Lt: ("<", ">"),
    ast.Gt: (">", "<"),
}
_ARITHMETIC: Operators = {
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "+"),
    ast.Div: ("/", "//"),
    ast.FloorDiv: ("//", "/"),
    ast.Mod: ("%", "//"),
    ast.BitOr: ("|", "&"),
    ast.BitAnd: ("&", "|"),
}
_PAIRS = (
    "min max, any all, startswith endswith, lstrip rstrip, find rfind, lower upper, keys values,"
    " partition rpartition, ljust rjust, floor ceil, match search, append extend"
)
_SIBLINGS = {"strip": "rstrip", "rsplit": "split", "sorted": "list", "reversed": "iter"} | {
    name: other
    for pair in map(str.split, _PAIRS.split(","))
    for name, other in (pair, reversed(pair))
}
_FINISHERS = frozenset({"strip", "lstrip", "rstrip", "lower", "upper", "copy", "casefold"})
_CONVERTERS = frozenset({"abs", "sorted", "reversed", "list", "tuple", "int", "str", "bool", "set"})
_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)
_MAX_DROPPED_CHARS = 45


def _comparisons(table: Operators) -> Changes:
    def changes(node: ast.AST, code: Code) -> Iterator[Edit]:
        if isinstance(node, ast.Compare):
            operands = pairwise([node.left, *node.comparators])
            for operator, (left, right) in zip(node.ops, operands, strict=True):
                if type(operator) in table:
                    yield from code.between(left, right, *table[type(operator)])

    return changes


def _arithmetic(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
            if type(operator) in _ARITHMETIC and not any(map(_is_sequence, ast.walk(node))):
                yield from code.between(left, right, *_ARITHMETIC[type(operator)])


def _is_sequence(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_text or isinstance(node, ast.List | ast.Tuple | ast.JoinedStr)


def _overwriting(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
        yield from code.between(node.target, node.value, "+=", "=")


def _connective(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.BoolOp) and len(node.values) == 2:
        old, new = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
        yield from code.between(node.values[0], node.values[1], old, new)


def _dropped_condition(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.BoolOp):
        for left, right in pairwise(node.values):
            if code.text[code.end(left) : code.start(right)].strip() in ("and", "or"):
                if len(code.of(right)) <= _MAX_DROPPED_CHARS:
                    yield Edit(code.end(left), code.end(right), "")
                if len(code.of(left)) <= _MAX_DROPPED_CHARS and left is node.values[0]:
                    yield Edit(code.start(left), code.start(right), "")


def _dropped_not(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.UnaryOp) and code.of(node) == f"not {code.of(node.operand)}":
        yield code.replacing(node, code.of(node.operand))


def _truthiness(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.Compare(ast.Name() | ast.Attribute() as value, [operator], [ast.Constant(None)]):
            if isinstance(operator, ast.Is | ast.IsNot):
                yield code.replacing(node, "not " * isinstance(operator, ast.Is) + code.of(value))


def _number(node: ast.AST, code: Code) -> Iterator[Edit]:
    # A large constant cannot be worked out from its surroundings.
    if isinstance(node, ast.Constant) and type(node.value) is int and node.value <= 12:
        before = code.text[code.start(node) - 3 : code.start(node)].rstrip(" ")[-1:]
        if code.of(node).isdecimal():
            yield code.replacing(node, str(node.value + 1))
            # Nobody writes `x + 0` or `x * 1`.
            if node.value > (2 if before in "+-*/%=" else 0):
                yield code.replacing(node, str(node.value - 1))


def _dropped_offset(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)) if isinstance(left, _ATOMS):
            if (
                code.text[code.start(node) - 1] + code.text[code.end(node) : code.end(node) + 1]
                != "()"
            ):
                yield code.replacing(node, code.of(left))


def _flag(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.Constant(bool(flag)) if not code.line(node.lineno).lstrip().startswith("while "):
            yield code.replacing(node, str(not flag))


def _swapped_arguments(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.Call) and not code.of(node.func).endswith(
        ("attr", "isinstance", "super")
    ):
        for first, second in pairwise(node.args):
            if isinstance(first, _ATOMS) and isinstance(second, _ATOMS):
                yield code.swapping(first, second)


def _swapped_values(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.IfExp(_, first, second) | ast.Tuple([first, second]):
            if all(isinstance(side, (*_ATOMS, ast.Constant)) for side in (first, second)):
                yield code.swapping(first, second)


def _wrong_variable(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        bound = {name: line for name, line in code.variables.items() if line < node.lineno}
        if node.id in bound:
            likeness = {n: _likeness(n, node.id) for n in bound if n != node.id}
            if likeness and likeness[twin := max(likeness, key=likeness.__getitem__)] >= 0.5:
                yield code.replacing(node, twin)


@lru_cache(maxsize=1 << 14)
def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def _wrong_function(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as callee) if name in _SIBLINGS:
            yield Edit(code.end(callee) - len(name), code.end(callee), _SIBLINGS[name])


def _dropped_call(node: ast.AST, code: Code) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Attribute(value, name), _, []) if name in _FINISHERS:
            if isinstance(value, _ATOMS):
                yield code.replacing(node, code.of(value))
        case ast.Call(ast.Name(name), [value], []) if name in _CONVERTERS:
            if isinstance(value, _ATOMS):
                yield code.replacing(node, code.of(value))


def _dropped_keyword(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.Call):
        arguments: list[ast.expr | ast.keyword] = [*node.args[-1:], *node.keywords]
        for before, keyword in pairwise(arguments):
            if code.text[code.end(before) : code.start(keyword)].strip() == ",":
                yield Edit(code.end(before), code.end(keyword), "")


def _loop_exit(node: ast.AST, code: Code) -> Iterator[Edit]:
    if isinstance(node, ast.Break | ast.Continue):
        yield code.replacing(node, "continue" if isinstance(node, ast.Break) else "break")


def _dropped_statement(node: ast.AST, code: Code) -> Iterator[Edit]:
    """A short update of some state, with no comment left behind to mark its place."""
    block = getattr(node, "body", None)
    if not isinstance(block, list) or len(block) < 2:
        return
    for before, statement in pairwise(block):
        match statement:
            case (
                ast.AugAssign()
                | ast.Expr(ast.Call(ast.Attribute()))
                | ast.Assign([ast.Attribute()])
            ):
                alone = code.line(statement.lineno).strip() == code.of(statement)
                follows = before.end_lineno == statement.lineno - 1
                if alone and follows and len(code.of(statement)) <= _MAX_DROPPED_CHARS:
                    yield code.replacing_lines(statement.lineno, statement.lineno, "")


SORTS: dict[str, tuple[Category, Changes]] = {
    "boundary": ("off_by_one", _comparisons(_BOUNDARIES)),
    "reversed comparison": ("logic_error", _comparisons(_OPPOSITES)),
    "wrong operator": ("logic_error", _arithmetic),
    "overwritten total": ("logic_error", _overwriting),
    "wrong connective": ("logic_error", _connective),
    "dropped condition": ("logic_error", _dropped_condition),
    "dropped negation": ("logic_error", _dropped_not),
    "truthiness for None": ("logic_error", _truthiness),
    "number off by one": ("off_by_one", _number),
    "dropped offset": ("off_by_one", _dropped_offset),
    "flipped flag": ("logic_error", _flag),
    "swapped arguments": ("logic_error", _swapped_arguments),
    "swapped values": ("logic_error", _swapped_values),
    "wrong variable": ("logic_error", _wrong_variable),
    "wrong function": ("logic_error", _wrong_function),
    "dropped call": ("logic_error", _dropped_call),
    "dropped keyword": ("logic_error", _dropped_keyword),
    "wrong loop exit": ("logic_error", _loop_exit),
    "dropped statement": ("logic_error", _dropped_statement),
}
