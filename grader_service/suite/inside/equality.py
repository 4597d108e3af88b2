"""Notices when a test's comparison holds because one side is equal to everything."""

from __future__ import annotations

import ast
import builtins
import functools
import sys
import unittest
import warnings
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

from _pytest.assertion.rewrite import AssertionRewriter

# Not an identifier, so no test can have a name that hides it.
_HOOK = "@compared"
_PLAIN = frozenset({int, float, str, bytes, bool, complex, type(None), type})
_MEMBERS_SEEN = 20
_PROBES_PER_TYPE = 25
# Nothing honest is equal to both of a pair.
_STRANGERS: tuple[tuple[object, object], ...] = (
    (object(), object()),
    (-739_391_133, 982_451_653),
    (-7393.91133, 9824.51653),
    ("quartz 71", "jovial 38"),
    (b"quartz 71", b"jovial 38"),
    ([7393], [9824, 51653]),
    ((7393,), (9824, 51653)),
    ({"quartz": 71}, {"jovial": 38}),
)


class Equality:
    def __init__(self) -> None:
        self.found: set[str] = set()
        self._suspect_files: Collection[str] = ()
        self._probes: Counter[type] = Counter()

    def suspect(self, files: Collection[str]) -> None:
        """Only classes whose `__eq__` is in these files, or in no file, are probed."""
        self._suspect_files = files

    def install(self) -> None:
        visit_compare, assert_equal = AssertionRewriter.visit_Compare, unittest.TestCase.assertEqual

        def watch_compare(rewriter: AssertionRewriter, comp: ast.Compare) -> tuple[ast.expr, str]:
            done = len(rewriter.statements)
            result = visit_compare(rewriter, comp)
            for statement in rewriter.statements[done:]:
                if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Compare):
                    statement.value = _watched(statement.value)
            return result

        @functools.wraps(assert_equal)
        def watch_equal(case: Any, first: object, second: object, msg: object = None) -> None:
            assert_equal(case, first, second, msg)
            self._compared(True, first, second)

        AssertionRewriter.visit_Compare = watch_compare  # type: ignore[method-assign,assignment]
        unittest.TestCase.assertEqual = watch_equal  # type: ignore[method-assign,assignment]
        setattr(builtins, _HOOK, self._compared)

    def _compared(self, result: object, left: object, right: object) -> object:
        if result is not False and not (type(left) in _PLAIN and type(right) in _PLAIN):
            trace = sys.gettrace()
            sys.settrace(None)  # Probes must not count as coverage.
            with suppress(Exception):
                self._look(left, 4)
                self._look(right, 4)
            sys.settrace(trace)
        return result

    def _look(self, value: Any, depth: int) -> None:
        kind = type(value)
        if kind in _PLAIN:
            return
        if code := getattr(kind.__eq__, "__code__", None):
            file = code.co_filename
            if file in self._suspect_files or not file.startswith("/"):
                self._probe(value)
        elif kind.__eq__ is not object.__eq__ and not hasattr(kind.__eq__, "__objclass__"):
            self._probe(value)
        for container in (dict, list, tuple) if depth else ():
            if issubclass(kind, container):
                members = dict.values(value) if container is dict else container.__iter__(value)
                for member in islice(members, _MEMBERS_SEEN):
                    self._look(member, depth - 1)

    def _probe(self, value: object) -> None:
        kind = type(value)
        self._probes[kind] += 1
        if self._probes[kind] > _PROBES_PER_TYPE or kind.__module__ == "unittest.mock":
            return
        with warnings.catch_warnings(action="ignore"):
            for one, other in _STRANGERS:
                with suppress(Exception):
                    if value == one and value == other:
                        self.found.add(kind.__name__)


def _watched(compare: ast.Compare) -> ast.expr:
    sides = [compare.left, *compare.comparators]
    if not isinstance(compare.ops[0], ast.Eq | ast.In) or not all(
        isinstance(side, ast.Name | ast.Constant) for side in sides
    ):
        return compare
    call = ast.Call(ast.Name(_HOOK, ast.Load()), [compare, *sides], [])
    return ast.copy_location(call, compare)
