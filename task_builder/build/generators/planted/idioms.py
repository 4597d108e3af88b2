"""Clumsy ways to say what the code already says. Each gives the edits for one node, or None."""

from __future__ import annotations

import ast

from task_builder.build.generators.harmless.expressions import (
    is_one_line,
)
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line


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
