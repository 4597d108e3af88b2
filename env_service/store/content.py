"""Trees in the database, piece by piece."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import ColumnElement, Connection, Insert, select

from env_service.store.database import Database
from env_service.store.engines import upsert
from env_service.store.packing import LARGEST_PART, PARTS, Row, decoded, pack, parts_named
from env_service.store.records import now
from env_service.store.schema import content
from service_base.content import Assembly
from whetstone import limits
from whetstone.errors import InfrastructureError
from whetstone.trees import Blob, Content, Tree

_DIGESTS_PER_QUERY = 500
_BYTES_PER_TRANSACTION = 8 * limits.MIB

TOUCH_INTERVAL = 600 * 10**6
"""Saving a piece again renews its time only this often, since that rewrites the row."""


@functools.cache
def _save(dialect: str) -> Insert:
    insert = upsert(dialect, content)
    return insert.on_conflict_do_update(
        index_elements=[content.c.digest],
        # The data too: the old row may name other parts, which a sweep is removing.
        set_={name: insert.excluded[name] for name in ("touched", "encoding", "data")},
        where=content.c.touched < insert.excluded.touched - TOUCH_INTERVAL,
    )


def save_rows(connection: Connection, rows: Iterable[Row]) -> None:
    # In one order, so that two replicas cannot each wait for the other's rows.
    time, ordered = now(), sorted({row.digest: row for row in rows}.values())
    if values := [{**row._asdict(), "touched": time} for row in ordered]:
        connection.execute(_save(connection.dialect.name), values)


async def save_pieces(database: Database, pieces: Iterable[Content]) -> None:
    """In short transactions, so that a large task holds up no step. Refer to them soon after."""

    def find_unsaved(connection: Connection) -> Iterable[Content]:
        unsaved = {piece.digest: piece for piece in pieces}
        recent = select(content.c.digest).where(content.c.touched >= now() - TOUCH_INTERVAL)
        for among in _among(list(unsaved)):
            for digest in connection.scalars(recent.where(among)):
                del unsaved[digest]
        return unsaved.values()

    pieces = list(pieces)
    rows = pack(await database.read(find_unsaved))
    while batch := await asyncio.to_thread(_next_batch, rows):
        await database.write(functools.partial(save_rows, rows=batch))


def _next_batch(rows: Iterator[Row]) -> list[Row]:
    batch, size = [], 0
    while size < _BYTES_PER_TRANSACTION and (row := next(rows, None)):
        batch.append(row)
        size += row.size
    return batch


async def pack_change(
    database: Database, before: Sequence[Tree | None], after: Sequence[Tree | None]
) -> list[Row]:
    """The rows that the trees `after` need, given that those `before` are stored."""
    pairs = list(zip(before, after, strict=True))
    replaced = {c.digest: c for old, new in pairs if old for c in old.content_since(new)}
    added = {c.digest: c for old, new in pairs if new for c in new.content_since(old)}
    pieces = [piece for digest, piece in added.items() if digest not in replaced]
    if sum(len(piece.data) for piece in pieces) <= LARGEST_PART:
        return list(pack(pieces))
    large = [digest for digest, piece in replaced.items() if len(piece.data) > LARGEST_PART]
    stored = await database.read(lambda connection: stored_parts(connection, large))
    return await asyncio.to_thread(lambda: list(pack(pieces, stored)))


def stored_parts(connection: Connection, digests: Sequence[bytes]) -> set[bytes]:
    """The parts of those pieces that lie in parts."""
    split = select(content.c.data).where(content.c.encoding == PARTS)
    lists = (data for among in _among(digests) for data in connection.scalars(split.where(among)))
    return {part for data in lists for part in parts_named(data)}


def read_pieces(connection: Connection, digests: Sequence[bytes]) -> Iterator[bytes]:
    """Those of the pieces that the database holds whole, in any order."""
    for _, encoding, data in _rows(connection, digests):
        if encoding != PARTS:
            yield decoded(encoding, data)
            continue
        named = parts_named(data)
        parts = {d: decoded(e, part) for d, e, part in _rows(connection, list(set(named)))}
        if parts.keys() == set(named):
            yield b"".join(parts[digest] for digest in named)


def load_tree(connection: Connection, digest: bytes) -> Tree:
    """Reads only the pieces that are not in memory."""
    assembly = Assembly([digest])
    asked: set[bytes] = set()
    while wanted := assembly.wanted():
        if asked.intersection(wanted):
            raise InfrastructureError(f"the database has lost part of the tree {digest.hex()}")
        asked.update(wanted)
        for data in read_pieces(connection, wanted):
            assembly.add(Blob.of(data))
    return assembly.build(digest)


def _rows(connection: Connection, digests: Sequence[bytes]) -> Iterator[Row]:
    rows = select(content.c.digest, content.c.encoding, content.c.data)
    for among in _among(digests):
        yield from (Row(*row) for row in connection.execute(rows.where(among)).all())


def _among(digests: Sequence[bytes]) -> Iterator[ColumnElement[bool]]:
    for start in range(0, len(digests), _DIGESTS_PER_QUERY):
        yield content.c.digest.in_(digests[start : start + _DIGESTS_PER_QUERY])
