"""What happens around every RPC: its token is checked, it is measured, and errors get a status."""

from __future__ import annotations

import functools
import inspect
import logging
import re
import time
from collections.abc import AsyncIterable, Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import grpc
from prometheus_client import Histogram

from service_base.access import Access, Caller, bearer_token
from service_base.telemetry import logs, metrics, traces
from whetstone.credentials import Metadata, bearer
from whetstone.errors import ERROR_TRAILER, AccessDeniedError, InfrastructureError, WhetstoneError
from whetstone.trees import printable

CALLER: ContextVar[Caller] = ContextVar("caller")
EPISODE_ID = re.compile("[0-9a-f]{32}")

_EPISODE_KEY = "whetstone-episode"
# Status text travels percent-encoded in a header, and gRPC drops headers over 8 KB at random.
_DETAIL_BYTES = 1200

_log = logging.getLogger(__name__)

Servicer = TypeVar("Servicer", bound=type)
Context = grpc.aio.ServicerContext[Any, Any]
Handler = Callable[[Any, Any, Context], Awaitable[Any]]


def handles_calls(servicer: Servicer) -> Servicer:
    """Wraps each RPC of a servicer, which must have an `access`.

    Streaming handlers must use `context.write`, not `yield`.
    """
    for name, handler in list(vars(servicer).items()):
        if name[0].isupper() and inspect.iscoroutinefunction(handler):
            setattr(servicer, name, _wrapped(handler))
    return servicer


def outgoing_metadata(token: str) -> Metadata:
    """For a call to another service on behalf of the current one."""
    episode = ((_EPISODE_KEY, logs.EPISODE.get()),) if logs.EPISODE.get() else ()
    return (*bearer(token), *episode, *traces.trace_metadata().items())


def _wrapped(handler: Handler) -> Handler:
    rpc = handler.__name__

    @functools.wraps(handler)
    async def handle(self: Any, request: Any, context: Context) -> Any:
        metadata = metadata_of(context)
        try:
            with attended(rpc, getattr(request, "episode_id", ""), metadata):
                CALLER.set(await _admitted(self.access, metadata, request, context))
                return await handler(self, request, context)
        except WhetstoneError as error:
            status = error.code, detail_of(error), ((ERROR_TRAILER, type(error).__name__),)
        return await context.abort(*status)

    return handle


async def _admitted(
    access: Access, metadata: Mapping[str, str], request: object, context: Context
) -> Caller:
    try:
        return access.caller(bearer_token(metadata.get("authorization", "")))
    except AccessDeniedError:
        # If a stream ends while its caller is still writing, grpc.aio reports "Internal error from
        # Core" in place of the status. So it is refused after one message, as a unary call is.
        if isinstance(request, AsyncIterable):
            await context.read()
        raise


def metadata_of(context: Context) -> dict[str, Any]:
    return dict(context.invocation_metadata() or ())


@contextmanager
def attended(rpc: str, episode_id: str, metadata: Mapping[str, str]) -> Iterator[None]:
    """Times, traces and logs one call's work. Every error leaves as a WhetstoneError."""
    began, code = time.perf_counter(), grpc.StatusCode.CANCELLED
    named = episode_id or metadata.get(_EPISODE_KEY, "")
    logs.EPISODE.set(named if EPISODE_ID.fullmatch(named) else "")
    try:
        with traces.server_span(rpc, metadata, logs.EPISODE.get()):
            yield
        code = grpc.StatusCode.OK
    except Exception as error:
        failure = _reported(rpc, error)
        code = failure.code
        raise failure from None
    finally:
        durations(rpc, code).observe(time.perf_counter() - began)


def detail_of(error: WhetstoneError) -> str:
    detail = printable(str(error)).encode()
    cut = "…" if len(detail) > _DETAIL_BYTES else ""
    return detail[:_DETAIL_BYTES].decode(errors="ignore") + cut


@functools.cache
def durations(rpc: str, code: grpc.StatusCode) -> Histogram:
    return metrics.RPC_SECONDS.labels(rpc, code.name)


def _reported(rpc: str, error: Exception) -> WhetstoneError:
    if not isinstance(error, WhetstoneError):
        _log.error("%s failed", rpc, exc_info=error)
        error = InfrastructureError(f"{type(error).__name__} in the service; see its log")
    elif error.code is grpc.StatusCode.UNAVAILABLE:
        _log.warning("%s: %s", rpc, error)
    if isinstance(error, InfrastructureError):
        metrics.INFRASTRUCTURE_ERRORS.labels(rpc).inc()
    return error
