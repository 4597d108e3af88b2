"""A bare gRPC echo, on the same stack as the services: grpc.aio and uvloop."""

from __future__ import annotations

import os

import grpc
import uvloop

METHOD = "/Echo/Echo"


async def _echo(request: bytes, context: object) -> bytes:
    return request


async def _serve() -> None:
    server = grpc.aio.server()
    handlers = {"Echo": grpc.unary_unary_rpc_method_handler(_echo)}  # type: ignore[var-annotated]
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Echo", handlers)])
    server.add_insecure_port(f"127.0.0.1:{os.environ['WHETSTONE_PORT']}")
    await server.start()
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve())
