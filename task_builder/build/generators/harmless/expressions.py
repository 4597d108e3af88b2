"""Writes expressions from the text of others, with the brackets that they need and no more."""

from __future__ import annotations

import ast
from enum import IntEnum

from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import Placed, parsed


class Binding(IntEnum):
    """How tightly an expression holds together."""

    LOOSE = 0
    CONDITIONAL = 1
    OR = 2
    AND = 3
    NOT = 4
    COMPARISON = 5
    ARITHMETIC = 6
    ATOM = 7


SIGNS: dict[type[ast.cmpop], str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
_OPPOSITES = {"==": "!=", "is": "is not", "in": "not in"}
_OPPOSITES |= {b: a for a, b in _OPPOSITES.items()}
# Sets and NaN are neither less nor at least, so these hold only for whole numbers.
_OPPOSITE_ORDERS = {"<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def _binding(node: ast.AST) -> Binding:
    match node:
        case ast.NamedExpr() | ast.Yield() | ast.YieldFrom() | ast.Tuple() | ast.Starred():
            return Binding.LOOSE
        case ast.IfExp() | ast.Lambda():
            return Binding.CONDITIONAL
        case ast.BoolOp(op):
            return Binding.OR if isinstance(op, ast.Or) else Binding.AND
        case ast.UnaryOp(ast.Not()):
            return Binding.NOT
        case ast.Compare():
            return Binding.COMPARISON
        case ast.BinOp() | ast.UnaryOp() | ast.Await():
            return Binding.ARITHMETIC
    return Binding.ATOM


def bracketed(text: str, needed: Binding) -> str:
    # Inside a list's brackets any expression parses, and one in its own starts a column later.
    try:
        outer = getattr(parsed(f"[{text}]").body[0], "value", None)
    except SyntaxError:
        return f"({text})"
    if not isinstance(outer, ast.List) or len(outer.elts) != 1 or text.endswith(","):
        return f"({text})" if needed > Binding.LOOSE else text
    node = outer.elts[0]
    is_whole = node.col_offset > 1 or (isinstance(node, ast.Tuple) and text.startswith("("))
    return text if is_whole or _binding(node) >= needed else f"({text})"


def operand(s: Snippet, node: ast.expr, needed: Binding) -> str:
    return bracketed(s.of(node), needed)


def _needed_at(s: Snippet, node: ast.expr) -> Binding:
    match above := s.parent[node]:
        case ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return _binding(above)
        case ast.Compare():
            return Binding.ARITHMETIC
        case ast.IfExp() | ast.comprehension():
            return Binding.OR
        case ast.Call(inner) | ast.Subscript(inner):
            return Binding.ATOM if inner is node else Binding.CONDITIONAL
        case ast.BinOp() | ast.UnaryOp() | ast.Attribute() | ast.Starred() | ast.Await():
            return Binding.ATOM
        case ast.Return() | ast.Assign():
            return Binding.LOOSE
    return Binding.CONDITIONAL


def put(s: Snippet, node: ast.expr, text: str) -> list[Edit]:
    """Puts an expression in another's place."""
    start, end = s.span(node)
    is_bracketed = s.text[start - 1] + s.text[end] == "()" and type(s.parent[node]) is not ast.Call
    return s.swap(node, text if is_bracketed else bracketed(text, _needed_at(s, node)))


def is_one_line(*nodes: Placed) -> bool:
    return all(node.lineno == node.end_lineno for node in nodes)


def is_plain(node: ast.expr) -> bool:
    """Whether it may be evaluated twice, or at another moment, to the same effect."""
    if isinstance(node, ast.Attribute):
        return is_plain(node.value)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.operand, ast.Constant)
    return isinstance(node, ast.Name | ast.Constant)


def is_whole_number(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name("len" | "ord" | "int")):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return is_whole_number(left) and is_whole_number(right)
    return isinstance(node, ast.Constant) and type(node.value) is int


def is_boolean(node: ast.expr) -> bool:
    match node:
        case ast.UnaryOp(ast.Not()):
            return True
        case ast.Compare(left, ops, [right, *_]):
            exact = all(isinstance(op, ast.Is | ast.IsNot | ast.In | ast.NotIn) for op in ops)
            return exact or (is_whole_number(left) and is_whole_number(right))
        case ast.Call(ast.Name(name)):
            return name in ("isinstance", "issubclass", "hasattr", "callable", "any", "all", "bool")
        case ast.Call(ast.Attribute(_, name)):
            return name in ("startswith", "endswith", "isdigit", "isalpha", "isspace", "isupper")
        case ast.BoolOp(_, values):
            return all(map(is_boolean, values))
    return False


def is_test(s: Snippet, node: ast.AST) -> bool:
    """Whether only its truth matters."""
    above = s.parent[node]
    if isinstance(above, ast.BoolOp):
        return is_test(s, above)
    if isinstance(above, ast.If | ast.While | ast.IfExp):
        return above.test is node
    return isinstance(above, ast.UnaryOp) and isinstance(above.op, ast.Not)


def compared(s: Snippet, left: ast.expr, sign: str, right: ast.expr) -> str:
    sides = [operand(s, side, Binding.ARITHMETIC) for side in (left, right)]
    return f"{sides[0]} {sign} {sides[1]}"


def joined(op: ast.boolop, parts: list[str]) -> str:
    word = " or " if isinstance(op, ast.Or) else " and "
    needed = Binding.AND if isinstance(op, ast.And) else Binding.NOT
    return word.join(bracketed(part, needed) for part in parts)


def negated(s: Snippet, node: ast.expr) -> str:
    """A test with the opposite truth, as a person would write it."""
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            return s.of(inner)
        case ast.Compare(left, [op], [right]):
            are_whole = is_whole_number(left) and is_whole_number(right)
            opposites = _OPPOSITES | _OPPOSITE_ORDERS if are_whole else _OPPOSITES
            if sign := opposites.get(SIGNS[type(op)]):
                return compared(s, left, sign, right)
        case ast.BoolOp(op, values):
            other = ast.And() if isinstance(op, ast.Or) else ast.Or()
            return joined(other, [negated(s, value) for value in values])
    return f"not {operand(s, node, Binding.COMPARISON)}"
