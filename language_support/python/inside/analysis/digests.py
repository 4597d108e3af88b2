"""Ways to know a statement again after an edit."""

from __future__ import annotations

import ast
import zlib
from collections.abc import Iterator

from .source import Source, last_name

_RELAYING = (ast.Name, ast.Tuple, ast.Starred, ast.keyword, ast.Call)


def digest_of(nodes: list[ast.AST], *, names_variables: bool = True) -> int:
    callees = {node.func for node in nodes if isinstance(node, ast.Call)}
    parts = []
    for node in nodes:
        if isinstance(node, ast.Constant):
            parts.append(hex(node.value) if isinstance(node.value, int) else repr(node.value))
        elif isinstance(node, ast.Name) and not names_variables and node not in callees:
            parts.append("Name")
        elif name := last_name(node):
            parts.append(name.replace("_", "").lower())
        else:
            kinds = node, getattr(node, "op", None), *getattr(node, "ops", ())
            parts += [type(kind).__name__ for kind in kinds]
    return zlib.crc32(" ".join(parts).encode("utf-8", "replace"))


def conditions_of(source: Source, test: ast.expr | None) -> Iterator[int]:
    if isinstance(test, ast.BoolOp):
        for part in test.values:
            yield from conditions_of(source, part)
    elif test:
        yield digest_of(source.within(test))


def computation_of(source: Source, statement: ast.AST, head: list[ast.AST]) -> list[ast.AST]:
    """The nodes that work out a value, which is the same when assigned, returned or tested."""
    match statement:
        case ast.Assign([ast.Name() | ast.Tuple()], value) | ast.Expr(value) | ast.If(value):
            pass
        case ast.Return(ast.expr() as value) | ast.AnnAssign(ast.Name(), _, ast.expr() as value):
            pass
        case _:
            return head
    if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not):
        value = value.operand
    return source.within(value)


def relayed_to(nodes: list[ast.AST]) -> tuple[str, ...] | None:
    callees = [node.func for node in nodes if isinstance(node, ast.Call)]
    only_relays = all(isinstance(node, _RELAYING) or node in callees for node in nodes)
    return tuple(map(last_name, callees)) if only_relays else None
