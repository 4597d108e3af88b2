import subprocess
import sys

import pytest
import skyrl_gym
from skyrl_gym.envs.registration import registry
from skyrl_gym.metrics import aggregate_for_environment

from whetstone import InfrastructureError
from whetstone.adapters.skyrl import register

FLAG = '{"action_type": "flag_bug", "params": {"line_number": 22, "bug_category": "off_by_one"}}'


@pytest.fixture
def make(link, run):
    def start(max_turns=10, **options):
        registry.pop("whetstone", None)
        register(address=link.address, run=run, **options)
        extras = {"task_id": "review/bug_detection", "max_turns": max_turns}
        env = skyrl_gym.make("whetstone", env_config={}, extras=extras)
        return env, env.init([])[0]

    return start


def test_a_group_starts_alike_and_only_the_last_turn_pays(make, one_real_bug):
    (env, opening), (_, twin) = make(max_turns=3), make()
    assert opening == twin and "flag_bug" in opening[0]["content"]
    steps = [env.step(reply) for reply in (FLAG, FLAG[:-9], "I am done.")]
    assert [(s["reward"], s["done"]) for s in steps] == [(0, False)] * 2 + [(one_real_bug, True)]
    assert "not valid" in steps[1]["observations"][0]["content"]


def test_a_conversation_that_outgrows_its_budget_is_paid(make, one_real_bug):
    step = make(max_chars=100)[0].step(FLAG)
    assert (step["reward"], step["done"]) == (one_real_bug, True)


def test_a_rollout_that_skyrl_cuts_off_is_graded_and_counted(make, server, run, one_real_bug):
    env, _ = make()
    env.step(FLAG)
    metrics = aggregate_for_environment("whetstone", [env.get_metrics()])
    env.close()
    assert metrics == {"score": one_real_bug, "turns": 1, "cut_off": 1}
    assert [state.final_score for state in server.list_episodes(run=run)] == [one_real_bug]


def test_an_outage_raises_and_pays_nothing(make, link):
    env, _ = make(timeout=8)
    link.losing = "requests"
    with pytest.raises(InfrastructureError):
        env.step(FLAG)


def test_the_example_earns_a_reward(server, examples):
    command = [sys.executable, examples / "skyrl_env.py", server.address]
    output = subprocess.check_output(command, text=True)
    (state,) = server.list_episodes(run="skyrl")
    assert state.final_score > 0 and f"reward {state.final_score:.3f}, done True" in output
