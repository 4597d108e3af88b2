"""The oldest and newest Python and pytest that run warm, and a build that needs a runtime."""

import pytest

from tests.builder.conftest import services  # noqa: F401
from tests.runtimes.warm import assert_plays_warm, assert_shell_is_warm
from tests.support.commands import whetstone

RECIPES = [
    {"python": "3.11", "requirements": ["pytest==7.4.0"], "as_of": "2023-07-01"},
    {"python": "3.14", "requirements": ["pytest>=9"], "as_of": "2026-06-30"},
]


@pytest.mark.parametrize("recipe", RECIPES)
def test_runs_warm(services, grader_service, tmp_path, recipe):  # noqa: F811
    assert_plays_warm(recipe, services, grader_service, tmp_path)


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_agents_pytest_runs_warm(start_env, tmp_path, recipe):
    assert_shell_is_warm(recipe, start_env, tmp_path)


def test_tasks_are_built_from_flask(tmp_path):
    rows = ("--row", "repair=1", "--row", "style=1", "--audit", 0)
    built = whetstone("tasks", "build", "flask==3.1.3", "--out", tmp_path, *rows)
    assert built.returncode == 0, built.stderr
    assert "It gets a runtime of its own, because it needs pytest" in built.stderr
    checked = whetstone("tasks", "check", tmp_path)
    assert checked.returncode == 0, checked.stdout
