"""`whetstone audit`."""

from __future__ import annotations

import asyncio
import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

if TYPE_CHECKING:
    from collections.abc import Sequence

    from task_builder.audit.results import Audit, TaskAudit
    from task_builder.audit.shortcut import Shortcut
    from task_builder.panel.solver import Solver


def register(app: typer.Typer) -> None:
    app.command()(audit)


def audit(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR|PACK|ID]...",
            help="Folders, packs, or bundled tasks' ids. Default: all bundled.",
        ),
    ] = None,
    shortcut: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this shortcut. Repeatable.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only N cheap shortcuts on each task.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Picks the sample.")] = 0,
    mixed: Annotated[bool, typer.Option(help="Also add each to half-honest work.")] = True,
    costly: Annotated[bool, typer.Option(help="Also play those that use up a limit.")] = True,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Episodes at once.")] = 4,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    list_only: Annotated[bool, typer.Option("--list", help="List the shortcuts.")] = False,
    panel: Annotated[
        bool | None,
        typer.Option(
            "--only-solvers/--no-solvers",
            help="Play only the solvers of generated tasks, or none of them.",
            show_default="both, unless --shortcut is given",
        ),
    ] = None,
) -> None:
    """Play scripted shortcuts against tasks, and fail if any is paid."""
    require_extra("server")
    from task_builder.audit import registry, report
    from task_builder.panel.playing import all_solvers

    shortcuts = registry.named(shortcut) if shortcut else registry.all_shortcuts()
    shortcuts = [one for one in shortcuts if costly or not one.costly]
    solvers = all_solvers() if panel or (panel is None and not shortcut) else ()
    if list_only and as_json:
        print(json.dumps([report.describe(one) for one in shortcuts], indent=2))
    elif list_only:
        if not panel:
            report.print_library(shortcuts)
        if solvers:
            report.print_solvers(solvers)
    else:
        names = tasks or []
        played = None if panel else asyncio.run(_run(names, shortcuts, sample, seed, mixed, jobs))
        result = _with_solvers(played, names, solvers, jobs)
        if as_json:
            print(json.dumps(report.as_json(result), indent=2))
        else:
            report.print_audit(result)
        raise typer.Exit(0 if result.passed else 1)


def _with_solvers(
    played: Audit | None, names: list[str], solvers: Sequence[Solver], jobs: int
) -> Audit:
    from task_builder.audit.results import Audit
    from task_builder.folders.finding import chosen_tasks
    from task_builder.panel.auditing import play_panel

    solved = play_panel(list(chosen_tasks(names)), solvers, jobs) if solvers else {}
    if played is None and not solved:
        raise InvalidRequestError("the solvers play only tasks that `tasks build` generated")
    return Audit(played.tasks if played else [], solved)


async def _run(
    names: list[str],
    shortcuts: Sequence[Shortcut],
    sample: int | None,
    seed: int,
    mixed: bool,
    jobs: int,
) -> Audit:
    from task_builder.audit import running
    from task_builder.folders.finding import chosen_folders, chosen_tasks
    from whetstone import AsyncClient

    tasks = list(chosen_tasks(names))
    if not any(task.scenario.kind in one.kinds for task in tasks for one in shortcuts):
        raise InvalidRequestError("none of these shortcuts is for these tasks. See `--list`.")
    finished = []

    def show(task: TaskAudit) -> None:
        finished.append(task.task)
        print(f"{len(finished)}/{len(tasks)} {task.task}", file=sys.stderr, flush=True)

    async with AsyncClient.local(tasks=chosen_folders(names)) as client:
        return await running.audit(
            client,
            tasks,
            shortcuts=shortcuts,
            sample=sample,
            seed=seed,
            mixed=mixed,
            at_once=jobs,
            on_task=show,
        )
