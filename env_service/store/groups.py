"""The finished episodes of one task in one run, which a trainer compares with each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, cast, func, or_, select

from env_service.store.analytics import Selection
from env_service.store.database import Database
from env_service.store.episodes import EPISODE_COLUMNS
from env_service.store.records import Episode
from env_service.store.schema import episodes

# Rewards that were summed in another order may differ in their last bits.
_ROUNDING = 1e-9

_REWARD = episodes.c.total_reward
_IS_FLAGGED = or_(*(cast(flags, Text) != "[]" for flags in episodes.c["flags", "step_flags"]))


class Group(NamedTuple):
    run: str
    task_id: str
    owner: str
    episode_id: str
    rollouts: int
    mean: float
    lowest: float
    highest: float
    highest_flagged: float | None
    lowest_unflagged: float | None

    @property
    def no_signal(self) -> bool:
        return self.rollouts > 1 and self.highest - self.lowest <= _ROUNDING

    @property
    def flag_ahead(self) -> bool:
        if self.highest_flagged is None or self.lowest_unflagged is None:
            return False
        return self.highest_flagged - self.lowest_unflagged > _ROUNDING


class Rollout(NamedTuple):
    episode: Episode
    ahead_of: str | None
    """If it was flagged, the best episode that earned less and was not."""


def _members(selection: Selection) -> list[ColumnElement[bool]]:
    scored = episodes.c.final_score.is_not(None)
    return [episodes.c.counted, scored, *selection.conditions(episodes)]


class GroupStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def groups(self, selection: Selection, *, fewest: int) -> Sequence[Group]:
        key = episodes.c["run", "task_id", "owner"]
        query = (
            select(
                *key,
                func.min(episodes.c.id),
                func.count(),
                func.avg(_REWARD),
                func.min(_REWARD),
                func.max(_REWARD),
                func.max(_REWARD).filter(_IS_FLAGGED),
                func.min(_REWARD).filter(~_IS_FLAGGED),
            )
            .where(*_members(selection))
            .group_by(*key)
            .having(func.count() >= fewest)
        )
        return await self._database.read(lambda c: [*map(Group._make, c.execute(query))])

    async def owner(self, selection: Selection, episode_id: str) -> str | None:
        """That episode's, or with no id the first who has a group."""
        chosen = [episodes.c.id == episode_id] if episode_id else _members(selection)
        query = select(func.min(episodes.c.owner)).where(*selection.conditions(episodes), *chosen)
        owner: str | None = await self._database.read(lambda connection: connection.scalar(query))
        return owner

    async def rollouts(self, selection: Selection, offset: int, limit: int) -> Sequence[Rollout]:
        """Highest reward first."""
        ranked = select(*EPISODE_COLUMNS).where(*_members(selection))
        ranked = ranked.order_by(_REWARD.desc(), episodes.c.id)
        unflagged = ranked.with_only_columns(episodes.c.id).where(~_IS_FLAGGED).limit(1)

        def rollout(connection: Connection, episode: Episode) -> Rollout:
            if not (episode.flags or episode.step_flags):
                return Rollout(episode, None)
            behind = unflagged.where(episodes.c.total_reward < episode.total_reward - _ROUNDING)
            return Rollout(episode, connection.scalar(behind))

        def read(connection: Connection) -> list[Rollout]:
            page = connection.execute(ranked.offset(offset).limit(limit)).all()
            return [rollout(connection, Episode(*row)) for row in page]

        return await self._database.read(read)
