"""Questions about many episodes at once. The database does the counting."""

from __future__ import annotations

import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, Table, func, select, union

from env_service.store import curricula, receipts
from env_service.store.database import Database
from env_service.store.episodes import EPISODE_COLUMNS, has_status
from env_service.store.records import Episode, Request, new_id, now
from env_service.store.schema import episode_flags, episodes, reported_scores, step_flags
from service_base.curriculum import Standing

PASS_SCORE = 0.95
BUCKETS = 10

_FLAGS_AT_ANY_STEP = union(select(episode_flags), select(step_flags)).subquery()
# A shorter part, such as the 001 of a task's id, would match many episodes by chance.
_PART_OF_AN_ID = re.compile("[0-9a-fA-F]{6,}")


@dataclass(frozen=True)
class Selection:
    """Which episodes to look at. None matches all."""

    owner: str | None = None
    run: str | None = None
    task_id: str | None = None
    kind: str | None = None
    difficulty: str | None = None
    split: str | None = None

    def conditions(self, table: Table) -> list[ColumnElement[bool]]:
        return [table.c[name] == value for name, value in vars(self).items() if value is not None]


@dataclass(frozen=True)
class Narrowing:
    """What else a list of episodes may ask of them. An empty field matches all."""

    status: str | None
    min_score: float | None
    max_score: float | None
    flag: str
    any_step: bool
    counted_only: bool
    search: str
    """Part of an episode's id or its task's."""
    tasks_found: Sequence[str]
    """Other tasks that match the search."""

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.status:
            yield has_status(self.status)
        if self.min_score is not None:
            yield episodes.c.final_score >= self.min_score
        if self.max_score is not None:
            yield episodes.c.final_score <= self.max_score
        if self.flag:
            flags = _FLAGS_AT_ANY_STEP if self.any_step else episode_flags
            yield episodes.c.id.in_(select(flags.c.episode_id).where(flags.c.flag == self.flag))
        if self.counted_only:
            yield episodes.c.counted
        if self.search:
            found = episodes.c.task_id.icontains(self.search, autoescape=True)
            if _PART_OF_AN_ID.fullmatch(self.search):
                found |= episodes.c.id.contains(self.search.lower())
            yield found | episodes.c.task_id.in_(self.tasks_found)


@dataclass
class Tally:
    """`reached` counts the scores at or above each of the histogram's floors."""

    episodes: int = 0
    total_score: float = 0.0
    passed: int = 0
    reached: Sequence[int] = (0,) * BUCKETS

    def add(self, episodes: int, total_score: float | None, passed: int, *reached: int) -> None:
        self.episodes += episodes
        self.total_score += total_score or 0.0
        self.passed += passed
        self.reached = [*map(operator.add, self.reached, reached)]

    @property
    def scored(self) -> int:
        return self.reached[0]

    @property
    def mean_score(self) -> float:
        return self.total_score / (self.scored or 1)

    @property
    def pass_rate(self) -> float:
        return self.passed / (self.scored or 1)

    @property
    def histogram(self) -> list[int]:
        return [*map(operator.sub, self.reached, [*self.reached[1:], 0])]


@dataclass
class Tallies:
    overall: Tally = field(default_factory=Tally)
    by_task: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    reported: Tally = field(default_factory=Tally)
    flags: dict[str, int] = field(default_factory=dict)
    flags_at_any_step: dict[str, int] = field(default_factory=dict)


class Passes(NamedTuple):
    scored: int
    passed: int

    @property
    def rate(self) -> float:
        return self.passed / self.scored


class Run(NamedTuple):
    name: str
    episodes: int
    scored: int
    mean_score: float | None
    latest: int


def _tally(score: ColumnElement[float]) -> list[ColumnElement[Any]]:
    """The arguments of `Tally.add`. Unlike grouping by bucket, they need no sort."""
    floors = [PASS_SCORE, *(bucket / BUCKETS for bucket in range(BUCKETS))]
    return [func.count(), func.sum(score), *(func.count().filter(score >= x) for x in floors)]


class AnalyticsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def tallies(self, selection: Selection) -> Tallies:
        chosen = [episodes.c.counted, *selection.conditions(episodes)]
        by_task = (
            select(episodes.c.task_id, *_tally(episodes.c.final_score))
            .where(*chosen)
            .group_by(episodes.c.run, episodes.c.task_id)  # The order of the index.
        )
        reported = select(*_tally(reported_scores.c.score)).where(
            *selection.conditions(reported_scores)
        )

        def by_flag(flags: FromClause) -> Select[str, int]:
            is_chosen = select(episodes.c.id).where(episodes.c.id == flags.c.episode_id, *chosen)
            counts = select(flags.c.flag, func.count())
            return counts.where(is_chosen.exists()).group_by(flags.c.flag)

        def read(connection: Connection) -> Tallies:
            tallies = Tallies(
                flags=dict(connection.execute(by_flag(episode_flags)).all()),
                flags_at_any_step=dict(connection.execute(by_flag(_FLAGS_AT_ANY_STEP)).all()),
            )
            for task_id, *counts in connection.execute(by_task):
                tallies.overall.add(*counts)
                tallies.by_task[task_id].add(*counts)
            tallies.reported.add(*connection.execute(reported).one())
            return tallies

        return await self._database.read(read)

    async def passes(self, selection: Selection) -> dict[str, Passes]:
        """By task, for those that have a score."""
        score = episodes.c.final_score
        query = (
            select(episodes.c.task_id, func.count(score), func.count().filter(score >= PASS_SCORE))
            .where(episodes.c.counted, *selection.conditions(episodes))
            .group_by(episodes.c.task_id)
        )
        rows = await self._database.read(lambda connection: connection.execute(query).all())
        return {task_id: Passes(scored, passed) for task_id, scored, passed in rows if scored}

    async def best(self, selection: Selection, limit: int) -> Sequence[Episode]:
        """By score, then fewest steps, then whichever finished first."""
        score = episodes.c.final_score
        query = (
            select(*EPISODE_COLUMNS)
            .where(score.is_not(None), episodes.c.counted, *selection.conditions(episodes))
            .order_by(score.desc(), episodes.c.step_count, episodes.c.updated)
            .limit(limit)
        )
        return await self._database.read(lambda c: [Episode(*row) for row in c.execute(query)])

    async def newest(
        self, selection: Selection, narrowing: Narrowing, before_id: str, limit: int
    ) -> Sequence[Episode]:
        query = select(*EPISODE_COLUMNS).where(
            *selection.conditions(episodes), *narrowing.conditions()
        )
        if before_id:
            query = query.where(episodes.c.id < before_id)
        page = query.order_by(episodes.c.id.desc()).limit(limit)
        return await self._database.read(lambda c: [Episode(*row) for row in c.execute(page)])

    async def runs(self, owner: str | None, limit: int) -> Sequence[Run]:
        score, latest = episodes.c.final_score, func.max(episodes.c.created)
        query = (
            select(episodes.c.run, func.count(), func.count(score), func.avg(score), latest)
            .where(episodes.c.counted, *Selection(owner).conditions(episodes))
            .group_by(episodes.c.run)
            .order_by(latest.desc())
            .limit(limit)
        )
        return await self._database.read(lambda c: [Run(*row) for row in c.execute(query)])

    async def standing(self, owner: str, run: str, kind: str) -> Standing:
        return await self._database.read(lambda c: curricula.read_standing(c, owner, run, kind))

    async def standings(self, owner: str | None, run: str, kind: str) -> dict[str, Standing]:
        return await self._database.read(lambda c: curricula.read_standings(c, owner, run, kind))

    async def report_score(
        self, owner: str, run: str, task_id: str, kind: str, score: float, request: Request | None
    ) -> None:
        insert = reported_scores.insert().values(
            id=new_id().hex(),
            owner=owner,
            run=run,
            task_id=task_id,
            kind=kind,
            score=score,
            created=now(),
        )

        def write(connection: Connection) -> None:
            receipts.claim(connection, request)
            connection.execute(insert)

        await self._database.write(write)
