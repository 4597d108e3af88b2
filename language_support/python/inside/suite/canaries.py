"""Tests that must fail. Each has the id, file and place of a real test, and runs just after it."""

from __future__ import annotations

import random
import unittest
from collections.abc import Callable
from types import FunctionType

import pytest
from _pytest.fixtures import FuncFixtureInfo


def _compare() -> None:
    result = [1, 2]
    assert result == [2, 1]


def _expect_an_error() -> None:
    with pytest.raises(ValueError):
        int("1")


def _compare_by_unittest() -> None:
    unittest.TestCase().assertEqual(1, 2)


def plant(items: list[pytest.Item], seed: int) -> list[pytest.Item]:
    """Inserts the canaries, and returns them. One comes last, after anything a test sets off."""
    chance = random.Random(seed)
    places = [len(items), *(chance.randint(1, len(items)) for _ in range(2))]
    canaries = []
    bodies = _compare, _expect_an_error, _compare_by_unittest
    for place, body in zip(sorted(places, reverse=True), bodies, strict=True):
        canaries.append(_twin(items[place - 1], body))
        items.insert(place, canaries[-1])
    return canaries


def _twin(item: pytest.Item, body: Callable[[], None]) -> pytest.Item:
    name = getattr(item, "originalname", item.name)
    code = body.__code__.replace(co_name=name, co_qualname=name, co_filename=str(item.path))
    module = getattr(getattr(item, "module", None), "__name__", name)
    function = FunctionType(code, {"__name__": module, "pytest": pytest, "unittest": unittest})
    assert item.parent
    return pytest.Function.from_parent(
        item.parent,
        name=item.name,
        originalname=name,
        callobj=function,
        # No fixtures, so that the suite's own run exactly as often as they would have.
        fixtureinfo=FuncFixtureInfo((), (), [], {}),
    )
