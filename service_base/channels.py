"""Connections from one service to another."""

from __future__ import annotations

from pathlib import Path

import grpc

from whetstone.credentials import channel_credentials
from whetstone.errors import AccessDeniedError, InfrastructureError, WhetstoneError, from_rpc_error
from whetstone.transport import CHANNEL_OPTIONS


def open_channel(address: str, tls_ca: Path | None = None) -> grpc.aio.Channel:
    if credentials := channel_credentials(tls_ca or False):
        return grpc.aio.secure_channel(address, credentials, CHANNEL_OPTIONS)
    return grpc.aio.insecure_channel(address, CHANNEL_OPTIONS)


def inner_error(error: grpc.RpcError) -> WhetstoneError:
    """A refused service token is an outage: it is the fault of neither trainer nor agent."""
    failure = from_rpc_error(error)
    if isinstance(failure, AccessDeniedError):
        return InfrastructureError("the services do not share one WHETSTONE_SERVICE_TOKEN")
    return failure
