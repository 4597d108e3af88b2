"""`whetstone tasks list`."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whetstone.client import Client
from whetstone.connecting import Address, connect
from whetstone.errors import InvalidRequestError, TaskNotFoundError
from whetstone.extras import require_extra
from whetstone.v1.episode_pb2 import TaskInfo

if TYPE_CHECKING:
    from whetstone.tasks.sources import Index


def list_tasks(
    tasks: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Also list the tasks under DIR. Repeatable."),
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Only this kind.")] = None,
    difficulty: Annotated[str | None, typer.Option(help="Only this difficulty.")] = None,
    split: Annotated[str | None, typer.Option(help="Only this split.")] = None,
    measured_in: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Only the tasks that this run has scores for."),
    ] = None,
    min_pass_rate: Annotated[
        float | None, typer.Option(help="Only those that the run passed at least this often.")
    ] = None,
    max_pass_rate: Annotated[
        float | None, typer.Option(help="Only those that the run passed at most this often.")
    ] = None,
    address: Address = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Read the run from this data folder."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the listed tasks as a pack.")
    ] = None,
) -> None:
    """List tasks, and write them as a pack. It needs a server only to read a run."""
    require_extra("tasks")
    from task_builder.terminal.tables import print_table
    from whetstone.tasks.sources import index_served

    index = index_served(tasks or [])
    header = ["id", "kind", "difficulty", "split", "steps", "strength", "name"]
    if measured_in is not None:
        with connect(Client, address, data, (tasks or []) if data else []) as client:
            listed = client.list_tasks(
                kind,
                difficulty,
                split,
                measured_in=measured_in,
                min_pass_rate=min_pass_rate,
                max_pass_rate=max_pass_rate,
            )
        header[-1:-1] = ["scored", "pass rate"]
    elif (min_pass_rate, max_pass_rate, address, data) != (None,) * 4:
        raise InvalidRequestError("a pass rate, --address and --data all need --measured-in RUN")
    else:
        wanted = {"kind": kind, "difficulty": difficulty, "split": split}
        listed = [
            info
            for info in (index[task_id][1].info(task_id) for task_id in sorted(index))
            if all(not word or getattr(info, key) == word.lower() for key, word in wanted.items())
        ]
    if out:
        _write_pack(index, [info.id for info in listed], out.expanduser())
    print_table(header, [_cells(info) for info in listed])
    if out:
        typer.echo(f"Wrote {len(listed):,} task{'s' * (len(listed) != 1)} to {out}.", err=True)


def _cells(task: TaskInfo) -> list[str]:
    labels = [task.id, task.kind, task.difficulty, task.split, str(task.max_steps)]
    measured = [str(task.scored), f"{task.pass_rate:.2f}"] if task.scored else []
    return [*labels, _strength(task), *measured, task.name]


def _strength(task: TaskInfo) -> str:
    """Rounded down, so that only a task which catches every mutant shows 100%."""
    return f"{math.floor(round(100 * task.strength, 6))}%" if task.HasField("strength") else "-"


def _write_pack(index: Index, task_ids: Sequence[str], out: Path) -> None:
    """The file appears whole or not at all, and never takes another's place."""
    from whetstone.tasks.packs import SUFFIX, Pack

    if out.suffix.lower() != SUFFIX:
        raise InvalidRequestError(f"--out: {out} must end in {SUFFIX}")
    if out.exists():
        raise InvalidRequestError(f"--out: {out} exists already")
    if not task_ids:
        raise TaskNotFoundError("no task matches, so no pack was written")
    if missing := [task_id for task_id in task_ids if task_id not in index]:
        raise TaskNotFoundError(
            f"a pack is written from the tasks' own files, and those of {missing[0]} are not"
            f" here ({len(missing):,} missing in all). Name their folder with --tasks."
        )
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent) as folder:
            with Pack(draft := Path(folder, "draft"), writable=True) as pack:
                pack.add(index[task_id][1].load(task_id) for task_id in task_ids)
            draft.rename(out)
    except OSError as error:
        raise InvalidRequestError(f"--out: {out}: {error.strerror}") from None
