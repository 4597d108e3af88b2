"""Turns what a handler raises into a gRPC status."""

from __future__ import annotations

import functools
import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import grpc

from whetstone.errors import ERROR_TRAILER, InfrastructureError, WhetstoneError
from whetstone.trees import printable

# Status text travels percent-encoded in a header, and gRPC drops headers over 8 KB at random.
_DETAIL_BYTES = 1200

_log = logging.getLogger(__name__)

Servicer = TypeVar("Servicer", bound=type)
Handler = Callable[[Any, Any, grpc.aio.ServicerContext[Any, Any]], Awaitable[Any]]


def reports_errors(servicer: Servicer) -> Servicer:
    """Wraps each RPC of a servicer. Streaming handlers must use `context.write`, not `yield`."""
    for name, handler in list(vars(servicer).items()):
        if name[0].isupper() and inspect.iscoroutinefunction(handler):
            setattr(servicer, name, _reporting(handler))
    return servicer


def _reporting(handler: Handler) -> Handler:
    @functools.wraps(handler)
    async def handle(self: Any, request: Any, context: grpc.aio.ServicerContext[Any, Any]) -> Any:
        try:
            return await handler(self, request, context)
        except WhetstoneError as error:
            failure = error
        except Exception as error:
            _log.exception("%s failed", handler.__name__)
            failure = InfrastructureError(f"{type(error).__name__} in the service; see its log")
        detail = printable(str(failure)).encode()
        cut = "…" if len(detail) > _DETAIL_BYTES else ""
        return await context.abort(
            failure.code,
            detail[:_DETAIL_BYTES].decode(errors="ignore") + cut,
            ((ERROR_TRAILER, type(failure).__name__),),
        )

    return handle
