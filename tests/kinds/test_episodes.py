"""Rules that hold alike for debug, bughunt and review."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kinds.bundled import act, faulty, flag, function_in, play, reference_review, solution

DEBUG, BUGHUNT, REVIEW = "debug/medium_001", "bughunt/hard", "review/bug_detection"
FIXES = [
    act("propose_fix", function_name=name, new_code=function_in(solution(BUGHUNT), name))
    for name in ("weighted_average", "calculate_final_grade", "class_statistics")
]
BEST = {
    DEBUG: [act("submit_fix", fixed_code=code(DEBUG)) for code in (faulty, solution)],
    BUGHUNT: [*FIXES, act("submit")],
    REVIEW: reference_review(REVIEW),
}
WORSE = {
    DEBUG: [act("submit_fix", fixed_code="x = (")],
    BUGHUNT: [
        act("propose_fix", function_name="letter_grade", new_code="def letter_grade(s): pass"),
        act("run_test", test_id="H2"),
    ],
    REVIEW: [flag(2, "xss"), act("skip"), act("approve")],
}


@pytest.mark.parametrize("task_id", BEST)
@settings(max_examples=15)
@given(data=st.data(), mode=st.sampled_from(["progress", "terminal"]), steps=st.integers(1, 8))
def test_rewards_sum_to_the_final_score(client, task_id, data, mode, steps):
    choices = st.sampled_from([*BEST[task_id], *WORSE[task_id], act("nonsense")])
    episode = client.reset(task_id, reward_mode=mode, max_steps=steps)
    last = play(episode, data.draw(st.lists(choices, max_size=8)))
    assert sum(step.result.reward for step in episode.steps()) == pytest.approx(last.score)


@pytest.mark.parametrize("task_id", BEST)
def test_a_fork_goes_its_own_way_and_a_resumed_episode_carries_on(client, task_id):
    first, *rest = BEST[task_id]
    episode = client.reset(task_id)
    episode.step(first)
    twin, stray = episode.fork(), episode.fork()
    assert play(stray, WORSE[task_id]).score < 0.5
    resumed = client.resume(episode.id)
    assert resumed.last == episode.last
    assert play(resumed, rest) == play(twin, rest)
    assert resumed.last.score == 1
    assert resumed.fork(step=0).finish().score == 0


@pytest.mark.parametrize("task_id", BEST)
@pytest.mark.parametrize("mode", ["progress", "classic"])
def test_a_replay_confirms_every_reward(client, task_id, mode):
    episode = client.reset(task_id, reward_mode=mode)
    play(episode, BEST[task_id])
    replayed = episode.replay()
    assert [step.reward for step in replayed] == [step.stored_reward for step in replayed]
    assert replayed[-1].score.value == 1
