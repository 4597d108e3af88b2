"""`whetstone tasks record`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra


def record(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A refactor or repair task.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=1024, help="Functions to work on at once.", show_default="cores"),
    ] = None,
) -> None:
    """Record calls that hold a submission to the task's code, and write them to DIR/calls."""
    require_extra("builder")
    from task_builder.build.services import private_services
    from task_builder.recording.task_folders import record_folder

    folder, jobs = folder.expanduser(), jobs or len(os.sched_getaffinity(0))
    if not (folder / "scenario.yaml").is_file():
        raise InvalidRequestError(f"{folder} is not a task's folder: it has no scenario.yaml")
    try:
        with private_services(jobs) as services:
            calls = record_folder(folder, services, jobs).calls
    except InvalidRequestError as error:
        raise InvalidRequestError(f"cannot record {folder}: {error}") from None
    except OSError as error:
        raise InvalidRequestError(f"{error.filename}: {error.strerror}") from None
    assert calls
    print(f"Wrote {len(calls.calls):,} calls to {folder / 'calls'}")
    if calls.mutants:
        print(f"The final grade catches {calls.caught:,} of {calls.mutants:,} mutants.")
    if not calls.conclusive:
        print("The calls alone catch too few of them, so the diff scan and coverage still count.")
