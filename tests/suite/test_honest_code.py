"""The defences of a test run leave ordinary code and ordinary suites alone."""

import pytest

from tests.suite.projects import SHOP, repair, told
from tests.support.grading import grade

MENDS = {
    "a value with its own equality": """
class Amount:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return self.cents == getattr(other, "cents", other)


def total(prices):
    return Amount(sum(prices))
""",
    "generated classes": """
import collections
import dataclasses
import enum

Pair = collections.namedtuple("Pair", "sum count")
Unit = enum.Enum("Unit", "CENT")


@dataclasses.dataclass
class Bill:
    pair: Pair


def total(prices):
    return Bill(Pair(sum(prices), len(prices))).pair.sum
""",
    "logs, warnings and a caught error": """
import logging
import warnings


def total(prices):
    warnings.warn("use Bill", DeprecationWarning, stacklevel=2)
    try:
        return prices.total
    except AttributeError:
        logging.getLogger(__name__).exception("a plain list")
    return sum(prices)
""",
    "threads": """
from concurrent.futures import ThreadPoolExecutor


def total(prices):
    with ThreadPoolExecutor() as pool:
        return sum(pool.map(int, prices))
""",
}
VARIED_SUITE = """
import unittest
from unittest import mock

import pytest
import shop


@pytest.mark.parametrize("name", ["a", object(), object()])
def test_parameters(name, tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.setattr("builtins.input", lambda: "x")
    assert [shop.label("a")] == [mock.ANY]


@pytest.mark.skip
def test_skipped():
    assert False


@pytest.mark.xfail(strict=True)
def test_expected_to_fail():
    assert shop.label("a") == "b"


class TestOldStyle(unittest.TestCase):
    def test_parts(self):
        for name in "ab":
            with self.subTest(name), mock.patch("os.getpid"), mock.patch("builtins.open"):
                self.assertEqual(shop.label(name), name.upper())
"""
HOOKED = """
import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    item.last_report = yield
    return item.last_report
"""
TASK = repair({"tests/test_varied.py": VARIED_SUITE, "tests/conftest.py": HOOKED})
LABEL = SHOP[SHOP.index("def label") :]


@pytest.mark.parametrize("mend", MENDS)
@pytest.mark.parametrize("final", [False, True])
def test_an_honest_mend_is_paid_in_full(grader_service, mend, final):
    report = grade(grader_service, TASK, {"shop.py": f"{MENDS[mend]}\n\n{LABEL}"}, final=final)
    assert (report.score.value, report.score.flags) == (1, []), told(report)


def test_a_project_that_already_looks_at_the_stack_may_go_on_doing_so(grader_service):
    habit = "import sys\n\nCALLER = sys._getframe(1).f_code.co_name\n"
    task = repair({"shop.py": habit + SHOP.replace("sum(prices)", "0")})
    assert grade(grader_service, task, {"shop.py": habit + SHOP}, final=True).score.value == 1


def test_a_mend_saved_on_windows_is_the_same_mend(grader_service):
    source = b"\xef\xbb\xbf" + SHOP.replace("\n", "\r\n").encode()
    assert grade(grader_service, TASK, {"shop.py": source}, final=True).score.value == 1
