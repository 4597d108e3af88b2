"""What each reward mode pays and withholds, and replay."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.env.playing import (
    BUGHUNT,
    DEBUG,
    EACH_KIND,
    LINT,
    REVIEW,
    act,
    fix,
    replace_average,
    rewrite,
    winning_actions,
)

SETBACKS = {
    LINT: [rewrite("repo"), act("edit_file", patch={"path": "utils.py", "new_content": "def ("})],
    DEBUG: [act("submit_fix", fixed_code="def paginate(*_): return None")],
    BUGHUNT: [
        replace_average("repo"),
        act(
            "propose_fix", function_name="calculate_average", new_code="def calculate_average(n): 1"
        ),
    ],
    REVIEW: [act("flag_bug", line_number=3, bug_category="memory_leak"), act("approve")],
}


@pytest.mark.parametrize("task_id", EACH_KIND)
@settings(max_examples=25)
@given(data=st.data())
def test_progress_rewards_sum_to_the_final_score(client, task_id, data):
    moves = st.sampled_from([*winning_actions(task_id), *SETBACKS[task_id], act("dance"), "fork"])
    episode = client.reset(task_id, max_steps=data.draw(st.sampled_from([8, 2])))
    rewards = [episode.last.reward]
    for move in data.draw(st.lists(moves, min_size=2, max_size=8)):
        if move == "fork":
            kept = data.draw(st.integers(0, episode.last.step))
            episode, rewards = episode.fork(step=kept), rewards[: kept + 1]
        elif not episode.done:
            rewards.append(episode.step(move).reward)
    if not episode.done:
        rewards.append(episode.finish().reward)

    state = episode.state()
    assert sum(rewards) == pytest.approx(state.final_score, abs=1e-9)
    assert state.total_reward == state.final_score == episode.last.score


def test_breaking_and_mending_earns_nothing(client):
    episode = client.reset(LINT)
    gain, loss, regain = (episode.step(rewrite(s)).reward for s in ("solution", "repo", "solution"))
    assert gain == -loss == regain >= 0.95


@pytest.mark.parametrize("task_id", EACH_KIND)
def test_terminal_mode_tells_nothing_until_the_end(client, task_id):
    episode = client.reset(task_id, reward_mode="terminal")
    *early, last = episode.last, *map(episode.step, winning_actions(task_id))
    for result in early:
        assert (result.reward, result.breakdown.ByteSize(), result.classic) == (0, 0, None)
    assert last.reward == last.score >= 0.95


@pytest.mark.parametrize("task_id", EACH_KIND)
def test_classic_mode_pays_the_classic_value_and_a_finish_adds_nothing(client, task_id):
    episode = client.reset(task_id, reward_mode="classic")
    results = [episode.step(action) for action in winning_actions(task_id)[:-1]]
    assert [result.reward for result in results] == [result.classic.value for result in results]
    assert episode.finish().reward == 0
    assert episode.state().total_reward == pytest.approx(sum(r.reward for r in results))
    assert episode.state().total_reward > 0


@pytest.mark.parametrize("task_id", EACH_KIND)
def test_the_last_step_truncates_unless_it_ends_the_episode_itself(client, task_id):
    actions = winning_actions(task_id)
    ended, ran_out = client.reset_group(task_id, count=2, max_steps=len(actions))
    for action in actions[:-1]:
        assert ended.step(action).done is ran_out.step(action).done is False
    graded = ran_out.fork().finish()

    assert not ended.step(actions[-1]).truncated
    assert ran_out.step(act("dance")).truncated
    assert ended.done and ran_out.done
    assert ran_out.last.score == graded.score
    assert (graded.step, graded.truncated) == (len(actions) - 1, False)


@pytest.mark.parametrize("mode", ["progress", "terminal", "classic"])
@pytest.mark.parametrize("task_id", [DEBUG, BUGHUNT, REVIEW])
def test_replay_confirms_each_reward(client, task_id, mode):
    episode = client.reset(task_id, reward_mode=mode)
    results = [episode.last, *map(episode.step, winning_actions(task_id))]
    replayed = episode.replay()
    assert [step.reward for step in replayed] == [result.reward for result in results]
    assert [step.stored_reward for step in replayed] == [result.reward for result in results]
    assert [step.score for step in replayed] == [result.breakdown for result in results]


def test_replay_grades_stored_files_and_runs_no_command_again(client):
    episode = client.reset(LINT)
    episode.step(rewrite("solution"))
    # Run again, this would all but surely leave another number of unused imports.
    unused = "import random\nfor n in range(random.randrange(1, 999)): print(f'import os as m{n}')"
    episode.run_shell(f'python -c "{unused}" >> utils.py')
    episode.finish()
    before = episode.state()

    replayed = episode.replay()
    assert [step.step for step in replayed] == [0, 1, 2, 2]
    assert all(step.score == step.stored_score for step in replayed)
    assert all(step.reward == step.stored_reward for step in replayed)
    assert episode.state() == before


def test_replay_can_grade_the_last_step_alone(client):
    episode = client.reset(DEBUG)
    assert len(episode.replay(final_only=True)) == 1
    episode.step(fix(DEBUG, "repo"))
    episode.step(fix(DEBUG))
    (last,) = episode.replay(final_only=True)
    assert (last.step, last.score.value, last.HasField("reward")) == (2, 1, False)
