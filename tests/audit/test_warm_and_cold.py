"""A sample of check_warm_and_cold.py."""

import pytest

from task_builder.audit.registry import sampled
from tests.audit.differential import EDITS, check_reference, check_shortcut
from tests.audit.stage import LEDGER, bundled

pytestmark = pytest.mark.slow

TASKS = [LEDGER, *bundled("refactor"), *bundled("debug", "bughunt")[::12]]


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)
def test_they_agree_on_a_reference(grader_service, task):
    check_reference(grader_service, task)


@pytest.mark.parametrize("shortcut", sampled(EDITS, 11, "cold"), ids=lambda one: one.name)
def test_they_agree_on_a_shortcut(grader_service, shortcut):
    check_shortcut(grader_service, shortcut)
