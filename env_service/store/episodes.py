"""Episodes and their logs. Each method is one transaction."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    bindparam,
    func,
    literal_column,
    select,
)

from env_service.store import content, curricula, receipts
from env_service.store.database import Database
from env_service.store.engines import insert_missing, take_turns
from env_service.store.packing import PLAIN, ZSTD, Row, decoded, encoded
from env_service.store.records import CLOSED, EXPIRED, OPEN, Episode, Receipt, Request, Step, now
from env_service.store.schema import IS_OPEN, episode_flags, episodes, step_flags, steps
from whetstone.errors import EpisodeNotFoundError, OverloadedError, StaleStepError
from whetstone.trees import Tree

EPISODE_COLUMNS = [episodes.c[name] for name in Episode._fields]
_STEP_COLUMNS = [steps.c[name] for name in ("encoding", *Step._fields)]

_EXPIRIES_PER_TRANSACTION = 1000
_LEAST_COMPRESSED_BYTES = 1024

_INSERT_EPISODE = episodes.insert()
_INSERT_STEP = steps.insert()
_THIS_EPISODE = episodes.c.id == bindparam("episode")
_READ_EPISODE = select(*EPISODE_COLUMNS).where(_THIS_EPISODE)
_READ_WITH_HEAD = _READ_EPISODE.add_columns(*_STEP_COLUMNS).where(steps.c.id == episodes.c.head)
_READ_STEP = select(*_STEP_COLUMNS).where(steps.c.id == bindparam("step"))
_HOLD_EPISODE = (
    select(episodes.c.id).where(_THIS_EPISODE).with_for_update(read=True, key_share=True)
)
_COUNT_OPEN = select(func.count()).where(episodes.c.owner == bindparam("of_owner"), IS_OPEN)


def has_status(status: str) -> ColumnElement[bool]:
    """As an expression, so that no planner picks the index for expiry over a better one."""
    return episodes.c.status + "" == status


def _ancestry() -> Select[bytes, int]:
    """The ids and numbers of a step and those before it, back to number `oldest`, oldest first."""
    link = (steps.c.id, steps.c.parent, steps.c.number)
    age = literal_column("0", Integer).label("age")
    newest = select(*link, age).where(steps.c.id == bindparam("step"))
    chain = newest.cte("chain", recursive=True)
    chain = chain.union_all(
        select(*link, chain.c.age + 1).where(
            steps.c.id == chain.c.parent, steps.c.number >= bindparam("oldest")
        )
    )
    return select(chain.c.id, chain.c.number).order_by(chain.c.age.desc())


_ANCESTRY = _ancestry()
_UPDATE_OPEN = episodes.update().where(_THIS_EPISODE, has_status(OPEN))
_SWAP_HEAD = _UPDATE_OPEN.where(episodes.c.head == bindparam("expected_head"))


class _Advance(NamedTuple):
    episode: Episode
    step: Step
    rows: Sequence[Row]
    request: Request | None

    def swap(self) -> dict[str, object]:
        changed = ["head", "step_count", "total_reward", "updated"]
        if self.episode.step_flags:
            changed += ["step_flags"]
        if self.episode.final_score is not None:
            changed += ["status", "final_score", "flags"]
        values = {name: getattr(self.episode, name) for name in changed}
        return {**values, "episode": self.episode.id, "expected_head": self.step.parent}


class EpisodeStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save_start(self, step: Step, task: Tree, files: Tree) -> None:
        """Stores a reset step, which all alike episodes share, and the task that it is of."""

        renew = steps.update().where(steps.c.id == step.id).values(touched=now())
        if await self._database.write(lambda c: c.execute(renew).rowcount):
            return
        pieces = *task.content_since(None), *files.content_since(task.subtree("repo"))
        await content.save_pieces(self._database, pieces)
        row = {**_step_row(step), "task": task.digest, "touched": now()}
        await self._database.write(lambda c: c.execute(insert_missing(c, steps), row).close())

    async def create(
        self, group: Sequence[Episode], request: Request | None, max_open: int | None
    ) -> None:
        """Stores one owner's episodes, which stand at one stored step."""
        owner, parent = group[0].owner, group[0].parent_id

        def write(connection: Connection) -> None:
            receipts.claim(connection, request, [episode.id for episode in group], group[0].head)
            connection.execute(_INSERT_EPISODE, [episode._asdict() for episode in group])
            # Once retention has removed the parent, it may remove the steps too.
            if parent:
                hold_episode(connection, parent)
            if max_open is not None and group[0].status == OPEN:
                take_turns(connection, f"open episodes of {owner}")
                if connection.execute(_COUNT_OPEN, {"of_owner": owner}).scalar_one() > max_open:
                    raise OverloadedError(
                        f"this token may have {max_open:,} open episodes. Finish or close some."
                    )
            for episode in group:
                _index_flags(connection, episode)

        await self._database.write(write, lane=None if max_open is None else owner)

    async def pack_change(self, before: tuple[Tree, Tree], after: tuple[Tree, Tree]) -> list[Row]:
        """The rows for a step's workspace and /tmp, given its parent's."""
        old, new = ([files, tmp if tmp.entries else None] for files, tmp in (before, after))
        return await content.pack_change(self._database, old, new)

    async def advance(
        self, episode: Episode, step: Step, rows: Sequence[Row], request: Request | None
    ) -> None:
        """Appends a step, if the episode is still open at the step's parent.

        `episode` is the record as it is to be afterwards, and `rows` are from `pack_change`.
        """
        advance = _Advance(episode, step, rows, request)
        await self._database.write_with_others(_append_steps, advance, curricula.lane_of(episode))

    async def touch(self, episode_id: str) -> None:
        """Puts off an open episode's expiry."""
        values = {"episode": episode_id, "updated": now()}
        await self._database.write(lambda c: c.execute(_UPDATE_OPEN, values).close())

    async def close(self, episode_id: str) -> None:
        values = {"episode": episode_id, "updated": now(), "status": CLOSED}
        await self._database.write(lambda c: c.execute(_UPDATE_OPEN, values).close())

    async def expire(self, idle_seconds: float) -> None:
        idle = (episodes.c.status == OPEN, episodes.c.updated < now() - int(idle_seconds * 1e6))
        some = select(episodes.c.id).where(*idle).limit(_EXPIRIES_PER_TRANSACTION)
        update = episodes.update().where(episodes.c.id.in_(some), *idle).values(status=EXPIRED)
        while await self._database.read(lambda c: c.scalar(some.limit(1))):
            await self._database.write(lambda c: c.execute(update).close())

    async def episode(self, episode_id: str) -> Episode:
        key = {"episode": episode_id}
        row = await self._database.read(lambda c: c.execute(_READ_EPISODE, key).first())
        if row is None:
            raise not_found(episode_id)
        return Episode(*row)

    async def episode_at(self, episode_id: str, number: int | None = None) -> tuple[Episode, Step]:
        """An episode with its head, or with the step that has a number within its range."""

        def read(connection: Connection) -> tuple[Episode, Step]:
            row = connection.execute(_READ_WITH_HEAD, {"episode": episode_id}).first()
            if row is None:
                raise not_found(episode_id)
            episode, head = Episode(*row[: len(EPISODE_COLUMNS)]), row[len(EPISODE_COLUMNS) :]
            if number is None:
                return episode, _step(head)
            found = connection.scalar(_ANCESTRY, {"step": episode.head, "oldest": number})
            return episode, _step(connection.execute(_READ_STEP, {"step": found}).one())

        return await self._database.read(read)

    async def step(self, step_id: bytes) -> Step:
        key = {"step": step_id}
        return _step(await self._database.read(lambda c: c.execute(_READ_STEP, key).one()))

    async def log(self, episode: Episode) -> Sequence[bytes]:
        """The ids of an episode's steps, from its reset on."""
        whole = {"step": episode.head, "oldest": 0}
        return await self._database.read(lambda c: c.scalars(_ANCESTRY, whole).all())

    async def tree(self, digest: bytes) -> Tree:
        return await self._database.read(lambda c: content.load_tree(c, digest))

    async def receipt(self, request: Request) -> Receipt | None:
        """What this request did before. An id that was used for another request is an error."""
        receipt = await self._database.read(lambda c: receipts.find(c, request))
        if receipt and receipt.fingerprint != request.fingerprint:
            raise receipts.already_used(request)
        return receipt


def _append_steps(connection: Connection, advances: Sequence[_Advance]) -> None:
    claims = [(a.request, [a.episode.id], a.step.id) for a in advances if a.request]
    receipts.claim_all(connection, claims)
    # One statement sets the same columns in every row, and a last step sets more of them.
    for _, alike in groupby((advance.swap() for advance in advances), len):
        swaps = list(alike)
        if connection.execute(_SWAP_HEAD, swaps).rowcount != len(swaps):
            raise StaleStepError("another step came first; resume the episode to catch up")
    connection.execute(_INSERT_STEP, [_step_row(advance.step) for advance in advances])
    content.save_rows(connection, (row for advance in advances for row in advance.rows))
    for episode, *_ in advances:
        _index_flags(connection, episode)
        if episode.final_score is not None:
            curricula.record_score(connection, episode, episode.final_score)


def _step_row(step: Step) -> dict[str, object]:
    size = len(step.action or b"") + len(step.result)
    encoding = ZSTD if size >= _LEAST_COMPRESSED_BYTES else PLAIN
    action, result = step.action and encoded(encoding, step.action), encoded(encoding, step.result)
    return {**step._asdict(), "encoding": encoding, "action": action, "result": result}


def _step(row: Sequence[Any]) -> Step:
    encoding, step = row[0], Step(*row[1:])
    action = step.action and decoded(encoding, step.action)
    return step._replace(action=action, result=decoded(encoding, step.result))


def _index_flags(connection: Connection, episode: Episode) -> None:
    if episode.flags:
        rows = [{"flag": flag, "episode_id": episode.id} for flag in episode.flags]
        connection.execute(episode_flags.insert(), rows)
    for flag, _ in episode.step_flags:
        row = {"flag": flag, "episode_id": episode.id}
        connection.execute(insert_missing(connection, step_flags), row)


def hold_episode(connection: Connection, episode_id: str) -> None:
    """Keeps retention from removing an episode until this transaction, which has written, ends."""
    if not connection.scalar(_HOLD_EPISODE, {"episode": episode_id}):
        raise not_found(episode_id)


def not_found(episode_id: str) -> EpisodeNotFoundError:
    return EpisodeNotFoundError(f"there is no episode {episode_id[:80]!r}")
