"""Other spellings of an expression. Each rule gives the edits for one node, or None."""

from __future__ import annotations

import ast
import re

from task_builder.build.generators.harmless.expressions import (
    SIGNS,
    Binding,
    bracketed,
    compared,
    is_one_line,
    is_plain,
    is_test,
    is_whole_number,
    joined,
    negated,
    operand,
    put,
)
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_SAME_BOUND = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}
_SIMPLE_STRING = re.compile(r"""(['"])[^\\{}]*\1""")


def mirror_comparison(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Compare(left, [op], [right]) if is_one_line(node):
            sides = left, right
            sign = _MIRRORED.get(SIGNS[type(op)])
            has_literal = any(isinstance(side, ast.Constant | ast.UnaryOp) for side in sides)
            is_safe = any(isinstance(side, ast.Name) for side in sides) or all(map(is_plain, sides))
            has_walrus = ":=" in s.of(node)
            if sign and is_safe and not has_literal and not has_walrus:
                return s.swap(node, compared(s, right, sign, left))
    return None


def restate_bound(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`len(a) > 1` as `len(a) >= 2`."""
    match node:
        case ast.Compare(left, [op], [ast.Constant(int(bound))]) if is_whole_number(left):
            sign, change = _SAME_BOUND.get(SIGNS[type(op)], ("", 0))
            if sign and is_one_line(node) and bound < 10:
                return s.swap(node, f"{s.of(left)} {sign} {bound + change}")
    return None


def unchain_comparison(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Compare(low, [first, second], [middle, high]):
            if is_plain(middle) and is_one_line(node):
                lower = compared(s, low, SIGNS[type(first)], middle)
                if is_plain(low) and (sign := _MIRRORED.get(SIGNS[type(first)])):
                    lower = compared(s, middle, sign, low)
                return put(s, node, f"{lower} and {compared(s, middle, SIGNS[type(second)], high)}")
    return None


def gather_negations(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`not a or not b` as `not (a and b)`."""
    if isinstance(node, ast.BoolOp) and is_one_line(node) and is_test(s, node):
        opposite = negated(s, node)
        if len(re.findall(r"not |!=", opposite)) < len(re.findall(r"not |!=", s.of(node))):
            return put(s, node, f"not ({opposite})")
    return None


def spread_negation(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.UnaryOp(ast.Not(), ast.BoolOp() as inner) if is_one_line(node):
            return put(s, node, negated(s, inner)) if is_test(s, node) else None
    return None


def spell_out_membership(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Compare(
            left, [ast.In() | ast.NotIn() as op], [ast.Tuple(items) | ast.List(items)]
        ):
            are_literals = all(isinstance(i, ast.Constant) and i.value is not None for i in items)
            if are_literals and 2 <= len(items) <= 3 and is_plain(left) and is_one_line(node):
                sign, word = ("==", " or ") if isinstance(op, ast.In) else ("!=", " and ")
                return put(s, node, word.join(compared(s, left, sign, item) for item in items))
    return None


def gather_equalities(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.BoolOp) or not is_one_line(node):
        return None
    wanted, sign = (ast.Eq, "in") if isinstance(node.op, ast.Or) else (ast.NotEq, "not in")
    subjects, items = set(), []
    for value in node.values:
        match value:
            case ast.Compare(left, [op], [ast.Constant() as item]) if is_plain(left):
                subjects.add(s.of(left))
                items += [s.of(item)] if isinstance(op, wanted) else []
    if len(subjects) != 1 or len(items) != len(node.values):
        return None
    return put(s, node, f"{subjects.pop()} {sign} ({', '.join(items)})")


def split_isinstance(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Call(ast.Name("isinstance"), [ast.Name(name), ast.Tuple([_, _] as kinds)]):
            if is_one_line(node) and all(map(is_plain, kinds)):
                tests = [f"isinstance({name}, {s.of(kind)})" for kind in kinds]
                return put(s, node, joined(ast.Or(), tests))
    return None


def invert_conditional(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.IfExp) or not is_one_line(node):
        return None
    test = bracketed(negated(s, node.test), Binding.OR)
    yes, no = (operand(s, arm, Binding.OR) for arm in (node.orelse, node.body))
    return s.swap(node, f"{yes} if {test} else {no}")


def toggle_zero_start(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`range(n)` as `range(0, n)` and `a[:n]` as `a[0:n]`, or the reverse."""
    match node:
        case ast.Call(ast.Name("range"), [stop]) if not isinstance(stop, ast.Starred):
            return s.swap(node, f"range(0, {s.of(stop)})")
        case ast.Call(ast.Name("range"), [ast.Constant(0), stop]):
            return s.swap(node, f"range({s.of(stop)})")
        case ast.Slice(None, ast.expr(), None):
            return s.swap(node, "0" + s.of(node))
        case ast.Slice(ast.Constant(0), ast.expr(), None) if s.of(node).startswith("0:"):
            return s.swap(node, s.of(node)[1:])
    return None


def use_f_string(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.BinOp(ast.Constant(str()) as template, ast.Mod(), ast.Tuple(values)):
            pieces = re.split(r"%([sr])", s.of(template))
            is_understood = "%" not in "".join(pieces)
        case ast.Call(ast.Attribute(ast.Constant(str()) as template, "format"), values, []):
            pieces = re.split(r"\{(?:!([sr]))?\}", s.of(template))
            is_understood = True
        case _:
            return None
    texts, conversions = pieces[::2], pieces[1::2]
    bare = "".join(texts)
    if not (is_understood and _SIMPLE_STRING.fullmatch(bare) and bare.count(bare[0]) == 2):
        return None
    fields = [s.of(value) for value in values]
    if len(fields) != len(conversions) or not all(re.fullmatch(r"[\w.]+", f) for f in fields):
        return None
    slots = [f"{{{f}{'!r' * (c == 'r')}}}" for f, c in zip(fields, conversions, strict=True)]
    return s.swap(node, "f" + "".join(a + b for a, b in zip(texts, [*slots, ""], strict=True)))
