"""Each generator's tasks from a small project, on the real jail and graders."""

import re
import subprocess
from functools import cache
from itertools import islice

import pytest
from unidiff import PatchSet

from benchmarks.review_cues import auc, blind_score, learned, samples_of, standard_error
from task_builder.build.filling.admission import admit
from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.registry import generator_for
from task_builder.build.preparation.preparing import prepare
from tests.builder.school import CODE, SCHOOL, results
from tests.builder.shop import source_of

pytestmark = pytest.mark.slow

SOURCE = "school/sums.py"


@pytest.fixture(scope="module")
def project(tmp_path_factory, services):
    source = source_of(tmp_path_factory.mktemp("school"), SCHOOL, "school", split="train")
    return prepare(source, services)


@cache
def made(project, row, count):
    """Tests share these, since an inlined function is recorded again for each task."""

    def tasks():
        for attempt in generator_for(row)(project, 0).attempts():
            try:
                yield attempt().task
            except RejectedError:
                continue

    found = list(islice(tasks(), count))
    assert len(found) == count
    return found


@pytest.fixture(scope="module")
def reviews(project):
    return made(project, "review", 6)


def after(task, pull, folder):
    """The project's code with one pull request applied, by git."""
    (folder / SOURCE).parent.mkdir(exist_ok=True)
    (folder / SOURCE).write_text(CODE)
    diff = task.repo.read(f"{pull.pr_id}.diff")
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    subprocess.run(["git", "apply"], input=diff, cwd=folder, check=True)
    return (folder / SOURCE).read_text()


@pytest.mark.parametrize("row", ["review"])
def test_a_row_gives_a_task_that_is_admitted_and_the_same_one_again(project, row):
    [task] = made(project, row, 1)
    admit(task, project)
    assert made.__wrapped__(project, row, 1)[0].tree.digest == task.tree.digest
    assert task.repo.read("LICENSE") == SCHOOL["LICENSE"].encode()


def test_a_pull_request_changes_the_behaviour_if_and_only_if_it_has_a_finding(reviews, tmp_path):
    for task in reviews:
        labels = []
        for pull in task.scenario.pull_requests:
            try:
                is_same = results(after(task, pull, tmp_path)) == results(CODE)
            except Exception:
                is_same = False
            labels.append(is_same)
            assert is_same == (not task.truth.pull_requests[pull.pr_id].findings)
        assert set(labels) == {True, False}


def test_a_finding_names_the_added_line_that_holds_the_bug(reviews, tmp_path):
    for task in reviews:
        for pull in task.scenario.pull_requests:
            for finding in task.truth.pull_requests[pull.pr_id].findings:
                [patch] = PatchSet(task.repo.read(f"{pull.pr_id}.diff").decode())
                added = {n.target_line_no: n.value for hunk in patch for n in hunk if n.is_added}
                line = after(task, pull, tmp_path).splitlines(keepends=True)[finding.line - 1]
                assert added[finding.line] == line
                if wrong := re.search(r"`(.*)` should be", finding.explanation):
                    assert wrong[1] in line


def test_no_bug_is_first_choice_twice_and_approving_blindly_earns_nothing(project, reviews):
    plans = [attempt.args for attempt in generator_for("review")(project, 0).attempts()]
    keys = [pulls[n].slips[0].key for pulls, faulty, _ in plans for n in faulty]
    assert len(keys) == len(set(keys)) > 20
    assert [blind_score(samples_of(task), []) for task in reviews] == [0] * len(reviews)


def test_the_measure_of_cues_finds_one_that_is_there(reviews):
    tasks = [samples_of(task) for task in reviews]
    samples = [sample for task in tasks for sample in task]
    odds = learned(tasks, lambda sample: {"oops" if sample.is_faulty else "fine"})
    assert auc(samples, odds) == 1
    assert auc(samples, [7] * len(samples)) == 0.5
    assert 0.1 < standard_error(samples) < 0.2
