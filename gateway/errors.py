"""Errors as HTTP replies. None of them carries a reward."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from grpc import StatusCode
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from whetstone.errors import InvalidRequestError, WhetstoneError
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
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
_MESSAGE_CHARS = 2000


class NoRouteError(InvalidRequestError):
    code = StatusCode.NOT_FOUND


class Error(BaseModel):
    code: str = Field(description="The gRPC status. Retry UNAVAILABLE and RESOURCE_EXHAUSTED.")
    message: str
    type: str = Field(description="The exception that the Python SDK would raise.")


class ErrorReply(BaseModel):
    error: Error


def described(error: WhetstoneError) -> dict[str, str]:
    public = next(kind for kind in type(error).__mro__ if kind.__module__ == "whetstone.errors")
    message = printable(str(error)[:_MESSAGE_CHARS])
    return {"code": error.code.name, "message": message, "type": public.__name__}


def error_response(error: WhetstoneError) -> JSONResponse:
    status = _HTTP_STATUSES.get(error.code, 503)
    return JSONResponse({"error": described(error)}, status, _HEADERS.get(status))


def invalid_fields(problems: Iterable[Mapping[str, Any]]) -> InvalidRequestError:
    """Pydantic's findings, without the values, which may be huge or unencodable."""
    return InvalidRequestError(
        "; ".join(f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in problems)
    )


def report_errors(app: FastAPI) -> None:
    @app.exception_handler(WhetstoneError)
    async def failed(request: Request, error: WhetstoneError) -> JSONResponse:
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return error_response(invalid_fields(error.errors()))

    @app.exception_handler(ClientDisconnect)
    async def left(request: Request, error: ClientDisconnect) -> JSONResponse:
        return error_response(InvalidRequestError("the body was cut short"))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        kind = NoRouteError if error.status_code == 404 else InvalidRequestError
        body = {"error": described(kind(error.detail))}
        return JSONResponse(body, error.status_code, error.headers)
