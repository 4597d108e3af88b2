"""Episodes as SWE-bench predictions, and the ids by which other formats know a task."""

from __future__ import annotations

from whetstone.client import Episode

_IMPORTED = "/instance/"


def imported_task_id(set_name: str, instance_id: str) -> str:
    return f"{set_name}{_IMPORTED}{instance_id}"


def instance_id_of(task_id: str) -> str:
    """An imported task has its own again. Any other has its id, with `__` for each `/`."""
    return task_id.rpartition(_IMPORTED)[2].replace("/", "__")


def prediction(episode: Episode) -> dict[str, str]:
    state = episode.state()
    return {
        "instance_id": instance_id_of(state.task_id),
        "model_name_or_path": state.run or "whetstone",
        "model_patch": episode.patch().decode(errors="replace"),
    }
