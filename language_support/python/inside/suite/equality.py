"""Notices when a test's comparison holds because one side would accept a wrong answer too."""

from __future__ import annotations

import ast
import builtins
import functools
import sys
import unittest
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from _pytest.assertion.rewrite import AssertionRewriter

from ..workspace import ROOT

# Not an identifier, so no test can have a name that hides it.
_HOOK = "@compared"
_PLAIN = frozenset({int, float, str, bytes, bool, complex, type(None), type})
_MEMBERS_SEEN = 20
_PROBES_PER_TYPE = 5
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
    """Probes come before the test's own comparison, or a value could adopt the first it meets."""

    def __init__(self) -> None:
        self.found: set[str] = set()
        self._sources: Collection[str] | None = None
        self._suspects: Collection[str] = ()
        self._probes: Counter[type] = Counter()
        self._chance = Random(0)

    def enable(self, sources: Collection[str], suspects: Collection[str], seed: int) -> None:
        """Classes whose `__eq__` is in the sources are probed, so that all runs treat them alike.

        Only those in the suspect files, or in no file, are reported.
        """
        self._sources = {ROOT + path for path in sources}
        self._suspects = {ROOT + path for path in suspects}
        self._chance.seed(seed)

    def begin_test(self) -> None:
        self._probes.clear()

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
            self._before_comparing(first, second)
            assert_equal(case, first, second, msg)

        AssertionRewriter.visit_Compare = watch_compare  # type: ignore[method-assign,assignment]
        unittest.TestCase.assertEqual = watch_equal  # type: ignore[method-assign,assignment]
        setattr(builtins, _HOOK, self._before_comparing)

    def _before_comparing(self, left: object, right: object) -> None:
        if self._sources is None or (type(left) in _PLAIN and type(right) in _PLAIN):
            return
        trace = sys.gettrace()
        sys.settrace(None)  # Probes must not count as coverage.
        with suppress(Exception):
            self._look(left, right, 4)
            self._look(right, left, 4)
        sys.settrace(trace)

    def _look(self, value: Any, other: Any, depth: int) -> None:
        kind = type(value)
        if kind in _PLAIN:
            return
        if _is_defined_in(self._sources or (), kind.__eq__):
            accepts_anything = self._probe(value, other)
            if accepts_anything and _is_defined_in(self._suspects, kind.__eq__):
                self.found.add(kind.__name__)
        for member, counterpart in islice(_members(value, other), _MEMBERS_SEEN) if depth else ():
            self._look(member, counterpart, depth - 1)

    def _probe(self, value: object, other: object) -> bool:
        kind = type(value)
        self._probes[kind] += 1
        if self._probes[kind] > _PROBES_PER_TYPE or kind.__module__ == "unittest.mock":
            return False
        # In any order, so that counting comparisons does not tell a value which is the test's.
        pairs = [*_STRANGERS, *(self._decoys(other) for _ in range(self._chance.randint(1, 3)))]
        self._chance.shuffle(pairs)
        # These come last, since they give the right answer away.
        pairs += _near_misses(other)
        with warnings.catch_warnings(action="ignore"):
            for one, another in pairs:
                with suppress(Exception):
                    if value == one and value == another:
                        return True
        return False

    def _decoys(self, other: Any) -> tuple[object, object]:
        """Two wrong answers that look like the right one."""
        shifts = self._chance.sample(range(1000, 9999), 2)
        return _shifted(other, shifts[0]), _shifted(other, shifts[1])


def _is_defined_in(files: Collection[str], method: Callable[..., object]) -> bool:
    """A method that no file accounts for may be anyone's, unless it is a built-in type's own."""
    if code := getattr(method, "__code__", None):
        return code.co_filename in files or not code.co_filename.startswith("/")
    return method is not object.__eq__ and not hasattr(method, "__objclass__")


def _near_misses(value: Any) -> list[tuple[object, object]]:
    """A number with each of its neighbours. Whatever equals both would hide an off-by-one."""
    if type(value) not in (int, float, bool):
        return []
    return [(value + step, value) for step in (-1, 1) if value + step != value]


def _shifted(value: Any, shift: int) -> object:
    kind = type(value)
    if kind in (int, float):
        return (abs(value) + 1) * shift if abs(value) < 1e300 else shift
    if kind is str:
        return f"{shift}{value}"
    if kind in (list, tuple):
        return kind([shift, *value, shift])
    return {shift: shift, **value} if kind is dict else object()


def _members(value: Any, other: Any) -> Iterator[tuple[object, object]]:
    """Each member of a built-in container, with the one that it will be compared with."""
    if issubclass(type(value), dict):
        others = other if type(other) is dict else {}
        for key, member in dict.items(value):
            yield member, others.get(key) if type(key) in _PLAIN else None
    for container in (list, tuple):
        if issubclass(type(value), container):
            counterparts = iter(other if type(other) in (list, tuple) else ())
            for member in container.__iter__(value):
                yield member, next(counterparts, None)


def _watched(compare: ast.Compare) -> ast.expr:
    sides = [compare.left, *compare.comparators]
    if not isinstance(compare.ops[0], ast.Eq | ast.In) or not all(
        isinstance(side, ast.Name | ast.Constant) for side in sides
    ):
        return compare
    probe = ast.Call(ast.Name(_HOOK, ast.Load()), list(sides), [])
    return ast.copy_location(ast.BoolOp(ast.Or(), [probe, compare]), compare)
