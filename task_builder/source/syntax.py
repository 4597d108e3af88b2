"""Parses Python, and finds the functions in a syntax tree and the lines that a node covers."""

from __future__ import annotations

import ast
import threading
import warnings
from collections.abc import Iterator
from typing import TypeAlias

Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
Placed: TypeAlias = ast.stmt | ast.expr | ast.arg | ast.alias | ast.keyword | ast.ExceptHandler

# Before Python 3.11.8, two threads that parse at once can corrupt a shared depth counter.
_PARSER = threading.Lock()


def parsed(text: str | bytes) -> ast.Module:
    with _PARSER, warnings.catch_warnings(action="ignore"):
        return ast.parse(text)  # noqa: TID251


def parsed_or_empty(text: str | bytes) -> ast.Module:
    try:
        return parsed(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def functions(scope: ast.Module | ast.ClassDef) -> Iterator[Function]:
    """The functions and methods, without those inside other functions."""
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from functions(node)
        elif isinstance(node, Function):
            yield node


def first_line(statement: ast.stmt) -> int:
    """That of its first decorator, if it has one."""
    return min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))


def last_line(node: Placed) -> int:
    return node.end_lineno or node.lineno
