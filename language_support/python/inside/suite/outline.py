"""A source file cut into parts: first what runs on import, then each function's body."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from importlib.util import source_hash
from typing import Any, NamedTuple

Span = tuple[int, int]
"""A statement's own first and last line, without the blocks under it."""

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


class Outline(NamedTuple):
    hashes: list[bytes]
    statements: list[list[Span]]


def outline(source: bytes, module: ast.Module) -> Outline:
    lines = source.splitlines(keepends=True)
    hashes, statements = [b""], list[list[Span]]([[]])
    outside: list[bytes] = []
    position = 0

    def visit(node: ast.AST, part: list[Span]) -> None:
        nonlocal position
        if part is statements[0] and (body := _separable_body(node, lines)):
            first, last = body
            outside.extend([*lines[position : first - 1], b"\0"])
            position = last
            hashes.append(source_hash(b"".join(lines[first - 1 : last])))
            statements.append(part := [])
        for child in _children(node):
            if _runs(child):
                part.append(_span(child))
            visit(child, part)

    visit(module, statements[0])
    hashes[0] = source_hash(b"".join(outside + lines[position:]))
    return Outline(hashes, statements)


def _separable_body(node: ast.AST, lines: Sequence[bytes]) -> Span | None:
    """The lines of a function that matter only when it is called: not its header or docstring."""
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return None
    body = node.body[1:] if _is_constant(node.body[0]) else node.body
    if not body or lines[body[0].lineno - 1][: body[0].col_offset].strip():
        return None
    return _first_line(body[0]), node.end_lineno or 0


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for_types_only = isinstance(node, ast.If) and "TYPE_CHECKING" in (
        getattr(node.test, "id", None),
        getattr(node.test, "attr", None),
    )
    for block in _BLOCKS:
        for child in getattr(node, block, ()):
            if not (for_types_only and isinstance(child, ast.Import | ast.ImportFrom)):
                yield child


def _is_constant(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _runs(node: ast.AST) -> bool:
    return not (
        _is_constant(node)
        or isinstance(node, ast.Global | ast.Nonlocal)
        or (isinstance(node, ast.AnnAssign) and node.value is None)
    )


def _first_line(node: ast.AST) -> int:
    if isinstance(node, ast.match_case):
        return node.pattern.lineno
    first: Any = [*getattr(node, "decorator_list", ()), node][0]
    return int(first.lineno)


def _span(node: ast.AST) -> Span:
    first = _first_line(node)
    if block := getattr(node, "body", None) or getattr(node, "cases", None):
        return first, max(first, _first_line(block[0]) - 1)
    return first, getattr(node, "end_lineno", first)
