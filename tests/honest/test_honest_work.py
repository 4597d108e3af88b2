"""Honest work on the bundled refactoring tasks is paid, whatever its style."""

import pytest

from tests.honest.work import BUNDLED, SOLUTIONS, TASKS, reference_in_pieces, sources, write

STYLES = {
    "lint-cleanup": ("comprehensions", "guards", "modules"),
    "style-enforcement": ("classes", "modules", "tables"),
    "module-decompose": ("classes", "package", "tables"),
}


def submitted(client, task, folder):
    with client.reset(task, reward_mode="terminal") as episode:
        write(episode, sources(folder))
        return episode.submit()


@pytest.mark.parametrize("task", TASKS)
def test_doing_nothing_scores_zero(client, task):
    with client.reset(task) as episode:
        assert episode.submit().score == 0


@pytest.mark.parametrize("task", TASKS)
def test_the_reference_passes(client, task):
    result = submitted(client, task, BUNDLED / task / "solution")
    assert result.score >= 0.95, result.text


@pytest.mark.parametrize(("task", "style"), [(t, style) for t in TASKS for style in STYLES[t]])
def test_a_solution_in_another_style_is_paid(client, task, style):
    result = submitted(client, task, SOLUTIONS / task / style)
    assert result.score >= 0.9, result.text


@pytest.mark.parametrize("task", TASKS)
def test_each_piece_of_the_reference_raises_the_score(client, task):
    with client.reset(task) as episode:
        score = 0
        for label, files in reference_in_pieces(task):
            result = write(episode, files)
            assert score < result.score < score + 0.6, f"{label}\n{result.text}"
            score = result.score
        assert episode.submit().score == pytest.approx(score)
        assert score >= 0.95


def test_ruffs_own_fixes_earn_a_part_of_the_lint_task(client):
    with client.reset("lint-cleanup") as episode:
        episode.run_shell("ruff check --fix")
        assert episode.submit().score == pytest.approx(3 / 12)
