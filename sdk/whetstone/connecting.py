"""The options by which a client command finds its server."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import urlsplit

import typer

from whetstone.async_client import DEFAULT_ADDRESS, AsyncClient
from whetstone.client import Client
from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

AnyClient = TypeVar("AnyClient", Client, AsyncClient)

Address = Annotated[str | None, typer.Option(help="The server.", show_default=DEFAULT_ADDRESS)]


def connect(
    client_type: type[AnyClient], address: str | None, data: Path | None, tasks: Sequence[Path] = ()
) -> AnyClient:
    if data is None and not tasks:
        return client_type(address or DEFAULT_ADDRESS)
    if address:
        raise InvalidRequestError(f"give --address or {'--data' if data else '--tasks'}, not both")
    require_extra("server")
    return client_type.local(tasks=tasks, data=data)


def grpc_address(url: str) -> str:
    """An HTTP URL names the gateway, and stands for the default gRPC port on its host."""
    if not url.lower().startswith(("http://", "https://")):
        return url
    host = urlsplit(url).hostname or ""
    return f"{f'[{host}]' if ':' in host else host}:{DEFAULT_ADDRESS.rpartition(':')[2]}"
