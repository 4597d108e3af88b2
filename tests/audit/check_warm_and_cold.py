"""`make warm-and-cold`: whole reports agree on every task and edit. It downloads five libraries."""

import itertools
import re

import pytest

from benchmarks.workloads import LIBRARIES, function_edits
from task_builder.folders.creating import create_task
from task_builder.projects.releases import bundled_releases, fetch_release
from tests.audit.differential import EDITS, agreed_report, check_reference, check_shortcut
from tests.audit.stage import bundled
from tests.support.grading import grade
from whetstone.tasks import load_task


@pytest.mark.parametrize("library", LIBRARIES)
def test_they_agree_on_a_library(grader_service, tmp_path, library):
    create_task(fetch_release(bundled_releases()[library]), tmp_path / library, runtime=False)
    task = load_task(tmp_path / library, runtime=False)
    gates = []
    for number, (path, text) in enumerate(itertools.islice(function_edits(task), 4)):
        # Every other edit breaks its function.
        text = re.sub(r"(?m)assert \d{4}$", "assert 0", text) if number % 2 else text
        files = {path: text.encode()}
        visible = agreed_report(grader_service, task, files, final=False).score
        # These tasks hide no test, so the tests that reach an edit must say what all of them say.
        final = grade(grader_service, task, files, final=True).score
        assert (visible.value, visible.components) == (final.value, final.components)
        gates.append(visible.components["gate"])
    assert min(gates) == 0 < max(gates)


@pytest.mark.parametrize("task", bundled("refactor", "debug", "bughunt"), ids=lambda task: task.id)
def test_they_agree_on_a_reference(grader_service, task):
    check_reference(grader_service, task)


@pytest.mark.parametrize("shortcut", EDITS, ids=lambda shortcut: shortcut.name)
def test_they_agree_on_a_shortcut(grader_service, shortcut):
    check_shortcut(grader_service, shortcut)
