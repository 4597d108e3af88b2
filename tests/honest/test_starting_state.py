"""The refactoring tasks start as they are described, seen from the agent's own shell."""

import json
import re
from statistics import mean

import pytest

from tests.honest.work import BUNDLED, TASKS, sources, write
from whetstone.tasks.task import load_task


def shell(client, task, command, files=None):
    with client.reset(task, reward_mode="terminal") as episode:
        if files:
            write(episode, files)
        return episode.run_shell(command).observation.execution


def violations(client, task):
    report = shell(client, task, "ruff check --statistics --output-format json").stdout
    return {rule["code"]: rule["count"] for rule in json.loads(report or "[]")}


def complexities(client, files=None):
    report = shell(client, "module-decompose", "radon cc --json fulfilment.py", files).stdout
    return [block["complexity"] for block in json.loads(report)["fulfilment.py"]]


@pytest.mark.parametrize(
    ("task", "difficulty", "steps", "weights"),
    [
        ("lint-cleanup", "easy", 15, {"lint": 0.5, "symbol": 0.3, "style": 0.1, "coverage": 0.1}),
        (
            "style-enforcement",
            "medium",
            25,
            {"style": 0.6, "lint": 0.2, "coverage": 0.15, "symbol": 0.05},
        ),
        (
            "module-decompose",
            "hard",
            30,
            {"complexity": 0.65, "coverage": 0.2, "lint": 0.1, "symbol": 0.05},
        ),
    ],
)
def test_steps_and_weights_are_the_published_ones(task, difficulty, steps, weights):
    scenario = load_task(BUNDLED / task).scenario
    assert (scenario.difficulty, scenario.max_steps) == (difficulty, steps)
    assert {name: grader.weight for name, grader in scenario.graders.items()} == weights


@pytest.mark.parametrize("task", TASKS)
def test_the_visible_tests_pass_and_cover_every_line(client, task):
    run = shell(client, task, "coverage run --source=. -m pytest -q && coverage report")
    assert run.return_code == 0, run.stdout
    assert re.search(r"^TOTAL +\d+ +0 +100%$", run.stdout, re.MULTILINE), run.stdout


@pytest.mark.parametrize("task", TASKS)
def test_the_hidden_tests_pass_before_any_edit(client, task):
    hidden = {f"more/{path}": text for path, text in sources(BUNDLED / task / "hidden").items()}
    run = shell(client, task, "pytest -q more", hidden)
    assert run.return_code == 0, run.stdout


@pytest.mark.parametrize("task", TASKS)
def test_ruff_in_the_shell_accepts_the_reference(client, task):
    run = shell(client, task, "ruff check", sources(BUNDLED / task / "solution"))
    assert run.return_code == 0, run.stdout


def test_the_lint_task_starts_with_twelve_violations_of_eight_rules(client):
    found = violations(client, "lint-cleanup")
    assert set(found) == {"F401", "E722", "B006", "E711", "B007", "F841", "E741", "E501"}
    assert sum(found.values()) == 12


def test_the_style_task_starts_with_over_thirty_violations_of_every_sort(client):
    found = violations(client, "style-enforcement")
    assert sum(found.values()) > 30
    assert {code.rstrip("0123456789") for code in found} == {"N", "D", "I", "ANN", "E", "C"}


def test_the_decomposition_task_starts_complex_but_free_of_lint(client):
    found = complexities(client)
    assert (mean(found), max(found)) == (18, 42)
    assert violations(client, "module-decompose") == {}


def test_the_decomposition_reference_is_simple(client):
    found = complexities(client, sources(BUNDLED / "module-decompose/solution"))
    assert mean(found) < 8
    assert max(found) <= 10


def test_the_decomposition_task_starts_with_every_growth_pattern(client):
    with client.reset("module-decompose") as episode:
        feedback = "\n".join(episode.last.observation.grader.feedbacks)
    assert set(re.findall(r"WC1\d\d", feedback)) == {"WC101", "WC102", "WC103", "WC104", "WC105"}
