"""Tasks as the rows of a training set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from whetstone.client import Client
from whetstone.errors import TaskNotFoundError


def task_rows(
    client: Client, split: str, *, kind: str | None = None, difficulty: str | None = None
) -> Iterator[dict[str, Any]]:
    """A row for each task of a split, by id, with the columns that each trainer looks for.

    A row names its task, so every rollout of a group starts alike. The user's message is empty
    until an adapter's reset fills it, so listing tasks starts no episode.
    """
    tasks = client.list_tasks(kind, difficulty, split)
    if not tasks:
        raise TaskNotFoundError(f"no task has {split=}, {kind=} and {difficulty=}")
    prompts = {info.name: info.system_prompt for info in client.capabilities().kinds}
    for index, task in enumerate(tasks):
        yield {
            "task_id": task.id,
            "kind": task.kind,
            "difficulty": task.difficulty,
            "split": task.split,
            "prompt": [
                {"role": "system", "content": prompts[task.kind]},
                {"role": "user", "content": ""},
            ],
            "environment": task.kind,  # TRL
            "env_class": "whetstone",  # SkyRL
            "agent_name": "whetstone",  # verl, as are the rest
            "data_source": f"whetstone/{task.kind}",
            "reward_model": {"style": "rule", "ground_truth": task.id},
            "extra_info": {"index": index},
        }
