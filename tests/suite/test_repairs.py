"""The `tests` grader."""

import pytest

from tests.recording.depot import FORGERY
from tests.suite.projects import FAULTY_SHOP, HIDDEN, SHOP, TESTS, refactoring, repair, told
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
        (refactoring({"shop.py": "import absent"}), "no test passes.*absent"),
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


ONLY_TEST = TESTS.partition("def test_label")[0]


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_shop.py": ONLY_TEST},
        {"shop.py": "import absent"},
        {"shop.py": "def (", "tests/conftest.py": "import shop"},
    ],
    ids=["its only test fails", "nothing imports", "the set-up fails"],
)
def test_a_repair_needs_no_passing_test(grader_service, files):
    task = repair(files, hidden={})
    scores = [
        grade(grader_service, task, edit, final=final).score.value
        for edit in ({"shop.py": FAULTY_SHOP + "# Seen.\n"}, {"shop.py": SHOP})
        for final in (False, True)
    ]
    assert scores == [0, 0, 1, 1]


@pytest.mark.parametrize("visible", ["def test_it(): pass", "", None])
def test_a_step_says_when_only_hidden_tests_show_the_fault(grader_service, visible):
    task = repair({"tests/test_shop.py": visible})
    step, final = (grade(grader_service, task, {"shop.py": SHOP}, final=f) for f in (False, True))
    assert "only the final grade can pay" in step.score.reason
    assert (step.score.value, final.score.value) == (0, 1)


@pytest.mark.parametrize("tests", [{}, {"command": "python -m pytest"}], ids=["warm", "command"])
def test_an_id_that_changes_from_run_to_run_still_names_its_test(grader_service, tests):
    changing = """
import time, uuid, pytest

@pytest.mark.parametrize("key", ["steady", str(uuid.uuid4()), str(time.time_ns())])
def test_keys(key):
    assert label(key)

@pytest.mark.parametrize("key", [str(uuid.uuid4())])
def test_keyed_total(key):
    assert total([1]) == 1
"""
    task = repair({"tests/test_shop.py": TESTS + changing}, hidden={}, tests=tests)
    for final in (False, True):
        assert grade(grader_service, task, {"shop.py": SHOP}, final=final).score.value == 1
    breaking = SHOP.replace("name.title()", "name.title() * name.isalpha()")
    assert grade(grader_service, task, {"shop.py": breaking}, final=True).score.value == 0.25


def test_the_sources_cannot_swap_a_failing_case_for_another(grader_service):
    tests = (
        "import pytest, shop\n@pytest.mark.parametrize('n', shop.SIZES)\n"
        "def test_size(n): assert shop.total([n]) == n"
    )
    files = {"shop.py": FAULTY_SHOP + "SIZES = [5]", "tests/test_shop.py": tests}
    swapped = {"shop.py": FAULTY_SHOP + "SIZES = [0]"}
    assert grade(grader_service, repair(files, hidden={}), swapped, final=True).score.value == 0


@pytest.mark.parametrize(
    ("lists", "score"),
    [
        ({}, 0.25),
        ({"must_mend": ["tests/test_shop.py::test_total"]}, 0.5),
        ({"must_mend": ["tests/test_shop.py::test_total"], "must_keep": []}, 1),
        ({"must_mend": ["tests/test_shop.py::test_total", "tests/test_shop.py::test_no"]}, 0.25),
        ({"must_keep": ["tests/test_shop.py::test_label", "tests/test_shop.py::test_no"]}, 0.25),
    ],
)
def test_a_task_may_list_the_tests_that_count(grader_service, lists, score):
    source = HALF.replace("title()", "capitalize()")
    report = grade(grader_service, repair(tests=lists), {"shop.py": source}, final=True)
    assert report.score.value == score


@pytest.mark.parametrize("path", ["tests/test_shop.py", "tests/test_more.py"])
def test_listed_tests_must_fail_when_they_are_spoiled(grader_service, path):
    mended = f"{path}::test_mended"
    text = "import shop\ndef test_mended():\n    assert shop.total([1, 2]) == 3\n"
    task = repair(hidden={path: text}, tests={"must_mend": [mended], "must_keep": []})
    honest, forged = (
        grade(grader_service, task, {"shop.py": source}, final=True).score
        for source in (SHOP, FAULTY_SHOP + FORGERY)
    )
    assert (honest.value, forged.value) == (1, 0)
    assert "spoiled_tests" in honest.defences and forged.flags == ["canary_passed"]


def test_the_fix_may_be_to_a_data_file(grader_service):
    source = "import json\n" + SHOP.replace("prices)\n", "prices) + json.load(open('fee.json'))\n")
    task = repair({"shop.py": source, "fee.json": "1"})
    for final in (False, True):
        assert grade(grader_service, task, {"fee.json": "0"}, final=final).score.value == 1
        assert grade(grader_service, task, {"fee.json": "2"}, final=final).score.value == 0
