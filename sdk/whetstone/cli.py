"""The `whetstone` command. Packages add to it through the `whetstone.commands` entry points.

Each names a `register(app)`. All of them load on every run, so they import heavy things late.
"""

from __future__ import annotations

import io
import sys
from importlib.metadata import entry_points, version
from typing import TYPE_CHECKING

from whetstone.errors import WhetstoneError
from whetstone.extras import DISTRIBUTION, require_extra

if TYPE_CHECKING:
    import typer


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run()
    except (WhetstoneError, OSError) as error:
        sys.exit(f"whetstone: {error}")


def _run() -> None:
    require_extra("cli")
    try:
        _build_app()(prog_name="whetstone")
    except ModuleNotFoundError:
        require_extra("server")
        raise


def _build_app() -> typer.Typer:
    import typer

    from whetstone import eval_command, export_command, replay_command

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    def show_version(wanted: bool) -> None:
        if wanted:
            print(version(DISTRIBUTION))
            raise typer.Exit

    @app.callback()
    def whetstone(
        _: bool = typer.Option(
            False, "--version", callback=show_version, help="Print the version."
        ),
    ) -> None:
        """Reinforcement-learning environments in which coding agents refactor, debug and review."""

    for command in (eval_command, export_command, replay_command):
        command.register(app)
    for offer in sorted(entry_points(group="whetstone.commands"), key=lambda offer: offer.name):
        offer.load()(app)
    return app
