"""When files are graded, what the agent is told, and the classic step score."""

from pathlib import Path

import pytest

import bundled_tasks
from env_service.classic.workspace import step_score
from whetstone.tasks import load_task

TASK = load_task(Path(bundled_tasks.__file__).parent / "refactor/lint-cleanup")
START = TASK.repo.read("utils.py").decode()
SOLVED = TASK.solution.read("utils.py").decode()


def write(episode, content):
    return episode.edit_file(patch={"path": "utils.py", "new_content": content})


def test_the_documented_example_scores_0_95():
    scores = {"lint": 0.85, "symbol": 0.95, "style": 0.90, "coverage": 1}
    assert step_score(TASK.scenario, scores, {}, 5, 25).value == 0.95
    assert step_score(TASK.scenario, scores, {"syntax_error": 0.3}, 5, 25).value == 0.65
    assert step_score(TASK.scenario, {}, {"syntax_error": 0.3}, 5, 25).value == 0


def test_the_reset_shows_the_task_its_files_and_its_findings(workspaces):
    episode = workspaces.reset("lint-cleanup")
    start = episode.last
    for part in ("Task: utils.py holds", "tests/test_utils.py (", "F401", "15 steps left."):
        assert part in start.text
    seen = start.observation
    assert (seen.episode_id, seen.task_id) == (episode.id, "lint-cleanup")
    assert (seen.current_step, seen.max_steps, seen.remaining_steps) == (0, 15, 15)
    assert set(seen.grader.scores) == {"lint", "symbol", "style", "coverage"}
    assert "edit_file" in episode.system_prompt and episode.id not in start.text


def test_terminal_mode_shows_no_grade_until_the_end(workspaces):
    episode = workspaces.reset("lint-cleanup", reward_mode="terminal")
    for result in (episode.last, write(episode, SOLVED)):
        assert not result.observation.grader.scores and "Score" not in result.text
        assert not result.observation.reward_context.HasField("step_score")
    final = episode.submit()
    assert final.reward == final.score >= 0.95 and "Final score" in final.text
    assert final.observation.reward_context.step_score > 0.9


def test_a_shell_change_is_graded_like_an_edit(workspaces):
    by_shell, by_edit = (workspaces.reset("lint-cleanup") for _ in range(2))
    fixed = by_shell.run_shell("ruff check --fix --quiet utils.py >/dev/null; cat utils.py")
    edited = write(by_edit, fixed.observation.execution.stdout)
    assert 0 < fixed.reward == edited.reward < 0.95
    assert fixed.observation.grader == edited.observation.grader
    assert "Files: changed utils.py." in fixed.text and "Score so far" in fixed.text
    assert "Score" not in by_shell.run_shell("git add utils.py").text


def test_the_last_step_and_finish_grade_as_submit_does(workspaces):
    episode = workspaces.reset("lint-cleanup", max_steps=2)
    assert "The next is graded" in write(episode, SOLVED).text
    submitted, finished = episode.fork().submit(), episode.fork().finish()
    last = episode.view_file("utils.py")
    assert (last.done, last.truncated, submitted.truncated) == (True, True, False)
    assert last.breakdown == submitted.breakdown == finished.breakdown
    assert last.score >= 0.95 and finished.step == 1


def test_the_classic_reward_follows_the_formula(workspaces):
    result = write(workspaces.reset("lint-cleanup", reward_mode="classic"), SOLVED)
    assert dict(result.observation.grader.scores) == dict.fromkeys(TASK.scenario.graders, 1)
    expected = pytest.approx(0.3 + 0.5 + 0.2 * (1 - 0.5 * 1 / 15))
    assert result.reward == result.observation.reward_context.step_score == expected


@pytest.mark.parametrize(
    ("penalty", "amount", "content"),
    [
        ("syntax_error", 0.3, START + "def broken(:\n"),
        ("broken_import", 0.2, START + "import no_such_module\n"),
        ("test_regression", 0.3, START.replace("    return ", "    return not ")),
    ],
    ids=lambda value: str(value)[:15],
)
def test_a_penalty_stands_until_its_cause_is_mended(workspaces, penalty, amount, content):
    episode = workspaces.reset("lint-cleanup", reward_mode="classic")
    seen = write(episode, content).observation
    assert seen.grader.penalties[penalty] == amount
    assert seen.grader.is_regression == ("test_regression" in seen.grader.penalties)
    total = sum(seen.grader.penalties.values())
    assert episode.list_directory().classic.components["penalties"] == pytest.approx(total)
    mended = write(episode, START).observation
    assert not mended.grader.penalties
    assert mended.reward_context.cumulative_penalty == pytest.approx(2 * total)


def test_only_a_repeat_without_effect_is_penalised_and_only_in_classic(workspaces):
    episode = workspaces.reset("lint-cleanup", reward_mode="classic")
    first, again = episode.view_file("utils.py"), episode.view_file("utils.py")
    assert dict(again.observation.grader.penalties) == {"repeated_noop": 0.1}
    assert first.reward - again.reward == pytest.approx(0.1 + 0.2 * 0.5 / 15)
    for _ in range(2):
        grown = episode.run_shell("echo more >> notes.txt").observation
        assert not grown.grader.penalties
    assert grown.reward_context.cumulative_penalty == 0.1
    progress = workspaces.reset("lint-cleanup")
    assert [progress.view_file("utils.py").reward for _ in range(2)] == [0, 0]


def test_a_repair_pays_for_the_tests_it_mends(workspaces):
    episode = workspaces.reset("buggy")
    assert "fixing bugs" in episode.system_prompt
    assert episode.last.classic.components["coverage"] == 0.5
    fix = {"path": "src/shop/__init__.py", "old_text": "prices[1:]", "new_text": "prices"}
    assert episode.edit_file(patch=fix).classic.components["coverage"] == 1
    assert episode.submit("Fixed the slice.").score == 1
