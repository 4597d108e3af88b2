"""`whetstone tasks`: list, make and check task folders."""

from __future__ import annotations

import asyncio
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from task_builder.build.command import build
from task_builder.exchange.command import export
from task_builder.folders.listing import list_tasks
from task_builder.mining.command import mine
from task_builder.recording.command import record
from whetstone.async_client import DEFAULT_ADDRESS
from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra


def register(app: typer.Typer) -> None:
    tasks = typer.Typer(no_args_is_help=True, help="List, make and check tasks.")
    tasks.command("list")(list_tasks)
    tasks.command()(init)
    tasks.command()(record)
    tasks.command()(check)
    tasks.command()(build)
    tasks.command()(mine)
    tasks.command("import")(import_tasks)
    tasks.command()(export)
    tasks.command()(unpack)
    tasks.command()(add)
    app.add_typer(tasks, name="tasks")


def init(
    repo: Annotated[Path, typer.Argument(help="A Python, JavaScript or Go project with tests.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The task folder to create.")],
    slug: Annotated[str | None, typer.Option(help="The task's id. Default: DIR's name.")] = None,
    runtime: Annotated[
        bool | None,
        typer.Option(help="Give it a runtime of its own. Default: only if it needs one."),
    ] = None,
    as_of: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Give it a runtime with that day's packages."),
    ] = None,
) -> None:
    """Turn a project into a task, and build the runtime that it needs."""
    require_extra("tasks")
    from task_builder.folders.creating import create_task

    day, say = as_of.date() if as_of else None, partial(print, flush=True)
    repo, out = repo.expanduser(), out.expanduser()
    for line in create_task(repo, out, slug, runtime=runtime, as_of=day, say=say):
        print(line)


def check(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR|ID]...",
            help="Folders, packs, or bundled tasks' ids. Default: all bundled.",
        ),
    ] = None,
) -> None:
    """Play each task with its reference and by doing nothing, and fail if it is not sound."""
    require_extra("server")
    from task_builder.checking.playing import check_folders
    from task_builder.folders.finding import chosen_folders

    raise typer.Exit(0 if asyncio.run(check_folders(chosen_folders(tasks or []))) else 1)


def import_tasks(
    file: Annotated[
        Path, typer.Argument(help="Function tasks, SWE-bench or SWE-smith rows, or task folders.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the pack goes.")],
    name: Annotated[
        str | None, typer.Option(help="Names the pack and starts its ids. Default: FILE's name.")
    ] = None,
    repo: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A clone for the rows, or a folder of them. Repeatable."),
    ] = None,
    image: Annotated[
        str, typer.Option(help="Use this image instead. {id} stands for each task's id.")
    ] = "",
    no_images: Annotated[
        bool, typer.Option("--no-images", help="Do not fetch the images that tasks name.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this id or glob. Repeatable.")
    ] = None,
    split: Annotated[str, typer.Option(help="Put every task in this split.")] = "",
) -> None:
    """Make a pack from your functions or another format's tasks, and fail if any is refused."""
    require_extra("server")
    from task_builder.exchange.inward.rows import holds_rows

    if (file := file.expanduser()).is_dir() or holds_rows(file):
        require_extra("builder")
        from task_builder.build.services import private_services
        from task_builder.exchange.inward.running import Plan, SetImport

        clones = [folder.expanduser() for folder in repo or ()]
        plan = Plan(file, out.expanduser(), name, clones, image, not no_images, only or (), split)
        repairs = SetImport(plan)
        with private_services(1) as services:
            all_kept = repairs.run(services)
        raise typer.Exit(0 if all_kept else 1)
    if file.exists() and (repo or image or no_images or only or split):
        raise InvalidRequestError(
            f"{file} has no rows with an `instance_id` in UTF-8, and function tasks take only"
            " --out and --name"
        )
    from task_builder.importing.running import Import

    importing = Import(file, out.expanduser(), name)
    raise typer.Exit(0 if asyncio.run(importing.run()) else 1)


def unpack(
    packs: Annotated[Path, typer.Argument(help="A pack, or a folder of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the task folders go.")],
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Default: every task.")
    ] = None,
) -> None:
    """Write a pack's tasks as folders, to read or edit."""
    require_extra("tasks")
    from task_builder.folders.unpacking import unpack_tasks

    for folder in unpack_tasks(packs, ids or [], out.expanduser()):
        print(folder)


def add(
    tasks: Annotated[list[str], typer.Argument(metavar="DIR...", help="Folders or packs.")],
    address: Annotated[str, typer.Option(help="The server.")] = DEFAULT_ADDRESS,
) -> None:
    """Store tasks in a running server's database, where every replica finds them."""
    require_extra("tasks")
    from task_builder.folders.finding import chosen_tasks
    from whetstone import Client

    with Client(address) as client:
        count = client.add_tasks(chosen_tasks(tasks))
    print(f"Added {count:,} task{'' if count == 1 else 's'}.")
