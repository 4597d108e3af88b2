"""verl's own config, dataset and AgentLoopWorker. Only the GPU's generation is scripted."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import verl
from huggingface_hub import snapshot_download
from hydra import compose, initialize_config_dir
from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
from verl.protocol import DataProto
from verl.trainer.ppo.core_algos import compute_grpo_outcome_advantage
from verl.trainer.ppo.metric_utils import process_validation_metrics
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
from verl.workers.rollout.replica import TokenOutput

from whetstone import EpisodeOverError, InfrastructureError, InvalidRequestError

TASK = "review/bug_detection"
CALL = {"name": "flag_bug", "arguments": {"line_number": 22, "bug_category": "off_by_one"}}
FLAG = f"<tool_call>\n{json.dumps(CALL)}\n</tool_call>"
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}"
    "{% if loop.first and tools %}{{ tools | tojson }}{% endif %}"
    "{% for c in m.tool_calls or [] %}<tool_call>{{ c.function | tojson }}</tool_call>{% endfor %}"
    "<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


class Script:
    """Stands where vLLM would, and gives every rollout the same replies."""

    def __init__(self, replies, meanwhile):
        self.replies, self.meanwhile, self.turns = replies, meanwhile, {}

    async def generate(self, request_id, prompt_ids, sampling_params):
        self.meanwhile()
        turn = self.turns[request_id] = self.turns.get(request_id, -1) + 1
        text = self.replies[turn]
        ids = self.tokenizer.encode(text + self.tokenizer.eos_token * (not text.endswith("but")))
        steps = {"min_global_steps": turn, "max_global_steps": turn}
        return TokenOutput(token_ids=ids, log_probs=[-1.0] * len(ids), extra_fields=steps)


@pytest.fixture(scope="module")
def data_files(server, examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    subprocess.check_call([sys.executable, examples / "verl_data.py", server.address], cwd=folder)
    return [str(path) for path in folder.glob("*.parquet")]


@pytest.fixture
def roll(data_files, link, examples, tmp_path, monkeypatch):
    monkeypatch.setenv("WHETSTONE_ADDRESS", link.address)
    model = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns="*.json")

    async def generate(
        *replies,
        room=4000,
        option="",
        meanwhile=lambda: None,
        template=TEMPLATE,
        opening=5000,
        group=0,
    ):
        agent = tmp_path / "agent.yaml"
        agent.write_text(f"{(examples / 'verl_agent.yaml').read_text()}  {option}\n")
        overrides = [
            f"actor_rollout_ref.model.path={model}",
            "+actor_rollout_ref.model.override_config.attn_implementation=eager",
            "actor_rollout_ref.rollout.name=vllm",
            f"actor_rollout_ref.rollout.agent.agent_loop_config_path={agent}",
            f"data.max_prompt_length={opening}",
            f"data.max_response_length={room}",
            "data.filter_overlong_prompts=false",
        ]
        folder = Path(verl.__file__).parent / "trainer/config"
        with initialize_config_dir(str(folder), version_base=None):
            config = compose("ppo_trainer", overrides)
        script = Script(replies, meanwhile)
        worker = AgentLoopWorker(config, script)
        tokenizer = script.tokenizer = worker.tokenizer
        tokenizer.chat_template = template
        dataset = RLHFDataset(data_files, tokenizer, config.data)
        row = dataset[list(dataset.dataframe["task_id"]).index(TASK)]
        if group:  # As the default trainer's worker plays one prompt.
            place = {"step": 0, "sample_index": 0, "rollout_n": 0, "validate": False}
            loops = [worker._run_agent_loop({}, place, uid="u", **row) for _ in range(group)]
            return await asyncio.gather(*loops, return_exceptions=True)
        output = await worker.generate_sequences(DataProto.from_single_dict(collate_fn([row, row])))
        assert output.batch["prompts"][0].equal(output.batch["prompts"][1])
        mask, response = output.batch["response_mask"][0].bool(), output.batch["responses"][0]
        assert (output.batch["rollout_log_probs"][0] == -1).equal(mask)
        texts = [tokenizer.decode(ids, True) for ids in (response[mask], response[~mask])]
        return output, *texts

    return lambda *replies, **options: asyncio.run(generate(*replies, **options))


def scores(output):
    return output.batch["rm_scores"].sum(-1).tolist()


def test_a_rollout_that_stops_is_graded_and_trains_only_on_its_own_words(
    roll, server, one_real_bug
):
    replies = [FLAG, FLAG[:-20], "That is all."]
    output, trained, shown = roll(*replies)
    assert scores(output) == pytest.approx([one_real_bug] * 2) and trained == "".join(replies)
    log = server.get_episode(output.non_tensor_batch["episode_id"][0]).steps()
    assert all(step.result.text in shown for step in log[1:3]) and "not valid" in shown
    versions = [output.non_tensor_batch[f"{end}_global_steps"][0] for end in ("min", "max")]
    assert versions == [0, 2]


def test_a_rollout_out_of_tokens_is_paid_only_for_the_calls_that_fit(roll, one_real_bug):
    assert scores(roll(FLAG, FLAG, room=55)[0]) == pytest.approx([one_real_bug] * 2)
    assert scores(roll(FLAG, room=10)[0]) == [0, 0]


def test_a_call_that_is_only_thought_of_is_not_made(roll, one_real_bug):
    opened = TEMPLATE.replace("assistant\n{% endif %}", "assistant\n<think>\n{% endif %}")
    assert scores(roll(f"{FLAG} but", "</think>Done.", template=opened)[0]) == [0, 0]
    assert scores(roll(f"{FLAG}? No.</think>Done.", template=opened)[0]) == [0, 0]
    output, *_ = roll(f"Yes.</think>{FLAG}", "</think>Done.", template=opened)
    assert scores(output) == pytest.approx([one_real_bug] * 2)


def test_an_xml_call_is_made_only_if_it_is_whole(roll, one_real_bug):
    values = "".join(f"<parameter={k}>{v}</parameter>" for k, v in CALL["arguments"].items())
    call = f"<tool_call><function=flag_bug>{values}</function></tool_call>"
    assert scores(roll(call, "Done.")[0]) == pytest.approx([one_real_bug] * 2)
    assert scores(roll(call.rpartition("</parameter>")[0], "Done.")[0]) == [0, 0]


def test_text_actions_need_no_tools(roll, one_real_bug):
    text = json.dumps({"action_type": "flag_bug", **CALL["arguments"]})
    output, *_ = roll(text, "Hm.", option="text_actions: true\n  max_steps: 2")
    assert scores(output) == pytest.approx([one_real_bug] * 2)


def test_an_opening_that_verl_would_cut_is_refused(roll):
    with pytest.raises(InvalidRequestError, match="max_prompt_length=512"):
        roll(FLAG, "Done.", opening=512)


def test_validation_does_not_count_a_failed_rollout_as_0(roll, one_real_bug):
    (output,) = roll(FLAG, "Done.", group=1)
    facts = {name: [value] for name, value in output.extra_fields["reward_extra_info"].items()}
    expected = {("s", "u"): 2, ("s", "lost"): 2}
    metrics = process_validation_metrics(["s"], ["u"], facts, expected_acc_counts=expected)["s"]
    assert metrics.keys() == {"score", "steps"} and metrics["score"] == {"mean@1": one_real_bug}


@pytest.mark.parametrize(("lost", "kept"), [(1, 2), (2, 0)])
def test_a_lone_survivor_is_left_out(roll, server, lost, kept):
    alone, _ = compute_grpo_outcome_advantage(torch.ones(1, 1), torch.ones(1, 1), ["u"])
    assert alone.item() == pytest.approx(1, abs=0.001), "verl no longer needs this"
    spared = {state.episode_id for state in server.list_episodes(status="open")}
    closed = []

    def close_some():
        for state in server.list_episodes(status="open"):
            if len(closed) < lost and state.episode_id not in spared:
                closed.append(server.resume(state.episode_id).close())

    outputs = roll(FLAG, FLAG, "Done.", group=3, meanwhile=close_some)
    assert sum(isinstance(output, EpisodeOverError) for output in outputs) == lost
    assert sum(not isinstance(output, Exception) for output in outputs) == kept


def test_an_outage_raises_and_pays_nothing(roll, link):
    with pytest.raises(InfrastructureError):
        roll(FLAG, option="timeout: 10", meanwhile=lambda: setattr(link, "losing", "requests"))
