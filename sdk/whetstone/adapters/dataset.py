"""Tasks as the rows of a training set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from whetstone.client import Client
from whetstone.errors import TaskNotFoundError
from whetstone.tool_sets import system_prompt_of, tool_set_of


def task_rows(
    client: Client,
    split: str,
    *,
    kind: str | None = None,
    difficulty: str | None = None,
    measured_in: str | None = None,
    min_pass_rate: float | None = None,
    max_pass_rate: float | None = None,
    tool_set: str | None = None,
) -> Iterator[dict[str, Any]]:
    """A row for each task of a split, by id, with the columns that each trainer looks for.

    A row names its task, so every rollout of a group starts alike. The user's message is empty
    until an adapter's reset fills it, so listing tasks starts no episode.
    """
    bounds = {"min_pass_rate": min_pass_rate, "max_pass_rate": max_pass_rate}
    tasks = client.list_tasks(kind, difficulty, split, measured_in=measured_in, **bounds)
    if not tasks:
        measured = "" if measured_in is None else f", with such a pass rate in {measured_in!r}"
        raise TaskNotFoundError(f"no task has {split=}, {kind=} and {difficulty=}{measured}")
    kinds = {info.name: info for info in client.capabilities().kinds}
    for index, task in enumerate(tasks):
        tools = tool_set_of(task.kind, tool_set)
        yield {
            "task_id": task.id,
            "kind": task.kind,
            "difficulty": task.difficulty,
            "split": task.split,
            "tool_set": tools,
            "prompt": [
                {"role": "system", "content": system_prompt_of(kinds[task.kind], tools)},
                {"role": "user", "content": ""},
            ],
            "environment": task.kind,  # TRL
            "env_class": "whetstone",  # SkyRL
            "agent_name": "whetstone",  # verl, as are the rest
            "data_source": f"whetstone/{task.kind}",
            "reward_model": {"style": "rule", "ground_truth": task.id},
            "extra_info": {"index": index},
        }
