"""Who is calling."""

from __future__ import annotations

import hashlib
import re
from typing import Annotated

from fastapi import Depends
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection

from gateway.upstream import Caller
from service_base.access import Access, bearer_token
from whetstone.credentials import bearer
from whetstone.errors import UnauthenticatedError

_TRACE_PARENT = re.compile(r"[0-9a-f-]{55}")


def known_token(access: Access, headers: Headers) -> str:
    token = bearer_token(headers.get("authorization", ""))
    try:
        access.caller(token)
    except UnauthenticatedError:
        raise UnauthenticatedError(
            "send a token that this server knows, as `Authorization: Bearer TOKEN`"
        ) from None
    return token


async def caller_of(connection: HTTPConnection) -> Caller:
    headers = connection.headers
    # The env service cannot be left to check it: on loopback, that may need no token.
    token = known_token(connection.app.state.access, headers)
    metadata = bearer(token)
    if _TRACE_PARENT.fullmatch(trace := headers.get("traceparent", "")):
        metadata += (("traceparent", trace),)
    identity = hashlib.sha256(f"{token} {headers.get('x-session-id', '')}".encode()).digest()
    return Caller(connection.app.state.upstream, metadata, identity)


Calling = Annotated[Caller, Depends(caller_of)]
