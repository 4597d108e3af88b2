"""`whetstone runtimes`: list, build, push and prune what tasks run on."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

Folder = Annotated[
    Path | None,
    typer.Option(
        "--runtimes",
        metavar="DIR",
        envvar="WHETSTONE_RUNTIMES",
        help="Where runtimes are kept.",
        show_default="~/.cache/whetstone/runtimes",
    ),
]
Tasks = Annotated[list[str], typer.Argument(metavar="DIR...", help="Task folders or packs.")]


def register(app: typer.Typer) -> None:
    runtimes = typer.Typer(no_args_is_help=True, help="List, build, push and prune runtimes.")
    runtimes.command("list")(list_runtimes)
    runtimes.command()(build)
    runtimes.command()(push)
    runtimes.command()(prune)
    app.add_typer(runtimes, name="runtimes")


def list_runtimes(folder: Folder = None) -> None:
    """List the runtimes that have been built."""
    require_extra("server")
    from runtimes.store import Store
    from task_builder.runtimes.keeping import rows
    from task_builder.terminal.tables import print_table

    print_table(["digest", "built", "MiB", "recipe"], rows(Store(folder)))


def build(
    tasks: Tasks,
    folder: Folder = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Download and build again what is already there.")
    ] = False,
) -> None:
    """Build each task's runtime, and record it in the task's runtime.lock."""
    require_extra("server")
    from runtimes.store import Store
    from task_builder.runtimes.tasks import build_for_tasks

    raise typer.Exit(0 if build_for_tasks(tasks, Store(folder), fresh=fresh) else 1)


def push(
    tasks: Tasks,
    registry: Annotated[
        str,
        typer.Option(
            envvar="WHETSTONE_RUNTIME_REGISTRY",
            metavar="ADDRESS",
            help="Such as registry.example.com/runtimes, or http://127.0.0.1:5000.",
        ),
    ],
    folder: Folder = None,
) -> None:
    """Send these tasks' runtimes to the registry that the sandboxes pull from."""
    require_extra("server")
    from runtimes.registry import Repository
    from runtimes.store import Store
    from task_builder.runtimes.tasks import used_runtimes
    from whetstone.limits import MIB

    store, repository = Store(folder), Repository.of_runtimes(registry)
    used = used_runtimes(tasks)
    for digest, task_id in used.items():
        if not store.has_image(digest):
            raise InvalidRequestError(
                f"{store} lacks the runtime of {task_id}. Run `whetstone runtimes build` first."
            )
    for digest in used:
        print(f"{digest}  sent {repository.push(store, digest) / MIB:,.0f} MiB", flush=True)
    print(f"Pushed {_counted(len(used))} to {repository}.")


def prune(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DIR]...", help="Task folders or packs whose runtimes stay."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Keep none.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    folder: Folder = None,
) -> None:
    """Remove every runtime that these tasks do not use."""
    require_extra("server")
    from runtimes.store import Store
    from task_builder.runtimes.keeping import remove_others
    from task_builder.runtimes.tasks import used_runtimes
    from whetstone.limits import MIB

    if bool(tasks) == everything:
        raise InvalidRequestError("name the tasks whose runtimes must stay, or else give --all")
    kept = used_runtimes(tasks).keys() if tasks else ()
    gone, freed = remove_others(Store(folder), kept, dry_run=dry_run)
    for digest in gone:
        print(digest)
    verb = "Would remove" if dry_run else "Removed"
    print(f"{verb} {_counted(len(gone))}, with {freed / MIB:,.0f} MiB.")


def _counted(count: int) -> str:
    return f"{count:,} runtime{'' if count == 1 else 's'}"
