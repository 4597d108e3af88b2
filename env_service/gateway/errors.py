"""Errors as HTTP replies. None of them carries a reward."""

from __future__ import annotations

from grpc import StatusCode
from starlette.responses import JSONResponse

from whetstone.errors import WhetstoneError
from whetstone.trees import printable

_HTTP_STATUSES = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.FAILED_PRECONDITION: 409,
    StatusCode.ABORTED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
}


def error_response(error: WhetstoneError, status: int | None = None) -> JSONResponse:
    status = status or _HTTP_STATUSES.get(error.code, 503)
    body = {"code": error.code.name, "message": printable(str(error)), "type": type(error).__name__}
    return JSONResponse(
        {"error": body}, status, {"Retry-After": "1"} if status in (429, 503) else None
    )
