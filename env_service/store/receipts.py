"""Remembers every request id, in the transaction that does the request's work."""

from __future__ import annotations

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import IntegrityError

from env_service.store.records import Receipt, Request, now
from env_service.store.schema import requests
from whetstone.errors import InvalidRequestError

_INSERT = requests.insert()
_FIND = select(requests.c.fingerprint, requests.c.episode_ids, requests.c.step).where(
    requests.c.owner == bindparam("owner"), requests.c.id == bindparam("id")
)


def claim(
    connection: Connection,
    request: Request | None,
    episode_ids: Sequence[str] = (),
    step: bytes | None = None,
) -> None:
    if request:
        claim_all(connection, [(request, episode_ids, step)])


def claim_all(
    connection: Connection, claims: Sequence[tuple[Request, Sequence[str], bytes | None]]
) -> None:
    """If any is taken, the error names the first request."""
    rows = [
        {**request._asdict(), "episode_ids": episode_ids, "step": step, "created": now()}
        for request, episode_ids, step in claims
    ]
    try:
        if rows:
            connection.execute(_INSERT, rows)
    except IntegrityError:
        raise already_used(claims[0][0]) from None


def find(connection: Connection, request: Request) -> Receipt | None:
    row = connection.execute(_FIND, {"owner": request.owner, "id": request.id}).first()
    return Receipt(*row) if row else None


def already_used(request: Request) -> InvalidRequestError:
    return InvalidRequestError(
        f"the request id {request.id!r} was already used for a different request"
    )
