"""SkyRL's own dataset, generator and advantages. Only the GPU's generation is scripted."""

import asyncio
import json
from threading import current_thread

import numpy as np
import pytest
import torch
from datasets import Dataset
from skyrl.backends.skyrl_train.utils.ppo_utils import compute_grpo_outcome_advantage
from skyrl.train.config import GeneratorConfig, SkyRLGymConfig
from skyrl.train.dataset import PromptDataset
from skyrl.train.generators.utils import concatenate_generator_outputs, prepare_generator_input
from skyrl_gym.envs.registration import registry
from transformers import AutoTokenizer

from whetstone import Episode, InfrastructureError, InvalidRequestError
from whetstone.adapters import task_rows
from whetstone.adapters.skyrl import WhetstoneEnv, register
from whetstone.adapters.skyrl_generator import WhetstoneGenerator

TASK = "review/bug_detection"
FLAG = json.dumps({"action_type": "flag_bug", "line_number": 22, "bug_category": "off_by_one"})
CLOSE = "Someone closes this episode."


class Script:
    """Stands where vLLM would. Each rollout of the group has one reply, which it repeats."""

    def __init__(self, tokenizer, replies, meanwhile):
        self.tokenizer, self.replies, self.meanwhile = tokenizer, replies, meanwhile

    async def generate(self, request, model):
        self.meanwhile()
        text = self.replies[int(request["session_ids"][0].rpartition("_")[2])]
        ids = self.tokenizer.encode(text + self.tokenizer.eos_token)
        return {
            "responses": [text],
            "response_ids": [ids],
            "response_logprobs": [[-1.0] * len(ids)],
            "stop_reasons": ["length" if text.endswith("but") else "stop"],
        }

    async def finish_session(self, session_id):
        pass


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(scope="module")
def row(server, tokenizer, tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows.parquet"
    rows = [row for split in ("train", "eval") for row in task_rows(server, split)]
    Dataset.from_list([row for row in rows if row["task_id"] == TASK]).to_parquet(path)
    dataset = PromptDataset([str(path)], tokenizer, 4000, num_workers=1)
    return dataset.collate_fn([dataset[0]])


@pytest.fixture
def generator(tokenizer, link, run):
    def make(*replies, meanwhile=lambda: None, timeout=900, **settings):
        registry.pop("whetstone", None)
        register(address=link.address, run=run, timeout=timeout)
        config = GeneratorConfig(**{"max_turns": 1, "max_input_length": 4000, **settings})
        script = Script(tokenizer, replies, meanwhile)
        return WhetstoneGenerator(config, SkyRLGymConfig(), script, tokenizer)

    return make


def play(generator, rows, size):
    batch, _ = prepare_generator_input(rows, size, {"logprobs": 1}, "", "train", 0)
    return asyncio.run(generator.generate(batch))


@pytest.fixture
def generate(row, generator):
    return lambda *replies, **settings: play(generator(*replies, **settings), row, len(replies))


def test_a_lost_rollout_trains_nothing_and_moves_no_baseline(generate, one_real_bug, monkeypatch):
    step = WhetstoneEnv.step

    def closing_first(env, action):
        if action == CLOSE:
            env._rollout.episode.close()
        return step(env, action)

    monkeypatch.setattr(WhetstoneEnv, "step", closing_first)
    output = generate(FLAG, "Looks fine.", CLOSE)
    assert output["prompt_token_ids"][0] == output["prompt_token_ids"][1]
    assert [any(mask) for mask in output["loss_masks"]] == [True, True, False]
    for column in ("rewards", "loss_masks", "rollout_logprobs"):
        assert list(map(len, output[column])) == list(map(len, output["response_ids"]))
    scores = torch.tensor([[sum(reward)] for reward in output["rewards"]])
    advantages, _ = compute_grpo_outcome_advantage(
        scores, torch.ones(3, 1), np.zeros(3), grpo_norm_by_std=False
    )
    half = one_real_bug / 2
    assert advantages.flatten().tolist() == pytest.approx([half, -half, 0], abs=1e-6)
    assert output["rollout_metrics"]["environment/lost"] == pytest.approx(1 / 3)


def test_a_rollout_that_outgrows_the_input_length_is_paid(generate, one_real_bug):
    output = generate("Hm. " * 2000 + FLAG, max_turns=5)
    assert (output["stop_reasons"], sum(output["rewards"][0])) == (["length"], one_real_bug)


def test_an_action_in_a_cut_reply_or_in_open_thoughts_is_not_taken(
    generate, tokenizer, one_real_bug, monkeypatch
):
    assert [sum(r) for r in generate(f"{FLAG} but", FLAG)["rewards"]] == [0, one_real_bug]
    opening = "{% if add_generation_prompt %}<think>\n{% endif %}"
    monkeypatch.setattr(tokenizer, "chat_template", tokenizer.chat_template + opening)
    assert [sum(r) for r in generate(FLAG, f"</think>{FLAG}")["rewards"]] == [0, one_real_bug]


def test_a_final_grade_does_not_run_on_the_event_loop(generate, monkeypatch):
    threads, finish = [], Episode.finish
    monkeypatch.setattr(Episode, "finish", lambda e: threads.append(current_thread()) or finish(e))
    output = generate("Hm. " * 2000 + FLAG, max_turns=5)
    assert len(threads) == 1 and current_thread() not in threads
    assert output["rollout_metrics"]["environment/score"] > 0


def test_a_batch_without_any_score_raises(generator, row, link):
    down = generator(FLAG, timeout=4, meanwhile=lambda: setattr(link, "losing", "requests"))
    with pytest.raises(InfrastructureError, match="no rollout of the batch"):
        play(down, [*row, row[0] | {"uid": "other"}], 1)


def test_a_lone_lost_group_is_masked_until_the_outage_is_seen_to_last(generator, row, link):
    """The fully asynchronous trainer asks for each group alone, and joins them in this way."""
    asked = generator(FLAG, FLAG, timeout=4)
    scored = play(asked, row, 2)
    link.losing = "requests"
    joined = concatenate_generator_outputs([scored, play(asked, row, 2)])
    assert [any(mask) for mask in joined["loss_masks"]] == [True, True, False, False]
    assert len({sum(reward) for reward in joined["rewards"]}) == 1
    assert joined["rollout_metrics"]["environment/avg_lost"] == 0.5
    with pytest.raises(InfrastructureError, match="no rollout of the batch"):
        play(asked, row, 2)


def test_a_mode_that_cannot_be_masked_is_refused(generate):
    with pytest.raises(InvalidRequestError, match="step_wise_trajectories"):
        generate(FLAG, step_wise_trajectories=True)
