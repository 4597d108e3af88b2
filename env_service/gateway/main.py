"""Starts the gateway."""

from __future__ import annotations

import logging
import signal

import uvicorn
import uvloop

from env_service.gateway.app import create_app
from env_service.gateway.settings import GatewaySettings
from env_service.gateway.upstream import Upstream
from service_base.channels import open_channel
from whetstone import limits


def main() -> None:
    settings = GatewaySettings()
    logging.basicConfig(
        level=settings.log_level.upper(), format="%(asctime)s %(levelname)s Gateway: %(message)s"
    )
    uvloop.run(_serve(settings))


async def _serve(settings: GatewaySettings) -> None:
    # uvicorn raises the signal again once it has drained, which must not read as a crash.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    async with open_channel(settings.env_address) as channel:
        config = uvicorn.Config(
            create_app(settings, Upstream(channel, settings.retry_seconds)),
            host=settings.host,
            port=settings.port,
            log_config=None,
            access_log=False,
            ws_max_size=limits.MESSAGE_BYTES,
            timeout_graceful_shutdown=round(settings.drain_seconds),
        )
        await uvicorn.Server(config).serve()


if __name__ == "__main__":
    main()
