"""Every prefix's routes. The rest of the gateway imports nothing else from this package."""

from __future__ import annotations

from fastapi import APIRouter

from gateway.compatible import bughunt, code_debug, code_review, refactoring
from gateway.settings import GatewaySettings


def compatible_routes(settings: GatewaySettings) -> list[APIRouter]:
    return [
        refactoring.routes(),
        code_review.routes(),
        code_debug.routes(settings.code_debug_seconds),
        bughunt.routes(),
    ]
