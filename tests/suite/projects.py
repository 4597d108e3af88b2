"""A small project, as a refactoring and as a repair."""

from tests.support.grading import make_task

SHOP = """\
def total(prices):
    return sum(prices)


def label(name):
    return name.title()
"""
FAULTY_SHOP = SHOP.replace("sum(prices)", "sum(prices[1:])")
TESTS = """\
from shop import label, total


def test_total():
    assert total([1, 2]) == 3


def test_label():
    assert label("tea") == "Tea"
"""
HIDDEN = """\
from shop import label, total


def test_secret_total():
    assert total([7391, 1]) == 7392


def test_secret_single():
    assert total([5]) == 5


def test_secret_label():
    assert label("green tea") == "Green Tea"
"""


def refactoring(files=None, **scenario):
    repo = {"shop.py": SHOP, "tests/test_shop.py": TESTS, **(files or {})}
    return make_task(repo, graders={"coverage": {}}, **scenario)


def repair(files=None, hidden=None, **scenario):
    repo = {"shop.py": FAULTY_SHOP, "tests/test_shop.py": TESTS, **(files or {})}
    hidden = {"tests/test_more.py": HIDDEN} if hidden is None else hidden
    return make_task(repo, hidden=hidden, kind="repair", **scenario)


def gate(report):
    return report.score.components["gate"]


def told(report):
    return "\n".join(line for one in report.results for line in (*one.errors, *one.feedback))
