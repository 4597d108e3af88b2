"""Puts the routes together."""

from __future__ import annotations

from fastapi import FastAPI
from fastapi.responses import RedirectResponse

from gateway import mcp, web
from gateway.compatible.prefixes import compatible_routes
from gateway.dialect import Dialect
from gateway.errors import ErrorReply, report_errors
from gateway.guard import AlwaysJson, BoundedBody, KnownToken, SameOrigin
from gateway.mcp_sessions import Sessions
from gateway.plain import Json
from gateway.routes import openenv_routes
from gateway.rpc import rpc_routes
from gateway.settings import GatewaySettings
from gateway.sockets import Draining
from gateway.upstream import Upstream
from service_base.access import Access, is_loopback

# OpenEnv's validator reads this as the version of its standard.
_PROTOCOL_VERSION = "1.0.0"


class _App(FastAPI):
    def openapi(self) -> Json:
        """Names the optional token, so that /docs has a place to enter it."""
        document = super().openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{}, {"token": []}]
        return document


def create_app(settings: GatewaySettings, upstream: Upstream, access: Access) -> FastAPI:
    app = _App(
        title="Whetstone",
        description=Dialect.description,
        version=_PROTOCOL_VERSION,
        redoc_url=None,
        responses={
            "4XX": {"model": ErrorReply, "description": "The request was refused."},
            503: {"model": ErrorReply, "description": "An outage. There is no reward; try again."},
        },
    )
    app.state.upstream = upstream
    app.state.access = access
    app.state.draining = Draining()
    app.state.sessions = Sessions()
    report_errors(app)
    for router in (
        openenv_routes(Dialect()),
        mcp.router,
        *compatible_routes(settings),
        rpc_routes(),
    ):
        app.include_router(router)
    if settings.enable_web_interface:
        app.include_router(web.router)

    @app.get("/", include_in_schema=False)
    async def front_page() -> RedirectResponse:
        return RedirectResponse("web" if settings.enable_web_interface else "docs")

    app.add_middleware(AlwaysJson)
    app.add_middleware(BoundedBody)
    app.add_middleware(KnownToken, access=access)
    # A page that has rebound its name to this address is harmless if it lacks a token.
    names_known = is_loopback(settings.host) or bool(settings.public_names)
    app.add_middleware(
        SameOrigin, public_hosts=settings.public_names, any_host=not (access.open and names_known)
    )
    return app
