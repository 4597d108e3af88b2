"""An HTTP client for each process. Two that shared a connection would read each other's replies."""

from __future__ import annotations

import os
from typing import Any, Generic, TypeVar

import httpx

from whetstone.compat.session import Session

Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)


class Connections(Generic[Http]):
    def __init__(self, client_type: type[Http], session: Session) -> None:
        self._type: type[Http] = client_type
        self._session = session
        self._by_process: dict[int, Http] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Connections, (self._type, self._session)

    @property
    def own(self) -> Http:
        if (process := os.getpid()) not in self._by_process:
            self._by_process[process] = self._type(**self._session.client_options())
        return self._by_process[process]
