"""GRPO with TRL, small enough for a CPU. Start `whetstone serve` first.

python examples/trainers/trl_grpo.py [ADDRESS]
"""

import sys

from datasets import Dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from whetstone import Client
from whetstone.adapters import task_rows
from whetstone.adapters.trl import environment_factories, finish_together

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def make_trainer(address: str) -> GRPOTrainer:
    with Client(address) as client:
        rows = list(task_rows(client, "train", kind="debug", difficulty="easy"))
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    # This model's own template has no tools. Qwen's uses the same turn markers.
    tokenizer.chat_template = qwen2_5_chat_template
    return GRPOTrainer(
        model=MODEL,
        processing_class=tokenizer,
        train_dataset=Dataset.from_list(rows),
        environment_factory=environment_factories(address=address, run="grpo"),
        reward_funcs=finish_together,
        args=GRPOConfig(
            max_steps=2,
            num_generations=2,
            per_device_train_batch_size=2,
            max_completion_length=48,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
        ),
    )


if __name__ == "__main__":
    make_trainer(sys.argv[1] if sys.argv[1:] else "127.0.0.1:50051").train()
