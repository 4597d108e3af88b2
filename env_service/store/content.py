"""Trees in the database, piece by piece."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from sqlalchemy import Connection, Insert, select

from env_service.store.engines import upsert
from env_service.store.records import now
from env_service.store.schema import content
from service_base.content import Assembly
from whetstone.errors import InfrastructureError
from whetstone.trees import Content, Tree

_DIGESTS_PER_QUERY = 500

TOUCH_INTERVAL = 600 * 10**6
"""Saving a piece again renews its time only this often, since that rewrites the row."""


@functools.cache
def _save(dialect: str) -> Insert:
    insert = upsert(dialect, content)
    return insert.on_conflict_do_update(
        index_elements=[content.c.digest],
        set_={"touched": insert.excluded.touched},
        where=content.c.touched < insert.excluded.touched - TOUCH_INTERVAL,
    )


def save_pieces(connection: Connection, pieces: Iterable[Content]) -> None:
    # In one order, so that two replicas cannot each wait for the other's rows.
    time, ordered = now(), sorted({piece.digest: piece.data for piece in pieces}.items())
    if rows := [{"digest": digest, "touched": time, "data": data} for digest, data in ordered]:
        connection.execute(_save(connection.dialect.name), rows)


def save_tree(connection: Connection, tree: Tree, base: Tree | None) -> None:
    """`base` is a tree that is already stored."""
    save_pieces(connection, tree.content_since(base))


def load_tree(connection: Connection, digest: bytes) -> Tree:
    """Reads only the pieces that are not in memory."""
    assembly = Assembly([digest])
    asked: set[bytes] = set()
    while wanted := assembly.wanted():
        if asked.intersection(wanted):
            raise InfrastructureError(f"the database has lost part of the tree {digest.hex()}")
        asked.update(wanted)
        for start in range(0, len(wanted), _DIGESTS_PER_QUERY):
            among = content.c.digest.in_(wanted[start : start + _DIGESTS_PER_QUERY])
            for data in connection.scalars(select(content.c.data).where(among)):
                assembly.add(data)
    return assembly.build(digest)
