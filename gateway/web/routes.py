"""Serves one page for every view's URL, and the files that it loads. None of them is a secret."""

from __future__ import annotations

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

_POLICY = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser refuses every way of turning a string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Revalidating each file keeps an upgrade from mixing old modules with new.
    "Cache-Control": "no-cache",
}

_files = StaticFiles(directory=Path(__file__).with_name("static"))
router = APIRouter(include_in_schema=False)


@router.api_route("/web/static/{path:path}", methods=["GET", "HEAD"])
async def static_file(request: Request, path: str) -> Response:
    response = await _files.get_response(path, request.scope)
    response.headers.update(_HEADERS)
    return response


@router.api_route("/web", methods=["GET", "HEAD"])
@router.api_route("/web/{view:path}", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await static_file(request, "index.html")
