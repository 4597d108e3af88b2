"""Puts the routes together."""

from __future__ import annotations

from fastapi import FastAPI, Request, Response

from env_service.gateway import rpc, web
from env_service.gateway.errors import error_response
from env_service.gateway.settings import GatewaySettings
from env_service.gateway.upstream import Upstream
from whetstone.errors import WhetstoneError


def create_app(settings: GatewaySettings, upstream: Upstream) -> FastAPI:
    app = FastAPI(title="Whetstone")
    app.state.upstream = upstream

    @app.exception_handler(WhetstoneError)
    async def refuse(request: Request, error: WhetstoneError) -> Response:
        return error_response(error)

    app.include_router(rpc.router)
    if settings.enable_web_interface:
        app.include_router(web.router)
    return app
