"""Scores a model on the held-out tasks, in batches, into a file that can be resumed."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import torch

from examples.learning_curve import models
from examples.learning_curve.settings import Settings
from examples.learning_curve.tasks import SPLITS
from whetstone import Client
from whetstone.evaluation.records import Journal, Record
from whetstone.evaluation.report import render
from whetstone.evaluation.statistics import summarise
from whetstone.exporting import trajectory
from whetstone.tools import opening_messages, opens_thinking, parse_action

_BEST = 20


def score(settings: Settings, client: Client, folder: Path, model_name: str) -> None:
    task_ids = [task.id for task in client.list_tasks(split=SPLITS[1])]
    with Journal(folder / "rollouts.jsonl", {"model": model_name}) as journal:
        have = {(record.task_id, record.sample) for record in journal.records}
        wanted = [(task, sample) for sample in range(settings.samples) for task in task_ids]
        missing = [Record(*key) for key in wanted if key not in have]
        model, tokenizer = models.load(model_name)
        for start in range(0, len(missing), settings.batch_size):
            torch.manual_seed(settings.seed + len(journal.records))
            batch = missing[start : start + settings.batch_size]
            _play(settings, client, model, tokenizer, batch, run=f"curve/{folder.name}")
            for record in batch:
                journal.add(record)
            print(f"{len(journal.records)} of {len(wanted)} rollouts", flush=True)
    summary = summarise(journal.records, task_ids, settings.samples)
    (folder / "summary.json").write_text(json.dumps(summary))
    print(render(summary).rpartition("\n\n")[2])
    best = sorted(journal.records, key=lambda record: -(record.score or 0))[:_BEST]
    rows = (trajectory(client.get_episode(record.episode_id)) for record in best)
    (folder / "best.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def _play(
    settings: Settings, client: Client, model: Any, tokenizer: Any, batch: list[Record], run: str
) -> None:
    """The parser also reads a fenced program, so a model that cannot call tools can still score."""
    tools = models.tools(client.address)
    episodes = [client.reset(record.task_id, run=run) for record in batch]
    openings = [opening_messages(episode) for episode in episodes]
    prompts = tokenizer.apply_chat_template(
        openings, tools=tools, add_generation_prompt=True, tokenize=False
    )
    inputs = tokenizer(prompts, padding=True, add_special_tokens=False, return_tensors="pt")
    sampling = {"do_sample": True, "temperature": settings.temperature, "top_k": 0, "top_p": 1.0}
    with torch.autocast(models.DEVICE, torch.bfloat16, enabled=models.IN_BFLOAT16):
        output = model.generate(
            **inputs.to(model.device),
            **sampling,
            repetition_penalty=1.0,
            use_cache=True,
            max_new_tokens=settings.max_tokens,
            eos_token_id=tokenizer.eos_token_id,
            pad_token_id=tokenizer.pad_token_id,
        )
    replies = output[:, inputs["input_ids"].shape[1] :].tolist()
    for index, (record, episode, reply) in enumerate(zip(batch, episodes, replies, strict=True)):
        cut = tokenizer.eos_token_id not in reply
        reply = reply if cut else reply[: reply.index(tokenizer.eos_token_id)]
        text = tokenizer.decode(reply)
        action = parse_action(text, "debug", thinking=opens_thinking(prompts[index]), cut=cut)
        result = episode.step(action)
        said = [*openings[index], {"role": "assistant", "content": text}]
        episode.attach_transcript(said, model=settings.model, tools=tools)
        record.episode_id, record.score, record.steps = episode.id, result.score, result.step
        record.ending = "invalid" if action.HasField("invalid") else "done"
        record.prompt_tokens = int(inputs["attention_mask"][index].sum())
        record.completion_tokens = len(reply)
