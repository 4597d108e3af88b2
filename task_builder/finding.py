"""Finds the task folders that a command's arguments name."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from whetstone.errors import BrokenTaskError, TaskNotFoundError
from whetstone.tasks import Scenario, bundled_task_folders, find_task_folders, parse_scenario
from whetstone.tasks.task import SCENARIO


def listed_scenarios(roots: Sequence[Path]) -> list[Scenario]:
    """The bundled tasks and those under `roots`, by id."""
    folders = [*bundled_task_folders(), *(f for root in roots for f in _folders_under(root))]
    by_id = {scenario.slug: scenario for scenario in map(_scenario, folders)}
    return [by_id[slug] for slug in sorted(by_id)]


def chosen_folders(names: Sequence[str]) -> list[Path]:
    """Each name is a folder that holds tasks, or a bundled task's id. No names means all those."""
    if not names:
        return list(bundled_task_folders())
    bundled = {_scenario(folder).slug: folder for folder in bundled_task_folders()}
    folders: list[Path] = []
    for name in names:
        path = Path(name).expanduser()
        if name in bundled and not (path / SCENARIO).exists():
            folders.append(bundled[name])
        elif path.exists():
            folders += _folders_under(path.parent if path.name == SCENARIO else path)
        else:
            raise TaskNotFoundError(
                f"{name} is neither a folder nor a bundled task. See `whetstone tasks list`."
            )
    return list(dict.fromkeys(folder.resolve() for folder in folders))


def _folders_under(root: Path) -> list[Path]:
    folders = list(find_task_folders(root.expanduser()))
    if not folders:
        raise TaskNotFoundError(f"there is no {SCENARIO} in or under {root}")
    return folders


def _scenario(folder: Path) -> Scenario:
    file = folder / SCENARIO
    try:
        return parse_scenario(file.read_bytes(), str(file))
    except OSError as error:
        raise BrokenTaskError(f"{file}: {error.strerror}") from None
