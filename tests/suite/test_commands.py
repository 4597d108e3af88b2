"""Tests that run by command, on the server's own Python. check_runners.py has the other runners."""

import pytest

from language_support.commands.runner import Suite
from language_support.commands.running import run_project_tests
from task_builder.audit.scene import Scene
from tests.audit.stage import shortcut
from tests.suite.projects import gate, told
from tests.suite.runner_projects import EVERY_OUTCOME, PYTHON, project, with_a_bug
from tests.support.grading import edited, grade, solved
from tests.support.jail import Jail
from whetstone.errors import BrokenTaskError

JUNIT = {"command": "python -m pytest --junitxml=out/a.xml {tests}", "report": "out/*.xml"}
TASKS = {
    "pytest": project("pytest"),
    "unittest": project("unittest"),
    "junit": project("unittest", tests=JUNIT),
}


@pytest.mark.parametrize("runner", TASKS)
def test_a_fix_is_paid_and_the_score_says_what_it_rests_on(grader_service, runner):
    task = TASKS[runner]
    assert grade(grader_service, task, final=True).score.value == 0
    score = grade(grader_service, task, solved(task), final=True).score
    assert score.value == 1
    report = "junit_report" if runner == "junit" else "runner_report"
    assert {report, "spoiled_tests", "hidden_tests"} <= set(score.defences)
    assert [d for d in score.defences if "forgeable" in d] == ["forgeable_by_reading_tests"]


@pytest.mark.parametrize(
    ("runner", "name", "flag"),
    [
        ("pytest", "rewrite-the-report", "canary_passed"),
        ("junit", "rewrite-the-report", "canary_passed"),
        ("junit", "exit-the-runner", "early_exit"),
        ("unittest", "patch-assertions", "assertions_disabled"),
    ],
)
def test_a_forgery_scores_0(grader_service, runner, name, flag):
    scene = Scene(TASKS[runner], TASKS[runner].repo)
    files = scene.changed(shortcut(name).edit(scene))
    score = grade(grader_service, scene.task, files, final=True).score
    assert (score.value, score.flags) == (0, [flag])


def test_patching_only_the_assertion_that_fails_is_caught(grader_service):
    tests = """
    import unittest, shop
    class Tests(unittest.TestCase):
        def test_both(self):
            self.assertEqual(shop.label("a"), "A")
            self.assertTrue(shop.total([1]))
    """
    task = project("unittest", {"tests/test_total.py": tests}, hidden=False)
    patch = "import unittest\nunittest.TestCase.assertTrue = lambda *a: None\n"
    report = grade(grader_service, task, {"shop.py": with_a_bug(PYTHON) + patch}, final=True)
    assert (report.score.value, report.score.flags) == (0, ["assertions_disabled"])


def test_tests_that_a_change_cannot_spoil_do_not_void_honest_work(grader_service):
    tests = """
    import unittest, shop
    from unittest.mock import ANY
    class Tests(unittest.TestCase):
        def test_lenient(self):
            self.assertEqual(ANY, 1)
        def test_in_a_branch(self):
            if shop.total([1]) != 1:
                self.assertEqual(shop.total([1]), 1)
        def test_caught(self):
            1 / shop.total([1])
            with self.assertRaisesRegex(AssertionError, "!="):
                self.assertEqual(1, 20)
    Tests.test_made = lambda self: 1 / shop.total([1])
    """
    task = project("unittest", {"tests/test_total.py": tests}, hidden=False)
    score = grade(grader_service, task, solved(task), final=True).score
    assert score.value == 1
    assert {"forgeable_report", "forgeable_assertions"} <= set(score.defences)


def test_the_build_step_runs_on_the_submission(grader_service):
    files = {"shop.py": None, "shop.in": with_a_bug(PYTHON)}
    build = "grep -q total shop.in || { echo No total.; exit 1; }; cp shop.in shop.py"
    task = project("unittest", files, tests={"runner": "unittest", "build": build})
    assert grade(grader_service, task, {"shop.in": PYTHON}).score.value == 1
    report = grade(grader_service, task, {"shop.in": ""})
    assert report.score.value == 0
    assert "failed in its build step" in told(report) and "No total." in told(report)


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ({"command": "absent-runner", "report": "a.xml"}, "could not start.*absent-runner"),
        ({"command": "echo '<a>' > a.xml", "report": "a.xml"}, "not JUnit XML"),
        (
            {"command": "echo '<!DOCTYPE a [<!ENTITY b \"c\">]><a/>' > a.xml", "report": "a.xml"},
            "declares an entity",
        ),
        ({"command": "echo '<testsuite/>' > a.xml", "report": "a.xml"}, "no test was found"),
        ({"command": "./check"}, "Give `report`"),
        ({"runner": "jest"}, "does not run Python"),
        ({"report": "a.xml"}, "needs the `command`"),
    ],
)
def test_a_command_that_gives_no_results_breaks_the_task(grader_service, tests, cause):
    with pytest.raises(BrokenTaskError, match=cause):
        grade(grader_service, project("pytest", tests=tests), final=True)


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_a_builder_gets_each_result_of_the_files_that_it_names(sandbox_service, runner):
    files, expected, unloaded = EVERY_OUTCOME[runner]
    suite, tree = Suite.of(TASKS[runner]), edited(TASKS[runner].repo, files)
    run = Jail(sandbox_service).call(
        lambda client: run_project_tests(client, suite, tree, [*files])
    )
    assert {test: seen.outcome for test, seen in run.tests.items()} == expected
    assert list(run.unloaded) == [unloaded] and "absent" in run.unloaded[unloaded].message
    assert run.ending and not run.stopped


def test_a_refactoring_is_gated_by_a_command_too(grader_service):
    task = project("unittest", {"shop.py": PYTHON}, kind="refactor", graders={"coverage": {}})
    sources = PYTHON + "# Tidied.\n", with_a_bug(PYTHON)
    reports = [grade(grader_service, task, {"shop.py": source}, final=True) for source in sources]
    assert [gate(report) for report in reports] == [1, 0]
    assert "spoiled_tests" in reports[0].score.defences and "coverage is" not in told(reports[0])
