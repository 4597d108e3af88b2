"""Other shapes for an `if`. Each rule gives the edits for one node, or None."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from task_builder.build.generators.harmless.expressions import (
    Binding,
    is_one_line,
    joined,
    negated,
    operand,
)
from task_builder.build.generators.harmless.names import unused
from task_builder.build.generators.harmless.snippets import Snippet, shifted
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

_CONDITION_NAMES: dict[type, tuple[str, ...]] = {
    ast.Raise: ("invalid", "should_raise"),
    ast.Continue: ("skip", "should_skip"),
    ast.Break: ("done", "should_stop"),
    ast.Return: ("return_early", "should_return"),
}


def always_leaves(block: Sequence[ast.stmt]) -> bool:
    match block[-1:]:
        case [ast.If(_, body, orelse)]:
            return always_leaves(body) and always_leaves(orelse)
        case [ast.Return() | ast.Raise() | ast.Continue() | ast.Break()]:
            return True
    return False


def _plain_if(s: Snippet, node: ast.AST) -> ast.If | None:
    return node if isinstance(node, ast.If) and s.has_plain_head(node) else None


def swap_branches(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not (branch := _plain_if(s, node)) or not (middle := s.else_line(branch)):
        return None
    first, last = branch.lineno, last_line(branch)
    head = f"{s.indent(branch)}if {negated(s, branch.test)}:"
    yes, no = s.of_lines(first + 1, last_line(branch.body[-1])), s.of_lines(middle + 1, last)
    return s.swap_lines(first, last, head, no, s.line(middle), yes)


def drop_else(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.If) or s.is_elif(node) or not always_leaves(node.body):
        return None
    if not (middle := s.else_line(node)):
        return None
    rest = shifted(
        s.of_lines(middle + 1, last_line(node)), s.indent(node.orelse[0]), s.indent(node)
    )
    return s.swap_lines(middle, last_line(node), rest)


def add_else(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """Moves what follows an `if` that always leaves, or a chain of them, into an `else`."""
    if not isinstance(node, ast.If) or s.is_elif(node) or not (rest := s.after(node)):
        return None
    link = node
    while always_leaves(link.body) and link.orelse and s.is_elif(link.orelse[0]):
        assert isinstance(link.orelse[0], ast.If)
        link = link.orelse[0]
    if link.orelse or not always_leaves(link.body):
        return None
    first, last, indent = last_line(node) + 1, last_line(rest[-1]), s.indent(node)
    text = s.of_lines(first, last).lstrip("\n")
    is_one_test = len(rest) == 1 or (isinstance(rest[0], ast.If) and always_leaves(rest[0].body))
    if is_one_test and text.startswith(f"{indent}if "):
        return s.swap_lines(first, last, f"{indent}el{text.lstrip()}")
    return s.swap_lines(first, last, f"{indent}else:", shifted(text, indent, indent + s.step))


def use_guard(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """Turns the `if` that ends a loop or a function into an early exit."""
    if not (branch := _plain_if(s, node)) or branch.orelse or len(branch.body) < 2:
        return None
    above = s.parent[branch]
    if not isinstance(above, ast.For | ast.While | ast.FunctionDef) or above.body[-1] is not branch:
        return None
    outer, inner = s.indent(branch), s.indent(branch.body[0])
    leave = "return" if isinstance(above, ast.FunctionDef) else "continue"
    body = shifted(s.of_lines(branch.lineno + 1, last_line(branch)), inner, outer)
    head = f"{outer}if {negated(s, branch.test)}:"
    return s.swap_lines(branch.lineno, last_line(branch), head, inner + leave, body)


def nest_conditions(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match _plain_if(s, node):
        case ast.If(ast.BoolOp(ast.And() as op, [first, *others]), body, []) as branch:
            outer, inner = s.indent(branch), s.indent(body[0])
            rest = joined(op, [s.of(other) for other in others])
            if len(others) == 1:
                rest = s.of(others[0])
            block = shifted(s.of_lines(branch.lineno + 1, last_line(branch)), inner, inner + s.step)
            heads = f"{outer}if {s.of(first)}:", f"{inner}if {rest}:"
            return s.swap_lines(branch.lineno, last_line(branch), *heads, block)
    return None


def merge_conditions(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match _plain_if(s, node):
        case ast.If(first, [ast.If(second, body, []) as inner], []) as outer:
            if s.has_plain_head(inner) and inner.lineno == outer.lineno + 1:
                test = joined(ast.And(), [s.of(first), s.of(second)])
                block = s.of_lines(inner.lineno + 1, last_line(inner))
                block = shifted(block, s.indent(body[0]), s.indent(inner))
                head = f"{s.indent(outer)}if {test}:"
                return s.swap_lines(outer.lineno, last_line(outer), head, block)
    return None


def split_exit(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`if a or b: return` as two tests."""
    match _plain_if(s, node):
        case ast.If(ast.BoolOp(ast.Or(), [_, _] as tests), [leave], []) as branch:
            if always_leaves([leave]) and is_one_line(leave) and not s.has_comment(branch):
                pairs = ((f"if {s.of(test)}:", s.step + s.of(leave)) for test in tests)
                return s.swap_statement(branch, *(line for pair in pairs for line in pair))
    return None


def name_condition(s: Snippet, node: ast.AST) -> list[Edit] | None:
    branch = _plain_if(s, node)
    if not branch or not isinstance(branch.test, ast.BoolOp | ast.Compare):
        return None
    test, indent = s.of(branch.test), s.indent(branch)
    name = unused(s, _CONDITION_NAMES.get(type(branch.body[0]), ()))
    if not name or len(test) < 20:
        return None
    lines = f"{indent}{name} = {test}", f"{indent}if {name}:"
    return s.swap_lines(branch.lineno, branch.lineno, *lines)


def lead_of(s: Snippet, node: ast.stmt) -> tuple[str, ast.expr] | None:
    """A one-line `return value` or `name = value`, as its opening and its value."""
    match node:
        case ast.Return(ast.expr() as value) if is_one_line(node):
            return "return ", value
        case ast.Assign([ast.Name() | ast.Attribute() as target], value) if is_one_line(node):
            return f"{s.of(target)} = ", value
    return None


def expand_conditional(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.stmt) or s.has_comment(node):
        return None
    match lead_of(s, node):
        case str(lead), ast.IfExp(test, yes, no):
            first = f"if {s.of(test)}:", f"{s.step}{lead}{s.of(yes)}"
            if isinstance(node, ast.Return):
                return s.swap_statement(node, *first, lead + s.of(no))
            return s.swap_statement(node, *first, "else:", f"{s.step}{lead}{s.of(no)}")
    return None


def use_conditional(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not (branch := _plain_if(s, node)):
        return None
    others = branch.orelse or (s.after(branch) if always_leaves(branch.body) else ())
    if len(branch.body) != 1 or len(others) != 1 or s.has_comment(branch, others[0]):
        return None
    yes, no = lead_of(s, branch.body[0]), lead_of(s, others[0])
    if not yes or not no or yes[0] != no[0]:
        return None
    parts = (operand(s, part, Binding.OR) for part in (yes[1], branch.test, no[1]))
    line = s.indent(branch) + yes[0] + "{} if {} else {}".format(*parts)
    return s.swap_lines(branch.lineno, last_line(others[0]), line)


def expand_fallback(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`a = a or b` as an `if`."""
    match node:
        case ast.Assign([ast.Name(name)], ast.BoolOp(ast.Or(), [ast.Name(same), other])):
            if name == same and is_one_line(node) and not s.has_comment(node):
                return s.swap_statement(node, f"if not {name}:", f"{s.step}{name} = {s.of(other)}")
    return None
