"""The page at /web: static files that talk to the public API."""

from gateway.web.routes import router

__all__ = ["router"]
