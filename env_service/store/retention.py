"""Removes old episodes, then the steps and content that nothing refers to. Replicas play on.

Nothing is locked for long. What comes into use during a sweep is safe for one of three reasons:
it was written within the grace time; it is shared with a parent step, which is alive; or it is
shared with a forked episode, which the fork's transaction holds in place.
"""

from __future__ import annotations

import functools
import stat
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Column, ColumnElement, Connection, Select, or_, select, tuple_

from env_service.store.content import TOUCH_INTERVAL, read_pieces, stored_parts
from env_service.store.database import Database
from env_service.store.records import CLOSED, EXPIRED, FINISHED, now
from env_service.store.schema import (
    IS_IN_PARTS,
    activity,
    added_tasks,
    content,
    episode_flags,
    episodes,
    reported_scores,
    requests,
    step_flags,
    steps,
    transcripts,
)
from whetstone.trees import parse_listing

# Longer than a replica keeps a reset step in memory, and than replicas' clocks differ.
GRACE = 6 * TOUCH_INTERVAL

_BATCH = 500
_PAGE = 10_000

Item = TypeVar("Item")


class Removed(NamedTuple):
    episodes: int
    steps: int
    pieces: int


async def sweep(database: Database, keep_seconds: float, grace: int = GRACE) -> Removed:
    old, idle = now() - int(keep_seconds * 1e6), now() - grace
    ended = episodes.c.status.in_([FINISHED, CLOSED, EXPIRED]) & (episodes.c.updated < old)
    removed = 0
    while ids := await _read(database, select(episodes.c.id).where(ended).limit(_BATCH)):
        await _delete(database, episode_flags.c.episode_id, ids)
        await _delete(database, step_flags.c.episode_id, ids)
        removed += await database.write(functools.partial(_delete_episodes, ids=ids))
    for time in (requests.c.created, reported_scores.c.created, activity.c.start):
        await _delete_before(database, time, min(old, idle))

    settled = or_(steps.c.touched.is_(None), steps.c.touched < idle)
    dead = await _read(database, _unreachable_steps().where(settled))
    return Removed(
        removed,
        await _delete(database, steps.c.id, dead, settled),
        await _sweep_content(database, idle),
    )


def _delete_episodes(connection: Connection, ids: Sequence[str]) -> int:
    """The episodes go first, so that none gains a transcript in between."""
    removed = connection.execute(episodes.delete().where(episodes.c.id.in_(ids))).rowcount
    connection.execute(transcripts.delete().where(transcripts.c.episode_id.in_(ids)))
    return removed


def _unreachable_steps() -> Select[bytes]:
    """One statement, so that it sees one moment."""
    live = select(episodes.c.head.label("id")).cte("live", recursive=True)
    live = live.union(
        select(steps.c.parent).where(steps.c.id == live.c.id, steps.c.parent.is_not(None))
    )
    unreachable = select(steps.c.id).except_(select(live.c.id)).subquery()
    return select(steps.c.id).join(unreachable, unreachable.c.id == steps.c.id)


async def _reachable_content(database: Database) -> set[bytes]:
    level: set[bytes] = set()
    for column in (steps.c.files, steps.c.tmp, steps.c.task, added_tasks.c.tree):
        level.update(await _read(database, select(column).where(column.is_not(None)).distinct()))
    trees: set[bytes] = set()
    files: set[bytes] = set()
    while level:
        trees |= level
        below: set[bytes] = set()
        for batch in _batches(list(level)):
            for listing in await database.read(functools.partial(_listings, digests=batch)):
                for _, mode, digest in parse_listing(listing):
                    (below if stat.S_ISDIR(mode) else files).add(digest)
        level = below - trees
    return trees | files


def _listings(connection: Connection, digests: Sequence[bytes]) -> list[bytes]:
    return list(read_pieces(connection, digests))


async def _sweep_content(database: Database, idle: int) -> int:
    used = await _reachable_content(database)
    # A piece that is spared for being recent may share old parts, and needs them too.
    in_parts = select(content.c.digest, content.c.touched).where(IS_IN_PARTS)
    found = await database.read(lambda connection: connection.execute(in_parts).all())
    for batch in _batches([digest for digest, time in found if digest in used or time >= idle]):
        used |= await database.read(functools.partial(stored_parts, digests=batch))

    removed, after, stale = 0, b"", content.c.touched < idle
    digests = select(content.c.digest).where(stale).order_by(content.c.digest).limit(_PAGE)
    while page := await _read(database, digests.where(content.c.digest > after)):
        unused = [digest for digest in page if digest not in used]
        removed += await _delete(database, content.c.digest, unused, stale)
        after = page[-1]
    return removed


def _batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


async def _read(database: Database, query: Select[Any]) -> Sequence[Any]:
    return await database.read(lambda connection: connection.scalars(query).all())


async def _write(database: Database, statement: Any) -> int:
    def write(connection: Connection) -> int:
        return int(connection.execute(statement).rowcount)

    return await database.write(write)


async def _delete(
    database: Database, key: Column[Any], values: Sequence[Any], *still: ColumnElement[bool]
) -> int:
    delete = key.table.delete().where(*still)
    return sum([await _write(database, delete.where(key.in_(part))) for part in _batches(values)])


async def _delete_before(database: Database, time: Column[int], limit: int) -> None:
    key = time.table.primary_key.columns
    some = select(*key).where(time < limit).limit(_BATCH)
    while await _write(database, time.table.delete().where(tuple_(*key).in_(some))):
        pass
