"""Small edits to Python text. This parses a task's code, never an agent's."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from typing import TypeAlias

Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef


def parsed(text: str) -> ast.Module:
    """The module, or an empty one if the text does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def functions(scope: ast.Module | ast.ClassDef) -> Iterator[Function]:
    """The functions and methods, without those inside other functions."""
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from functions(node)
        elif isinstance(node, Function):
            yield node


def with_node_replaced(text: str, node: ast.expr | ast.stmt, new: str) -> str:
    lines = text.encode().split(b"\n")
    assert node.end_lineno
    before = b"\n".join([*lines[: node.lineno - 1], lines[node.lineno - 1][: node.col_offset]])
    after = b"\n".join(
        [lines[node.end_lineno - 1][node.end_col_offset :], *lines[node.end_lineno :]]
    )
    return before.decode() + new + after.decode()
