"""Trees in the database, piece by piece."""

from __future__ import annotations

from sqlalchemy import Connection, select

from env_service.store.database import insert_missing
from env_service.store.schema import content
from service_base.content import Assembly
from whetstone.errors import InfrastructureError
from whetstone.trees import Tree

_DIGESTS_PER_QUERY = 500


def save_tree(connection: Connection, tree: Tree, base: Tree | None) -> None:
    """`base` is a tree that is already stored."""
    if rows := [{"digest": c.digest, "data": c.data} for c in tree.content_since(base)]:
        connection.execute(insert_missing(connection, content), rows)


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
