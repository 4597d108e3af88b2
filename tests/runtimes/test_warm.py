import pytest

from language_support.python.warmth import why_not_warm
from tests.builder.conftest import services  # noqa: F401
from tests.runtimes.warm import assert_plays_warm, assert_shell_is_warm
from whetstone.tasks.runtime import Recipe, RuntimeLock

VERSIONS = {"python": "3.12.1", "pytest": "8.3.5", "pluggy": "1.5.0", "coverage": "7.10.0"}


@pytest.mark.slow
def test_a_projects_own_pytest_and_plugins_run_warm(services, grader_service, tmp_path):  # noqa: F811
    recipe = {"python": "3.11", "requirements": ["pytest<9"], "as_of": "2025-06-30"}
    assert_plays_warm(recipe, services, grader_service, tmp_path)


@pytest.mark.slow
def test_the_agents_pytest_runs_warm_on_a_projects_own_python(start_env, tmp_path):
    recipe = {"python": "3.11", "requirements": ["pytest<9"], "as_of": "2025-06-30"}
    cases = ["a failure", "the process, as a module", "the process, in a pipe", "sitecustomize"]
    assert_shell_is_warm(recipe, start_env, tmp_path, cases)


@pytest.mark.parametrize(
    ("recipe", "versions", "obstacle"),
    [
        ({"python": "3.12"}, {}, ""),
        ({"python": "3.8"}, {"python": "3.8.20"}, "python 3.8.20, and 3.11 or later"),
        ({"python": "3.12"}, {"pytest": "6.2.5"}, "pytest 6.2.5, and 7.4 or later"),
        ({"python": "3.12"}, {"pytest": "10.0.0"}, "too new"),
        ({"image": "oci:folder"}, {}, "image"),
    ],
)
def test_a_runtime_that_cannot_run_warm_says_why(recipe, versions, obstacle):
    lock = RuntimeLock(digest="sha256:" + "0" * 64, recipe="", versions=VERSIONS | versions)
    found = why_not_warm(Recipe(**recipe), lock)
    assert obstacle in found and bool(obstacle) == bool(found)
