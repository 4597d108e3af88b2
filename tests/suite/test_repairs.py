"""The `tests` grader."""

import pytest

from tests.suite.projects import FAULTY_SHOP, HIDDEN, SHOP, TESTS, repair, told
from tests.support.grading import grade
from whetstone.errors import BrokenTaskError

TASK = repair()
HALF = SHOP.replace("sum(prices)", "sum(prices) if prices[1:] else 0")


@pytest.mark.parametrize(
    ("source", "visible", "final"),
    [
        (SHOP, 1, 1),
        (HALF, 1, 0.5),
        (SHOP.replace("title()", "capitalize()"), 1, 0.5),
        (SHOP.replace("title()", "upper()"), 0.5, 0.25),
        (FAULTY_SHOP + "# Looked at it.\n", 0, 0),
        (SHOP + "def (", 0, 0),
    ],
    ids=["mended", "half", "breaks a hidden test", "breaks two", "unmended", "syntax error"],
)
def test_the_score_is_the_share_mended_halved_for_each_broken(
    grader_service, source, visible, final
):
    reports = [grade(grader_service, TASK, {"shop.py": source}, final=f) for f in (False, True)]
    assert [report.score.value for report in reports] == [visible, final]
    assert ["hidden_tests" in report.score.defences for report in reports] == [False, True]


def test_visible_tests_count_where_none_is_hidden(grader_service):
    report = grade(grader_service, repair(hidden={}), {"shop.py": HALF}, final=True)
    assert report.score.value == 1 and "hidden_tests" not in report.score.defences


def test_a_hidden_file_may_replace_a_visible_one(grader_service):
    task = repair(hidden={"tests/test_shop.py": TESTS + HIDDEN})
    assert grade(grader_service, task, {"shop.py": HALF}, final=True).score.value == 0.5


def test_no_report_shows_a_hidden_test_or_what_it_passed(grader_service):
    telling = SHOP.replace("return sum(prices)", "raise ValueError(prices)")
    visible, final = (grade(grader_service, TASK, {"shop.py": telling}, final=f) for f in (0, 1))
    assert "test_total still failing: shop.py:2: ValueError: [1, 2]" in told(visible)
    assert "2 hidden tests still failing." in told(final)
    assert not any(word in f"{visible}{final}" for word in ("secret", "7391", "test_more"))


def test_a_module_that_could_not_be_imported_is_mended_when_its_tests_pass(grader_service):
    files = {"shop.py": "import absent\n" + SHOP, "tests/test_other.py": "def test_it(): pass"}
    assert grade(grader_service, repair(files), {"shop.py": SHOP}, final=True).score.value == 1


def test_a_run_that_times_out_scores_0_names_the_test_and_is_not_kept(grader_service):
    looping = SHOP.replace("return name.title()", "while True: pass")
    report = grade(grader_service, repair(test_cpu_seconds=2), {"shop.py": looping})
    assert (report.score.value, report.repeatable) == (0, False)
    assert "ran out of time in tests/test_shop.py::test_label" in told(report)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (repair({"shop.py": SHOP}), "nothing to repair"),
        (repair({"shop.py": "import absent"}), "no test passes.*absent"),
        (repair(test_paths=["checks"]), "none of .*checks.* exists"),
        (repair(pytest_args=["--no-such-option"]), "no-such-option"),
        (
            repair({"conftest.py": "def pytest_pyfunc_call(): return True"}),
            "lets failing tests pass",
        ),
    ],
    ids=["no failure", "no pass", "no tests", "bad option", "lenient"],
)
def test_a_suite_that_proves_nothing_breaks_the_task(grader_service, task, cause):
    with pytest.raises(BrokenTaskError, match=cause):
        grade(grader_service, task, final=True)
