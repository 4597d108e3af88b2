"""Which tests a step runs, and which the final grade does."""

import pytest

from tests.suite.projects import HIDDEN, SHOP, TESTS, gate, refactoring, repair
from tests.support.grading import grade

STEP = ["tests/test_shop.py::test_total"]
SHOUTING = {"shop.py": SHOP.replace("title()", "upper()")}


@pytest.mark.parametrize("final_tests", ["all", "reached"])
def test_a_test_that_no_step_runs_gates_the_final_grade(grader_service, final_tests):
    task = refactoring(step_tests=STEP, final_tests=final_tests)
    assert [gate(grade(grader_service, task, SHOUTING, final=f)) for f in (False, True)] == [1, 0]


def test_a_long_suite_is_run_as_far_as_it_reaches_what_the_submission_changed(grader_service):
    """The second test fails after any edit of the file, but only if it is run."""
    spy = "\ndef test_spy():\n    assert 'edited' not in total.__code__.co_consts\n"
    edited = {"shop.py": SHOP.replace("return sum", "_ = 'edited'\n    return sum")}
    tasks = (
        refactoring({"tests/test_shop.py": TESTS + spy}, final_tests=choice)
        for choice in ("all", "reached")
    )
    assert [gate(grade(grader_service, task, edited, final=True)) for task in tasks] == [0, 1]


def test_a_repair_with_a_long_suite_is_paid_by_its_hidden_tests(grader_service):
    task = repair(final_tests="reached")
    assert grade(grader_service, task, {"shop.py": SHOP}, final=True).score.value == 1


def test_an_ignored_test_is_not_required(grader_service):
    task = refactoring(ignored_tests=["tests/test_shop.py::test_label"])
    assert gate(grade(grader_service, task, SHOUTING, final=True)) == 1


def test_mending_only_the_hidden_tests_is_short_of_a_pass(grader_service):
    hidden_only = SHOP.replace("sum(prices)", "sum(prices) if prices != [1, 2] else 0")
    task = repair(hidden={"tests/test_more.py": HIDDEN}, every_test_must_pass=True)
    score = grade(grader_service, task, {"shop.py": hidden_only}, final=True).score
    assert score.value == 0.9 and "1 test still failing" in score.reason
