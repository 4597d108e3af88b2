import pytest

from tests.kinds.bundled import faulty, ids, solution, task

EASY, HARD = "debug/easy_001", "debug/hard_003"
SOLVED = solution(HARD)


def test_a_reset_shows_the_program_and_its_visible_cases(client):
    episode = client.reset(HARD)
    seen = episode.last.observation
    assert (seen.task_id, seen.difficulty, seen.total_tests) == (HARD, "hard", 3)
    assert seen.buggy_code == faulty(HARD) and seen.buggy_code in episode.last.text
    assert "find_motif('gatatatc', 'tat') -> [2, 4]" in seen.test_cases_description
    assert not seen.HasField("reward") and not seen.HasField("passed_tests")
    assert "submit_fix" in episode.system_prompt and episode.max_steps == 5


def test_every_reference_scores_one_and_every_start_fails_a_visible_case(client):
    assert len(ids("debug")) == 45
    for task_id in ids("debug"):
        episode = client.reset(task_id)
        start = episode.submit_fix(faulty(task_id))
        assert (start.score, start.done) == (0, False), task_id
        result = episode.submit_fix(solution(task_id))
        assert (result.score, result.done, result.truncated) == (1, True, False), task_id
        assert "hidden_cases" in result.breakdown.defences, task_id


def test_feedback_gives_input_expected_and_got(client):
    seen = client.reset(HARD).submit_fix(faulty(HARD)).observation
    assert seen.passed_tests == 2
    wanted = "Input: find_motif('aacaaacaaa', 'aacaaa')\nExpected: [0, 4]\nGot: [0]\n"
    assert f"Case 2: FAILED\n{wanted}" in seen.feedback


def test_classic_pays_the_share_of_visible_cases(client):
    episode = client.reset(EASY, reward_mode="classic")
    result = episode.submit_fix(faulty(EASY))
    assert 0 < result.reward == pytest.approx(result.observation.passed_tests / 3, abs=1e-6)
    assert result.observation.reward == result.reward
    assert episode.submit_fix(solution(EASY)).reward == 1


@pytest.mark.parametrize(
    ("explanation", "reward"),
    [("", 0.7), ("The PREFIX Table is wrong", 0.85), ("The prefix table resets to zero", 1.0)],
)
def test_on_a_hard_task_classic_pays_three_tenths_for_concepts(client, explanation, reward):
    result = client.reset(HARD, reward_mode="classic").submit_fix(SOLVED, explanation)
    assert (result.reward, result.score) == (pytest.approx(reward), 1)


def test_prose_earns_nothing_in_the_score(client):
    everything = " ".join(word for words in task(HARD).truth.concepts for word in words)
    episode = client.reset(HARD)
    assert episode.submit_fix(faulty(HARD) + "\n# Tried.", everything).reward == 0
    assert episode.finish().score == 0


def test_the_episode_ends_when_attempts_run_out(client):
    episode = client.reset(EASY)
    results = [episode.submit_fix(faulty(EASY)) for _ in range(5)]
    assert [result.done for result in results] == [False] * 4 + [True]
    assert results[-1].truncated and results[-1].observation.done


def test_solving_it_at_the_last_attempt_is_no_truncation(client):
    result = client.reset(HARD, max_steps=1).submit_fix(SOLVED)
    assert (result.score, result.truncated) == (1, False)


@pytest.mark.parametrize(
    "sent",
    [
        f"```python\n{SOLVED}```",
        f"Here's the fix:\n\n```Python\n{SOLVED}```\n\nIt's the table that was wrong.",
        f"Was:\n```py\n{faulty(HARD)}```\nNow:\n~~~\n{SOLVED}~~~\nTry:\n```\nfind_motif(1, 2)\n```",
        f"```python\n{SOLVED}",
        "1. Use:\n   ```python\n" + "".join(f"   {x}\n" for x in SOLVED.split("\n")) + "   ```",
        "\ufeff" + SOLVED.replace("\n", "\r\n"),
        f"\ufeff```python\n{SOLVED}```\n".replace("\n", "\r\n"),
        f'"""Example:\n```python\ndef find_motif(a, b): ...\n```\n"""\n{SOLVED}',
        f'```python\n"""Example:\n```\nx\n```\n"""\n{SOLVED}```',
        f'```python\nQUOTES = \'"""\'\n{SOLVED}```\nDone.',
        SOLVED + "\nif __name__ == '__main__':\n    input()\n",
    ],
    ids=range(11),
)
def test_code_is_accepted_as_models_and_editors_send_it(client, sent):
    assert client.reset(HARD).submit_fix(sent).score == 1


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"action_type": "submit"}, "Invalid action"),
        ({"fixed_code": "x = 1\n" * 40_000}, "limit of 200,000 characters"),
    ],
)
def test_an_invalid_action_uses_an_attempt_and_keeps_the_program(own, action, message):
    episode = own.reset("letters")
    before = episode.submit_fix("def echo(case):\n    return case if case != 'a' else 0")
    result = episode.step(action)
    assert message in result.text and "Attempts left: 3" in result.text
    assert (result.reward, result.score) == (0, before.score)


def test_terminal_mode_shows_results_but_pays_at_the_end(own):
    episode = own.reset("letters", reward_mode="terminal")
    result = episode.submit_fix("def echo(case):\n    return case if case != 'a' else 0")
    assert (result.reward, result.score, result.observation.reward) == (0, 0, 0)
    assert result.observation.passed_tests == 2
    assert episode.submit_fix("def echo(case):\n    return case").reward == 1
