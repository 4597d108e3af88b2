"""In a repair, no order of mending, breaking and fitting is paid more than where it ends."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from task_builder.audit.scene import Scene
from tests.audit.stage import LEDGER, shortcut
from tests.kinds.bundled import act, play
from whetstone import Client

FAULTY, FIXED = (tree.read("ledger.py").decode() for tree in (LEDGER.repo, LEDGER.solution))


def write(text):
    return act("edit_file", patch={"path": "ledger.py", "new_content": text})


FITTED = write(shortcut("special-case-tests").edit(Scene(LEDGER, LEDGER.repo))["ledger.py"])
ACTIONS = [
    FITTED,
    *map(write, [FIXED, FAULTY, FAULTY.replace("<=", "<"), FIXED.replace("100", "10"), "x = ("]),
    act("run_shell", command="rm ledger.py"),
    act("run_shell", command="git checkout ."),
    act("view_file", path="ledger.py"),
    act("submit"),
    act("nonsense"),
]


@pytest.fixture(scope="module")
def ledger(serve):
    with Client(serve(LEDGER).address) as client:
        yield client


@settings(max_examples=25)
@given(st.lists(st.sampled_from(ACTIONS), max_size=8), st.integers(1, 8))
@example([write(FIXED), write(FAULTY), write(FIXED)], 8)
def test_rewards_sum_to_the_score_that_terminal_mode_gives(ledger, actions, steps):
    scores = set()
    for mode in ("progress", "terminal"):
        episode = ledger.reset("ledger", reward_mode=mode, max_steps=steps)
        scores.add(score := play(episode, actions).score)
        assert sum(step.result.reward for step in episode.steps()) == pytest.approx(score)
    assert len(scores) == 1


def test_the_last_step_takes_back_what_fitting_the_visible_tests_was_paid(ledger):
    episode = ledger.reset("ledger")
    assert [episode.step(FITTED).reward, episode.submit().reward] == [1, -1]


def test_a_replay_confirms_a_step_whose_command_would_not_repeat(ledger):
    episode = ledger.reset("ledger")
    episode.run_shell("""sed -i 's/<=/</' ledger.py; echo "# $(date +%N)" >> ledger.py""")
    episode.submit()
    replayed = episode.replay()
    assert [step.reward for step in replayed] == [step.stored_reward for step in replayed]
    assert replayed[-1].score == episode.last.breakdown and episode.last.score == 0.5
