"""`whetstone serve`: one service in this process, or all of them under a supervisor."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated

import typer

from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

DEFAULT_PORT = 50051
DEFAULT_HTTP_PORT = 8000


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    service: Annotated[
        str | None, typer.Argument(help="env, sandbox, grader or gateway. Default: all of them.")
    ] = None,
    tasks: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Also serve the tasks under DIR. Repeatable."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where episodes are kept.", show_default=".whetstone"),
    ] = None,
    host: Annotated[
        str, typer.Option(envvar="WHETSTONE_HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(
            envvar="WHETSTONE_PORT",
            min=0,
            max=65535,
            help="The gRPC port. 0 picks a free one.",
            show_default=str(DEFAULT_PORT),
        ),
    ] = None,
    http_port: Annotated[
        int | None,
        typer.Option(
            envvar="WHETSTONE_HTTP_PORT",
            min=0,
            max=65535,
            help="The gateway's port. 0 picks a free one.",
            show_default=str(DEFAULT_HTTP_PORT),
        ),
    ] = None,
    private: Annotated[
        bool, typer.Option(hidden=True, help="Stop when stdin closes, and keep no data unasked.")
    ] = False,
) -> None:
    """Serve episodes until interrupted."""
    if sys.platform != "linux":
        raise InvalidRequestError("serving needs Linux. The client works anywhere.")
    from service_base.supervisor import ENV, GATEWAY, Supervisor, stop_when_stdin_closes

    require_extra("server")
    services = entry_points(group="whetstone.services")
    if service is not None and service not in services.names:
        known = ", ".join(sorted(services.names))
        raise InvalidRequestError(f"there is no service {service!r}. There are: {known}.")
    if private:
        stop_when_stdin_closes()
    if tasks:
        os.environ["WHETSTONE_TASKS"] = os.pathsep.join(map(_task_folder, tasks))

    with ExitStack() as cleanup:
        if private and not (data or service):
            data = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="whetstone-")))
        if data:
            os.environ["WHETSTONE_DATA"] = str(data.expanduser().absolute())
        if service is None:
            ports = {ENV: DEFAULT_PORT if port is None else port}
            if not private:
                ports[GATEWAY] = DEFAULT_HTTP_PORT if http_port is None else http_port
            Supervisor(sorted(services.names - {GATEWAY} | ports.keys()), host, ports).run()
            return
        if service == GATEWAY and not private and http_port is not None:
            port = http_port
        os.environ["WHETSTONE_HOST"] = host
        if port is not None:
            os.environ["WHETSTONE_PORT"] = str(port)
        _run_service(services[service].load())


def _task_folder(folder: Path) -> str:
    path = folder.expanduser().absolute()
    if not path.exists():
        raise InvalidRequestError(f"--tasks: {folder} is not a folder or a pack")
    if os.pathsep in str(path):
        raise InvalidRequestError(f"--tasks: {path} must not have {os.pathsep!r} in it")
    return str(path)


def _run_service(main: Callable[[], None]) -> None:
    from pydantic import ValidationError

    try:
        main()
    except ValidationError as error:
        if not error.title.endswith("Settings"):
            raise
        problems = (
            "".join(f"WHETSTONE_{name}: ".upper() for name in e["loc"][:1])
            + e["msg"].removeprefix("Value error, ")
            for e in error.errors()
        )
        raise InvalidRequestError("; ".join(problems)) from None
