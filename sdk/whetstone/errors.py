"""Every error that a call can end in. An agent's mistakes are observations, and are not here."""

from __future__ import annotations

from typing import ClassVar

import grpc

ERROR_TRAILER = "whetstone-error"


class WhetstoneError(Exception):
    code: ClassVar[grpc.StatusCode] = grpc.StatusCode.UNKNOWN


class InfrastructureError(WhetstoneError):
    """A service is down or full. There is no reward: mask the rollout, or try again."""

    code = grpc.StatusCode.UNAVAILABLE


class OverloadedError(InfrastructureError):
    """A queue or quota is full."""

    code = grpc.StatusCode.RESOURCE_EXHAUSTED


class CallerError(WhetstoneError):
    """The request was wrong and changed nothing. Repeating it will not help."""

    code = grpc.StatusCode.INVALID_ARGUMENT


class InvalidRequestError(CallerError):
    """An option is malformed or out of range."""


class TaskNotFoundError(CallerError):
    code = grpc.StatusCode.NOT_FOUND


class EpisodeNotFoundError(CallerError):
    code = grpc.StatusCode.NOT_FOUND


class EpisodeOverError(CallerError):
    """The episode has finished, expired or been closed."""

    code = grpc.StatusCode.FAILED_PRECONDITION


class StaleStepError(CallerError):
    """Another step came first. Resume the episode to catch up."""

    code = grpc.StatusCode.ABORTED


class BrokenTaskError(CallerError):
    """The task's files are wrong, or one of its graders fails before any edit."""

    code = grpc.StatusCode.FAILED_PRECONDITION


class AccessDeniedError(CallerError):
    """The token is missing, wrong, or not good for this call."""

    code = grpc.StatusCode.PERMISSION_DENIED


class UnauthenticatedError(AccessDeniedError):
    """The token is missing or unknown."""

    code = grpc.StatusCode.UNAUTHENTICATED


_BY_NAME: dict[str, type[WhetstoneError]] = {
    error.__name__: error for error in CallerError.__subclasses__()
}
_BY_CODE: dict[grpc.StatusCode, type[WhetstoneError]] = {
    grpc.StatusCode.RESOURCE_EXHAUSTED: OverloadedError,
    grpc.StatusCode.INVALID_ARGUMENT: InvalidRequestError,
    grpc.StatusCode.UNAUTHENTICATED: UnauthenticatedError,
    grpc.StatusCode.PERMISSION_DENIED: AccessDeniedError,
    grpc.StatusCode.NOT_FOUND: CallerError,
    grpc.StatusCode.FAILED_PRECONDITION: CallerError,
    grpc.StatusCode.UNIMPLEMENTED: CallerError,
}


def from_rpc_error(error: grpc.RpcError) -> WhetstoneError:
    """The typed form of a failed call. What is not known to be the caller's is infrastructure."""
    trailers: dict[str, object] = dict(tuple(error.trailing_metadata() or ()))  # type: ignore[arg-type]
    return from_status(error.code(), str(trailers.get(ERROR_TRAILER)), error.details())


def from_status(code: grpc.StatusCode, name: str, message: str | None) -> WhetstoneError:
    return (_BY_NAME.get(name) or _BY_CODE.get(code, InfrastructureError))(message)
