"""The `coverage` grader, and the choice of tests on the way."""

import pytest

from tests.suite.projects import SHOP, gate, refactoring, told
from tests.support.grading import grade

TASK = refactoring()
BROKEN = SHOP.replace("title()", "upper()")


def test_a_broken_test_closes_the_gate_and_is_named(grader_service):
    report = grade(grader_service, TASK, {"shop.py": BROKEN})
    assert (gate(report), dict(report.penalties)) == (0, {"test_regression": 0.3})
    assert "test_label broken: tests/test_shop.py:9: assert 'TEA' == 'Tea'" in told(report)


def test_a_test_that_failed_at_first_is_not_required(grader_service):
    task = refactoring({"tests/test_old.py": "def test_old(): assert False"})
    assert gate(grade(grader_service, task, {"shop.py": SHOP + "# Tidied.\n"}, final=True)) == 1


@pytest.mark.parametrize("padding", ["", "A = 1\n" * 200], ids=["bare", "padded"])
def test_lines_that_no_test_runs_lower_the_gate_whatever_is_added(grader_service, padding):
    unrun = "def spare():\n" + "    print()\n" * 25
    report = grade(grader_service, TASK, {"shop.py": SHOP + unrun + padding})
    assert gate(report) == 0.8
    assert "shop.py: no test runs line 8, 9" in told(report)


def test_a_step_runs_the_tests_that_reach_its_edit_and_the_final_grade_runs_all(grader_service):
    # Nothing that a tracer sees ties this test to `label`.
    prying = "import shop\n\ndef test_it():\n    assert 'title' in shop.label.__code__.co_names"
    task = refactoring({"tests/test_names.py": prying})
    files = {"shop.py": SHOP.replace("title()", "capitalize()")}
    assert [gate(grade(grader_service, task, files, final=f)) for f in (False, True)] == [1, 0]


@pytest.mark.parametrize(
    "test",
    [
        "NAME = shop.label('a b')\n\ndef test_it():\n    assert NAME == 'A B'",
        "@pytest.fixture(scope='session')\ndef name():\n    return shop.label('a b')\n\n"
        "def test_first(name):\n    pass\n\ndef test_it(name):\n    assert name == 'A B'",
        "def test_it():\n    code = \"import shop; assert shop.label('a b') == 'A B'\"\n"
        "    subprocess.run([sys.executable, '-c', code], check=True)",
        "def test_it():\n    with ThreadPoolExecutor() as pool:\n"
        "        assert pool.submit(shop.label, 'a b').result() == 'A B'",
        "def test_it():\n    assert 'title' in open(shop.__file__).read()",
    ],
    ids=["on import", "shared fixture", "another process", "a thread", "reading the source"],
)
def test_a_step_notices_a_test_that_reaches_its_edit_indirectly(grader_service, test):
    imports = "import subprocess, sys, pytest, shop\nfrom concurrent.futures import *\n\n"
    task = refactoring({"tests/test_indirect.py": imports + test})
    report = grade(grader_service, task, {"shop.py": SHOP.replace("title()", "capitalize()")})
    assert gate(report) == 0 and "test_it broken" in told(report)


def test_a_test_that_needs_the_one_before_it_is_not_blamed(grader_service):
    tests = (
        "import shop\nSEEN = []\n\ndef test_a():\n    SEEN.append(1)\n\n"
        "def test_b():\n    assert SEEN and shop.label('a') == 'A'"
    )
    files = {"shop.py": SHOP.replace("title()", "capitalize()")}
    assert gate(grade(grader_service, refactoring({"tests/test_order.py": tests}), files)) == 1
