"""Reads the arguments of `setup()` from their literals and plain names. Nothing is run."""

from __future__ import annotations

import ast
from typing import Any

from task_builder.source.syntax import parsed
from whetstone.limits import MIB

_MOST_ITEMS = 10_000
_COPIES = ("dict", "list", "tuple", "OrderedDict", "sorted", "set")


class Unknown:
    """A value that only running the file would tell."""


def setup_arguments(source: bytes) -> dict[str, Any]:
    try:
        reader = _Reader()
        reader.visit(parsed(source[:MIB]))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    return reader.arguments


class _Reader(ast.NodeVisitor):
    def __init__(self) -> None:
        self.arguments: dict[str, Any] = {}
        self._names: dict[str, Any] = {}

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        value = self._value(node.value)
        for target in node.targets:
            if isinstance(target, ast.Name):
                self._names[target.id] = value
            elif isinstance(target, ast.Subscript):
                table, key = self._value(target.value), self._value(target.slice)
                if isinstance(table, dict) and isinstance(key, str):
                    table[key] = value

    def visit_Call(self, node: ast.Call) -> None:
        if _called(node) == "setup":
            self.arguments |= self._keywords(node)
        self.generic_visit(node)

    def _keywords(self, node: ast.Call) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self._value(keyword.value)
            found |= {keyword.arg: value} if keyword.arg else value if type(value) is dict else {}
        return found

    def _value(self, node: ast.expr | None) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._names.get(name, Unknown)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [self._value(item) for item in items]
            case ast.Dict(keys, values):
                pairs = zip(map(self._value, keys), map(self._value, values), strict=True)
                return {key: value for key, value in pairs if isinstance(key, str)}
            case ast.Subscript(table, key):
                found, name = self._value(table), self._value(key)
                is_known = isinstance(found, dict) and isinstance(name, str)
                return found.get(name, Unknown) if is_known else Unknown
            case ast.BinOp(left, ast.Add(), right):
                return _joined(self._value(left), self._value(right))
            case ast.Call(_, arguments) if _called(node) in _COPIES:
                return self._value(arguments[0]) if arguments else self._keywords(node)
        return Unknown


def _called(node: ast.Call) -> str:
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", ""))


def _joined(left: Any, right: Any) -> Any:
    if type(left) is type(right) and isinstance(left, list | str):
        return left + right if len(left) + len(right) <= _MOST_ITEMS else Unknown
    return Unknown
