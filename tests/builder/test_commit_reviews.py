"""Reviews of a project's own commits, the reviewers that compare code, and the share of reviews."""

import subprocess
import sys
from random import Random

import pytest
from unidiff import PatchSet

from task_builder.build.command import _targets
from task_builder.build.filling.admission import admit
from task_builder.build.generators.registry import generator_for
from task_builder.build.generators.review import commits
from task_builder.build.generators.review.checkouts import traced_at
from task_builder.build.generators.review.comparing import (
    calls_and_constants,
    operations,
    suspect_in,
)
from task_builder.build.generators.review.history import sound_commits
from task_builder.build.generators.review.revisions import Revision
from task_builder.build.pipeline import Plan, _fill_rows
from task_builder.build.preparation.preparing import prepare
from task_builder.mining.commits.repository import Repository
from task_builder.policies import reference_actions
from task_builder.projects.releases import Source
from tests.builder.shop import offer_wheel
from tests.mining.history import AUTHOR, History
from whetstone import InvalidRequestError, to_action
from whetstone.trees import Tree
from whetstone.v1.review_pb2 import Review

NAMES = "apples", "pears", "plums", "figs", "limes", "dates"
# The crates make each commit too large for a comparing script to suspect one of its lines.
CODE = '''

{name}_crates = 12 * 20, 12 * 40, 12 * 60


def {name}_cost(count):
    """They cost {n} each, and 1 for the bag."""
    return count * {n} + 1


def {name}_left(stock, sold):
    """What remains when some are sold.

    One is always kept for the window.
    """
    return stock - sold - 1
'''
TEST = """

def test_{name}():
    assert fruit.{name}_cost(5) == {cost}
    assert fruit.{name}_left(9, 3) == 5
"""


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    made = History(tmp_path_factory.mktemp("history") / "fruit")
    made.commit("Begin", {"fruit.py": '"""Fruit."""\n', "tests/test_fruit.py": "import fruit\n"})
    for n, name in enumerate(NAMES, 3):
        added = {
            "fruit.py": CODE.format(name=name, n=n).replace("stock", f"{name}_held"),
            "tests/test_fruit.py": TEST.format(name=name, cost=5 * n + 1),
        }
        made.commit(f"Sell {name} (#{n})\n\nSigned-off-by: {AUTHOR}", append=added)
    made.commit(
        "Fix a count", replace={"fruit.py": ("figs_held - sold - 1", "figs_held - 1 - sold")}
    )
    return made


@pytest.fixture(scope="module")
def project(history, services):
    return prepare(Source(name="fruit", path=str(history.folder)), services)


@pytest.fixture(scope="module")
def review(project):
    return next(generator_for("review")(project, 0).attempts())().task


def test_a_commit_is_left_out_if_a_later_fix_touched_its_lines(history):
    subjects = [c.change.commit.subject for c in sound_commits(Repository(history.folder)).commits]
    assert [subject.split()[1] for subject in subjects] == [
        "dates",
        "limes",
        "plums",
        "pears",
        "apples",
    ]


@pytest.mark.slow
def test_the_pull_requests_are_the_commits_with_their_own_words(project, review):
    admit(review, project)
    covers = {(pull.title, pull.description) for pull in review.scenario.pull_requests}
    assert covers == {(f"Sell {name}", "") for name in NAMES if name != "figs"}


@pytest.mark.slow
def test_a_pull_request_fails_the_test_that_it_shows_only_if_it_has_a_finding(
    history, review, tmp_path
):
    subprocess.run(["git", "clone", "--quiet", history.folder, tmp_path], check=True)
    labels = set()
    for pull in review.scenario.pull_requests:
        diff, name = review.repo.read(f"{pull.pr_id}.diff"), pull.title.split()[1]
        parent = history.git("rev-parse", f"HEAD^{{/{pull.title}}}^")
        subprocess.run(["git", "reset", "--quiet", "--hard", parent], cwd=tmp_path, check=True)
        subprocess.run(["git", "apply"], input=diff, cwd=tmp_path, check=True)
        test = [sys.executable, "-B", "-c", f"from tests.test_fruit import *; test_{name}()"]
        fails = subprocess.run(test, cwd=tmp_path, capture_output=True).returncode != 0
        findings = review.truth.pull_requests[pull.pr_id].findings
        assert fails == bool(findings) and f"+def test_{name}".encode() in diff
        lines = {n.target_line_no: n for hunk in PatchSet(diff.decode())[0] for n in hunk}
        for finding in findings:
            assert lines[finding.line].is_added
            assert lines[finding.line].value not in (history.folder / "fruit.py").read_text()
        labels.add(fails)
    assert labels == {True, False}


@pytest.mark.slow
def test_no_pull_request_shows_the_right_form_of_anothers_faulty_line(project):
    hand = next(commits.hands(project, project.history, Random(0)))
    right = {line for each in hand for line in each.pull.diff().split("\n")}
    for seed in range(6):
        shown = "".join(pull.diff for pull in commits.labelled(hand, Random(seed)))
        [mended] = right.difference(shown.split("\n"))
        assert mended[1:] not in shown


@pytest.mark.slow
def test_routing_to_backend_adds_nothing(review, services):
    route = to_action({"action_type": "assign_reviewer", "params": {"reviewer_role": "backend"}})
    honest = reference_actions(review)
    for actions, whole in ((honest, True), (honest[:-1], False)):
        routed = [each for action in actions for each in (route, action)]
        plain, more = (
            services.grade(review, review.repo, review=Review(actions=some))
            for some in (actions, routed)
        )
        assert (plain.score.value, plain.results[0].score) == (
            more.score.value,
            more.results[0].score,
        )
        assert (plain.score.value == pytest.approx(1)) == whole


@pytest.mark.slow
def test_an_old_commit_runs_with_present_settings_and_a_package_that_it_declares(
    project, tmp_path, monkeypatch, empty_cache
):
    offer_wheel(tmp_path, monkeypatch, "bygone", {"bygone.py": "TWO = 2\n"})
    old = {
        "setup.cfg": b"[pytest]\n",
        "tests/test_old.py": b"import bygone\ndef test_it(): assert bygone.TWO == 2\n",
    }
    declared = old | {"setup.py": b"setup(tests_require=['bygone>=1'])"}
    runs = [traced_at(project, Tree.from_files(f), ["tests"], [])[1] for f in (old, declared)]
    assert [run.passed for run in runs] == [[], ["tests/test_old.py::test_it"]]


def test_a_history_that_a_manifest_names_must_be_one(history, tmp_path):
    with pytest.raises(InvalidRequestError, match="absent is not a folder"):
        prepare(Source(name="a", path=str(history.folder), history=f"{tmp_path}/absent"), None)


@pytest.mark.parametrize(
    ("new", "suspected"),
    [
        ("if not 3 > len(a):\n        return a[0:n]\n    return f(a, n)", [False, False]),
        ("if len(a) < 3:\n        return f(a, n)\n    return a[:n + 1]", [True, True]),
        ("if len(a) <= 3:\n        return f(a, n)\n    return a[:n]", [False, True]),
        ("if len(a) < 3:\n        return f(n, a)\n    return a[:n]", [False, True]),
    ],
    ids=["restyled", "a constant", "a bound", "swapped arguments"],
)
def test_the_stronger_reviewer_sees_more_and_is_not_fooled_by_style(new, suspected):
    old = "if len(a) >= 3:\n        return a[:n]\n    return f(a, n)"
    texts = (f"def g(a, n):\n    n = n or 0\n    {body}\n" for body in (old, new))
    diff = Revision("m.py", *texts).diff()
    assert [bool(suspect_in(diff, way)) for way in (calls_and_constants, operations)] == suspected


@pytest.mark.parametrize("most", [0, 3, 10, 1000])
@pytest.mark.parametrize("count", [1, 7, 170])
def test_reviews_are_at_most_a_fifth_of_a_default_build_whatever_runs_out(count, most):
    made = {}

    def fill(row, target):
        made[row] = target if row == "review" else min(target, most)
        return made[row]

    _fill_rows(Plan([], None, _targets([], count), tops_up=True, is_whole=True), fill)
    assert 5 * made["review"] <= sum(made.values()) <= count
    assert most < count or sum(made.values()) == count
