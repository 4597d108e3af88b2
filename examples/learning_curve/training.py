"""Demonstrations, fine-tuning on their export, and GRPO on the model's own rewards."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from examples.learning_curve import models, tasks
from examples.learning_curve.settings import Settings
from whetstone import Client
from whetstone.adapters import task_rows
from whetstone.adapters.trl import environment_factories, finish_together
from whetstone.exporting import trajectory


def demonstrate(settings: Settings, client: Client, folder: Path, task_folder: Path) -> None:
    """A script plays the solutions of the first training tasks."""
    with (folder / "episodes.jsonl").open("w") as file:
        for task in client.list_tasks(split=tasks.SPLITS[0])[: settings.demonstrations]:
            episode = client.reset(task.id, run="curve/demonstrations")
            if episode.submit_fix(tasks.solution(task_folder, task.id)).score < 1:
                raise SystemExit(f"The solution of {task.id} does not pass: {episode.last.text}")
            print(json.dumps(trajectory(episode, object_arguments=True)), file=file)


def fine_tune(settings: Settings, client: Client, folder: Path, episodes: Path) -> None:
    model, tokenizer = models.load(settings.model)
    tools = models.tools(client.address)

    def tokenized(line: str) -> dict[str, list[int]]:
        system, task, call, _answer = json.loads(line)["messages"]
        prompt, whole = (
            tokenizer.apply_chat_template(
                messages, tools=tools, add_generation_prompt=call not in messages, return_dict=False
            )
            for messages in ([system, task], [system, task, call])
        )
        mask = [0] * len(prompt) + [1] * (len(whole) - len(prompt))
        return {"input_ids": whole, "completion_mask": mask}

    config = SFTConfig(
        **_common(settings, folder, settings.sft_batch),
        num_train_epochs=settings.sft_epochs,
        learning_rate=settings.sft_rate,
        completion_only_loss=True,
        max_length=None,
    )
    rows = Dataset.from_list([tokenized(line) for line in episodes.read_text().splitlines()])
    _train(SFTTrainer(model, args=config, train_dataset=rows, processing_class=tokenizer), folder)


def reinforce(settings: Settings, client: Client, folder: Path, model_name: str) -> None:
    model, tokenizer = models.load(model_name)
    config = GRPOConfig(
        **_common(settings, folder, settings.groups * settings.group_size),
        max_steps=settings.grpo_steps,
        learning_rate=settings.grpo_rate,
        lr_scheduler_type="constant",
        num_generations=settings.group_size,
        temperature=settings.temperature,
        max_completion_length=settings.max_tokens,
        max_tool_calling_iterations=1,
    )
    rows = list(task_rows(client, tasks.SPLITS[0]))[settings.demonstrations :]
    trainer = GRPOTrainer(
        model=model,
        args=config,
        processing_class=tokenizer,
        train_dataset=Dataset.from_list(rows),
        environment_factory=environment_factories(address=client.address, run="curve/grpo"),
        reward_funcs=finish_together,
    )
    _train(trainer, folder)


def _common(settings: Settings, folder: Path, batch: int) -> dict[str, Any]:
    return {
        "output_dir": str(folder),
        "seed": settings.seed,
        "per_device_train_batch_size": settings.micro_batch,
        "gradient_accumulation_steps": batch // settings.micro_batch,
        "use_cpu": not models.ON_GPU,
        "bf16": models.IN_BFLOAT16,
        "gradient_checkpointing": models.ON_GPU,
        "logging_steps": 1,
        "save_steps": settings.save_steps,
        "save_total_limit": 2,
        "report_to": "none",
    }


def _train(trainer: Any, folder: Path) -> None:
    # The state is written last, so a checkpoint without it was cut short.
    whole = [state.parent for state in folder.glob("checkpoint-*/trainer_state.json")]
    latest = max(whole, key=lambda path: int(path.name.partition("-")[2]), default=None)
    trainer.train(resume_from_checkpoint=latest and str(latest))
    trainer.save_model(str(folder / "model"))
    (folder / "log.json").write_text(json.dumps(trainer.state.log_history))
