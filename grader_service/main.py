"""Starts the grader service."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc

from grader_service.defences import DefencesFor, all_defences
from grader_service.grading.registry import Registry
from grader_service.servicer import GraderServicer
from grader_service.settings import GraderSettings
from service_base.access import service_token
from service_base.channels import open_channel
from service_base.health import Vitals
from service_base.sandbox_client import SandboxClient
from service_base.server import run_service
from whetstone.v1.grader_pb2_grpc import add_GraderServiceServicer_to_server


def main(defences_for: DefencesFor = all_defences) -> None:
    settings = GraderSettings()

    @asynccontextmanager
    async def attach(server: grpc.aio.Server) -> AsyncIterator[Vitals]:
        async with open_channel(settings.sandbox_address, settings.tls_ca) as channel:
            sandbox = SandboxClient(channel, service_token(settings))
            servicer = GraderServicer(settings, Registry(), sandbox, defences_for)
            add_GraderServiceServicer_to_server(servicer, server)
            yield Vitals(backends=[channel])

    run_service("whetstone.v1.GraderService", settings, attach)


if __name__ == "__main__":
    main()
