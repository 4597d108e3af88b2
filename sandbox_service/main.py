"""Starts the sandbox service, or refuses to if no jail can start. There is no unjailed mode."""

from __future__ import annotations

import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import cast

import grpc

from sandbox_service.jail.sandbox import open_sandbox
from sandbox_service.servicer import SandboxServicer
from sandbox_service.settings import SandboxSettings
from service_base.access import Access
from service_base.health import Vitals
from service_base.server import run_service
from whetstone.errors import WhetstoneError
from whetstone.v1 import sandbox_pb2_grpc as stubs


def main() -> None:
    settings = SandboxSettings()
    try:
        access = Access.for_services(settings)
        sandbox = open_sandbox(settings)
    except WhetstoneError as error:
        sys.exit(f"whetstone: {error}")

    @asynccontextmanager
    async def attach(server: grpc.aio.Server) -> AsyncIterator[Vitals]:
        servicer = SandboxServicer(sandbox, settings, access)
        stubs.add_SandboxServiceServicer_to_server(
            cast(stubs.SandboxServiceServicer, servicer), server
        )
        logging.info("limits are enforced by %s", sandbox.limits_enforced_by)
        yield Vitals(verdicts=servicer.checkups.verdicts())

    with closing(sandbox):
        run_service("whetstone.v1.SandboxService", settings, attach)


if __name__ == "__main__":
    main()
