"""Starts the env service."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

import grpc

from env_service.backends import Backends
from env_service.catalog import Catalog
from env_service.servicer import EnvServicer
from env_service.settings import EnvSettings
from env_service.store.database import Database, open_sqlite
from env_service.store.episodes import EpisodeStore
from service_base.access import service_token
from service_base.channels import open_channel
from service_base.server import run_service
from whetstone.errors import InfrastructureError
from whetstone.v1.env_pb2_grpc import add_EnvServiceServicer_to_server

_LONGEST_SWEEP_SECONDS = 60

_log = logging.getLogger(__name__)


def main() -> None:
    settings = EnvSettings()
    run_service("whetstone.v1.EnvService", settings, lambda server: _attach(server, settings))


@asynccontextmanager
async def _attach(server: grpc.aio.Server, settings: EnvSettings) -> AsyncIterator[None]:
    catalog = Catalog(settings.task_folders)
    with closing(Database(open_sqlite(settings.data))) as database:
        async with (
            open_channel(settings.sandbox_address, settings.tls_ca) as sandbox,
            open_channel(settings.grader_address, settings.tls_ca) as grader,
        ):
            backends = Backends.over(
                sandbox, grader, service_token(settings), settings.grade_cache_seconds
            )
            servicer = EnvServicer(settings, catalog, database, backends)
            add_EnvServiceServicer_to_server(servicer, server)
            expiry = asyncio.create_task(
                _expire_forever(EpisodeStore(database), settings.episode_idle_seconds)
            )
            try:
                yield
            finally:
                expiry.cancel()


async def _expire_forever(store: EpisodeStore, idle_seconds: float) -> None:
    while True:
        # Sleeping first gives clients that waited out a long outage the chance to go on.
        await asyncio.sleep(min(idle_seconds / 4, _LONGEST_SWEEP_SECONDS))
        try:
            await store.expire(idle_seconds)
        except InfrastructureError as error:
            _log.warning("could not expire idle episodes: %s", error)


if __name__ == "__main__":
    main()
