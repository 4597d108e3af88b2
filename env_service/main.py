"""Starts the env service."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing

import grpc

from env_service.playing.backends import Backends
from env_service.servicer import EnvServicer
from env_service.settings import EnvSettings
from env_service.store import retention
from env_service.store.database import Database
from env_service.store.engines import open_postgresql, open_sqlite
from env_service.store.episodes import EpisodeStore
from env_service.tasks.catalog import Catalog
from service_base.access import service_token
from service_base.channels import open_channel
from service_base.health import Vitals
from service_base.server import run_service
from whetstone.errors import InfrastructureError
from whetstone.v1.env_pb2_grpc import add_EnvServiceServicer_to_server

_SYNC_SECONDS = 2
_LONGEST_EXPIRY_SECONDS = 60
_LONGEST_RETENTION_SECONDS = 3600

_log = logging.getLogger(__name__)


def main() -> None:
    settings = EnvSettings()
    run_service("whetstone.v1.EnvService", settings, lambda server: _attach(server, settings))


@asynccontextmanager
async def _attach(server: grpc.aio.Server, settings: EnvSettings) -> AsyncIterator[Vitals]:
    catalog = Catalog(settings.task_folders)
    url = settings.database_url.get_secret_value()
    with closing(Database(open_postgresql(url) if url else open_sqlite(settings.data))) as database:
        async with (
            open_channel(settings.sandbox_address, settings.tls_ca) as sandbox,
            open_channel(settings.grader_address, settings.tls_ca) as grader,
        ):
            token = service_token(settings)
            backends = Backends.over(sandbox, grader, token, settings.grade_cache_seconds)
            servicer = EnvServicer(settings, catalog, database, backends)
            await servicer.additions.refresh()
            add_EnvServiceServicer_to_server(servicer, server)
            chores = _start_chores(settings, servicer, database)
            try:
                yield Vitals(backends=[sandbox, grader])
            finally:
                for chore in chores:
                    chore.cancel()
                await servicer.activity.flush()


def _start_chores(
    settings: EnvSettings, servicer: EnvServicer, database: Database
) -> list[asyncio.Task[None]]:
    idle = settings.episode_idle_seconds
    keep = (settings.retention_days or 0) * 86_400

    async def expire_idle_episodes() -> None:
        await EpisodeStore(database).expire(idle)

    async def remove_old_episodes() -> None:
        if any(removed := await retention.sweep(database, keep)):
            _log.info("removed %d episodes, %d steps and %d pieces of content", *removed)

    chores = [
        _repeat(servicer.activity.flush, _SYNC_SECONDS),
        _repeat(servicer.additions.refresh, _SYNC_SECONDS),
        _repeat(expire_idle_episodes, min(idle / 4, _LONGEST_EXPIRY_SECONDS)),
    ]
    if keep:
        chores.append(_repeat(remove_old_episodes, min(keep / 4, _LONGEST_RETENTION_SECONDS)))
    return [asyncio.create_task(chore) for chore in chores]


async def _repeat(chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        # Sleeping first gives clients that waited out a long outage the chance to go on.
        await asyncio.sleep(seconds)
        try:
            await chore()
        except InfrastructureError as error:
            _log.warning("%s: %s", chore.__name__, error)
        except Exception:
            _log.exception("%s failed", chore.__name__)


if __name__ == "__main__":
    main()
