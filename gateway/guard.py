"""What is checked before a request's body is read: where it comes from, its token and its size."""

from __future__ import annotations

import ipaddress
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.callers import known_token
from gateway.errors import error_response
from service_base.access import Access
from whetstone import limits
from whetstone.errors import AccessDeniedError, UnauthenticatedError

_PAGES = ("/", "/docs", "/web")
_ADVICE = "If a proxy serves the gateway under that name, add it to WHETSTONE_PUBLIC_HOSTS."


class SameOrigin:
    """Keeps out other sites' pages, which run in a visitor's browser.

    With `any_host` off, it also refuses a name that such a site has pointed at this address.
    """

    def __init__(self, app: ASGIApp, public_hosts: Collection[str], any_host: bool) -> None:
        self._app = app
        self._public_hosts = public_hosts
        self._any_host = any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if reason := self._objection(scope, Headers(scope=scope)):
            await error_response(AccessDeniedError(reason))(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _objection(self, scope: Scope, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._any_host and not self._is_ours(_name(f"//{host}")):
            return f"this gateway does not answer to the name {host[:100]!r}. {_ADVICE}"
        if origin is not None:
            own = origin.lower() in (f"http://{host}", f"https://{host}")
            if own or _name(origin) in self._public_hosts:
                return None
            return f"requests from the origin {origin[:100]!r} are refused. {_ADVICE}"
        # A browser sends no Origin for an image or a link, and some GET routes start work.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and not _opens_page(scope, headers):
            return "requests from other sites are refused"
        return None

    def _is_ours(self, name: str) -> bool:
        with suppress(ValueError):
            return bool(ipaddress.ip_address(name))
        return name == "localhost" or name.endswith(".localhost") or name in self._public_hosts


class KnownToken:
    """A route that acts for a caller checks its token, but only once the body has been read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope.get("method") not in ("GET", "HEAD"):
            try:
                known_token(self._access, Headers(scope=scope))
            except UnauthenticatedError as error:
                app = error_response(error)
        await app(scope, receive, send)


class BoundedBody:
    """Starlette's own limit answers in plain text, and does not say what the limit is."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            _require_within_limit(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            _require_within_limit(received)
            return message

        await self._app(scope, counting if scope["type"] == "http" else receive, send)


class AlwaysJson:
    """Reads every body as JSON, since `curl -d` labels its own as a form."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        others = [header for header in scope["headers"] if header[0] != b"content-type"]
        scope["headers"] = [*others, (b"content-type", b"application/json")]
        await self._app(scope, receive, send)


def _require_within_limit(size: int) -> None:
    if size > limits.MESSAGE_BYTES:
        raise HTTPException(413, f"the body is over {limits.MESSAGE_BYTES // limits.MIB} MiB")


def _name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _opens_page(scope: Scope, headers: Headers) -> bool:
    is_page = scope["path"] in _PAGES or scope["path"].startswith("/web/")
    return is_page and headers.get("sec-fetch-mode") == "navigate"
