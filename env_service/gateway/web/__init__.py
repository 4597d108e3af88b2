"""The page at /web: static files that talk to the public API."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
