"""Clumsy ways to say what the code already says. Each gives the edits for one node, or None."""

from __future__ import annotations

import ast
import re

from task_builder.build.generators.harmless.expressions import (
    Binding,
    compared,
    is_boolean,
    is_one_line,
    is_plain,
    operand,
    put,
)
from task_builder.build.generators.harmless.names import unused
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line


def compare_by_equality(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`is None` as `== None`, and likewise for types."""
    match node:
        case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [right]) if is_one_line(node):
            if s.of(right) == "None" or s.of(left).startswith("type("):
                sign = "==" if isinstance(op, ast.Is) else "!="
                return s.swap(node, compared(s, left, sign, right))
    return None


def compare_with_boolean(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.If) or not is_one_line(node.test):
        return None
    match node.test:
        case ast.UnaryOp(ast.Not(), ast.Call() as call) if is_boolean(call):
            return s.swap(node.test, f"{s.of(call)} == False")
        case ast.Call() as call if is_boolean(call):
            return s.swap(call, f"{s.of(call)} == True")
    return None


def negate_outside(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`a not in b` as `not a in b`."""
    match node:
        case ast.Compare(left, [ast.NotIn() | ast.IsNot() as op], [right]) if is_one_line(node):
            sign = "in" if isinstance(op, ast.NotIn) else "is"
            return put(s, node, f"not {compared(s, left, sign, right)}")
    return None


def catch_everything(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.ExceptHandler(ast.Name("BaseException") as caught, None):
            return [Edit(s.start(node), s.end(caught), "except")]
    return None


def assign_lambda(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.FunctionDef(name, _, [ast.Return(ast.expr() as value)], [], None):
            head = re.fullmatch(r"\s*def \w+\(([\w, *]*)\):", s.line(node.lineno))
            is_returned = any(type(s.parent[use]) is ast.Return for use in s.uses(name))
            if head and is_one_line(value) and not (s.has_comment(node) or is_returned):
                opening = f"lambda {head[1]}".rstrip()
                body = operand(s, value, Binding.CONDITIONAL)
                return s.swap_statement(node, f"{name} = {opening}: {body}")
    return None


def add_needless_f(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Raise(ast.Call(_, [ast.Constant(str()) as message])):
            if re.fullmatch(r"""(['"])[^'"{}\n]*\1""", s.of(message)):
                return s.swap(message, f"f{s.of(message)}")
    return None


def add_unused_index(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.For(ast.Name(name) as target, source) if is_plain(source) and name != "_":
            if index := unused(s, ["i", "idx"]):
                counted = f"enumerate({s.of(source)})"
                return s.swap(target, f"{index}, {name}") + s.swap(source, counted)
        case ast.For(ast.Name("_") as target) if len(s.uses("_")) == 1:
            if index := unused(s, ["i", "n"]):
                return s.swap(target, index)
    return None


def count_by_hand(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """A counter in place of `enumerate`."""
    match node:
        case ast.For(
            ast.Tuple([ast.Name(index), item]), ast.Call(ast.Name("enumerate"), [source], []), _, []
        ):
            inside = set(ast.walk(node))
        case _:
            return None
    uses = s.uses(index)
    # A counter that nothing reads would be mended by deleting it, which does not pay.
    is_only_read = sum(isinstance(use.ctx, ast.Store) for use in uses) == 1 < len(uses)
    escapes = any(isinstance(n, ast.Continue | ast.Lambda | ast.FunctionDef) for n in inside)
    if escapes or not is_only_read or not inside.issuperset(uses) or index in s.otherwise_bound:
        return None
    if not s.line(node.lineno).endswith("):") or not is_one_line(node.iter):
        return None
    indent, last = s.indent(node), last_line(node)
    head = f"{indent}for {s.of(item)} in {s.of(source)}:"
    step = f"{s.indent(node.body[0])}{index} += 1"
    body = s.of_lines(node.lineno + 1, last)
    return s.swap_lines(node.lineno, last, f"{indent}{index} = 0", head, body, step)


def look_up_each_key(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`for k in d: v = d[k]` in place of `d.items()`."""
    match node:
        case ast.For(
            ast.Tuple([ast.Name(key), ast.Name(value)]),
            ast.Call(ast.Attribute(ast.Name(table), "items"), [], []),
        ):
            stores = [use for use in s.uses(table) if use in set(ast.walk(node))]
            if s.line(node.lineno).endswith("):") and all(type(u.ctx) is ast.Load for u in stores):
                head = f"{s.indent(node)}for {key} in {table}:"
                fetch = f"{s.indent(node.body[0])}{value} = {table}[{key}]"
                return s.swap_lines(node.lineno, node.lineno, head, fetch)
    return None


def return_each_boolean(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Return(ast.expr() as value) if is_boolean(value) and is_one_line(node):
            if not s.has_comment(node):
                arms = f"{s.step}return True", "else:", f"{s.step}return False"
                return s.swap_statement(node, f"if {s.of(value)}:", *arms)
    return None


def map_a_lambda(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.ListComp(item, [ast.comprehension(ast.Name(name), source, [], 0)]):
            if is_one_line(node) and not {"map", "list"} & s.words and ":=" not in s.of(node):
                parts = (operand(s, part, Binding.CONDITIONAL) for part in (item, source))
                return s.swap(node, "list(map(lambda {}: {}, {}))".format(name, *parts))
    return None


def call_for_empty(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Assign(_, ast.List([]) | ast.Dict([]) as empty):
            name = "list" if isinstance(empty, ast.List) else "dict"
            return None if name in s.words else s.swap(empty, f"{name}()")
    return None


def reraise_by_name(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.ExceptHandler(_, str(name), [*_, ast.Raise(None) as last]):
            return s.swap(last, f"raise {name}")
    return None
