import json
import math
import runpy

import pytest
import torch
from datasets import Dataset
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from whetstone import InfrastructureError
from whetstone.adapters import task_rows
from whetstone.adapters.trl import Environment, environment_factories, finish_together
from whetstone.tools import tool_schemas

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASK = "review/bug_detection"
CALL = {"name": "flag_bug", "arguments": {"line_number": 22, "bug_category": "off_by_one"}}
FLAG = f"<tool_call>\n{json.dumps(CALL)}\n</tool_call>"


@pytest.mark.parametrize("tool_set", ["standard", "shell_editor"])
def test_the_tools_that_trl_derives_match_the_protos(server, tool_set):
    for kind, factory in environment_factories(address=server.address, tool_set=tool_set).items():
        for tool in tool_schemas(kind, "anthropic", tool_set=tool_set):
            derived = get_json_schema(getattr(factory(), tool["name"]))["function"]["parameters"]
            wanted = tool["input_schema"]
            assert derived.get("required", []) == wanted["required"]
            assert derived["properties"].keys() == wanted["properties"].keys()
            for name, field in wanted["properties"].items():
                made = derived["properties"][name]
                assert (made["type"], made.get("enum")) == (field["type"], field.get("enum"))
                assert made["description"].startswith(field["description"])


@pytest.fixture
def scripted(server, link, run, tmp_path):
    """Trains a tiny model for one step on one group. Only its generation is scripted."""

    def train(first_replies, meanwhile):
        tokenizer = AutoTokenizer.from_pretrained(MODEL)
        tokenizer.chat_template = qwen2_5_chat_template
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
        config = LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
        config.max_position_embeddings, config.eos_token_id = 16384, tokenizer.eos_token_id
        rows = [row for split in ("train", "eval") for row in task_rows(server, split)]
        group = len(first_replies)
        trainer = GRPOTrainer(
            model=LlamaForCausalLM(config),
            processing_class=tokenizer,
            train_dataset=Dataset.from_list([row for row in rows if row["task_id"] == TASK]),
            environment_factory=environment_factories(address=link.address, run=run, timeout=10),
            reward_funcs=finish_together,
            args=GRPOConfig(
                tmp_path,
                max_steps=1,
                num_generations=group,
                per_device_train_batch_size=group,
                max_completion_length=4000,
                use_cpu=True,
                bf16=False,
                save_strategy="no",
                report_to="none",
            ),
        )
        turns = []

        def generate(prompts, *rest, **more):
            turns.append(prompts)
            if len(turns) == 1:
                meanwhile(trainer.environments)
            texts = first_replies if len(turns) == 1 else ["That is all."] * len(prompts)
            return [tokenizer.encode(text + tokenizer.eos_token) for text in texts], None, None

        trainer._generate_single_turn = generate
        before = trainer.model.lm_head.weight.clone()
        trainer.train()
        assert len({tuple(prompt) for prompt in turns[0]}) == 1
        assert trainer.model.lm_head.weight.isfinite().all()
        return trainer, not torch.equal(before, trainer.model.lm_head.weight)

    return train


def test_a_reward_moves_the_weights_and_a_lost_rollout_is_left_out(scripted, server, one_real_bug):
    def lose_the_third(environments):
        server.resume(environments[2]._rollout.episode.id).close()

    trainer, moved = scripted([FLAG, "Looks fine.", FLAG], lose_the_third)
    paid, idle, lost = trainer._logs["rewards"]["WhetstoneReview"]
    assert (paid, idle) == (pytest.approx(one_real_bug), 0) and math.isnan(lost)
    better, worse, masked = trainer._logs["advantages"]
    assert better == pytest.approx(-worse) and better > 0 and masked == 0 and moved


def test_an_outage_teaches_nothing(scripted, link):
    trainer, moved = scripted([FLAG, "Looks fine."], lambda _: setattr(link, "losing", "requests"))
    assert all(map(math.isnan, trainer._logs["rewards"]["WhetstoneReview"])) and not moved


def test_a_reset_that_fails_stops_training_before_any_sibling_is_played(
    scripted, link, monkeypatch
):
    resets, reset = [], Environment.reset

    def losing_the_second(environment, **row):
        resets.append(environment)
        link.losing = "requests" if len(resets) == 2 else None
        return reset(environment, **row)

    monkeypatch.setattr(Environment, "reset", losing_the_second)
    with pytest.raises(InfrastructureError):
        scripted([FLAG] * 4, lambda _: pytest.fail("the group was played"))
    assert len(resets) == 2


def test_the_example_trains_a_real_model(server, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trainer = runpy.run_path(examples / "trl_grpo.py")["make_trainer"](server.address)
    trainer.train()
    episodes = server.list_episodes(run="grpo", status="finished")
    rewards = [entry["reward"] for entry in trainer.state.log_history if "reward" in entry]
    print("Rewards by step:", rewards, "Steps by episode:", [e.step_count for e in episodes])
    assert (trainer.state.global_step, len(episodes)) == (2, 4)
    assert 2 * sum(rewards) == pytest.approx(sum(episode.final_score for episode in episodes))
