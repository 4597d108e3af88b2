"""`whetstone tasks export`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from whetstone.extras import require_extra


class Format(StrEnum):
    HARBOR = "harbor"
    SWEBENCH = "swebench"


def export(
    tasks: Annotated[
        list[str],
        typer.Argument(metavar="DIR|ID...", help="Folders, packs, or bundled tasks' ids."),
    ],
    to: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to write.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    split: Annotated[str | None, typer.Option(help="Only this split.")] = None,
) -> None:
    """Write repair tasks as Harbor folders or SWE-bench rows, and fail if any is refused."""
    require_extra("builder")
    from task_builder.build.services import private_services
    from task_builder.exchange.outward.running import Export
    from task_builder.folders.finding import chosen_folders, chosen_tasks

    chosen_folders(tasks)  # A wrong name is refused before the services start.
    exporting = Export(out.expanduser(), as_harbor=to is Format.HARBOR)
    chosen = (t for t in chosen_tasks(tasks) if not split or t.scenario.split == split.lower())
    with private_services(1) as services:
        all_written = exporting.run(chosen, services)
    raise typer.Exit(0 if all_written else 1)
