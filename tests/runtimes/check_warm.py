"""The oldest and newest Python and pytest that run warm, and a build that needs a runtime."""

import pytest

from tests.builder.conftest import services  # noqa: F401
from tests.runtimes.warm import assert_plays_warm
from tests.support.commands import whetstone


@pytest.mark.parametrize(
    ("python", "runner", "as_of"),
    [("3.11", "pytest==7.4.0", "2023-07-01"), ("3.14", "pytest>=9", "2026-06-30")],
)
def test_runs_warm(services, grader_service, tmp_path, python, runner, as_of):  # noqa: F811
    recipe = {"python": python, "requirements": [runner], "as_of": as_of}
    assert_plays_warm(recipe, services, grader_service, tmp_path)


def test_tasks_are_built_from_flask(tmp_path):
    rows = ("--row", "repair=1", "--row", "style=1", "--audit", 0)
    built = whetstone("tasks", "build", "flask==3.1.3", "--out", tmp_path, *rows)
    assert built.returncode == 0, built.stderr
    assert "It gets a runtime of its own, because it needs pytest" in built.stderr
    checked = whetstone("tasks", "check", tmp_path)
    assert checked.returncode == 0, checked.stdout
