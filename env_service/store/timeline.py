"""A run over time: its scores, calls and outages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select

from env_service.store.analytics import PASS_SCORE, Selection
from env_service.store.database import Database
from env_service.store.engines import upsert
from env_service.store.schema import activity, episodes

_SECOND, _DAY = 10**6, 86_400
_PERIOD_SECONDS = (10, 30, 60, 300, 900, 3600, 6 * 3600, _DAY, 7 * _DAY, 30 * _DAY, 365 * _DAY)
_PERIODS = 120

SHORTEST_PERIOD = _PERIOD_SECONDS[0] * _SECOND

Counts = Mapping[tuple[str, int, str], Sequence[int]]
"""Calls and outages by run, the start of a shortest period, and owner."""


@dataclass
class Period:
    scored: int = 0
    mean_score: float = 0.0
    passed: int = 0
    calls: int = 0
    outages: int = 0


class TimelineStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count(self, counts: Counts) -> None:
        names = activity.c.keys()
        rows = [dict(zip(names, (*key, *counts[key]), strict=True)) for key in sorted(counts)]

        def write(connection: Connection) -> None:
            insert = upsert(connection.dialect.name, activity)
            sums = {name: activity.c[name] + insert.excluded[name] for name in ("calls", "outages")}
            connection.execute(
                insert.on_conflict_do_update(index_elements=activity.primary_key, set_=sums), rows
            )

        await self._database.write(write)

    async def periods(self, selection: Selection) -> tuple[int, dict[int, Period]]:
        """How many seconds a period has, and those that are not empty, by their start."""
        score, ended, start = episodes.c.final_score, episodes.c.updated, activity.c.start
        scored = [score.is_not(None), episodes.c.counted, *selection.conditions(episodes)]
        active = replace(selection, kind=None).conditions(activity)

        def read(connection: Connection) -> tuple[int, dict[int, Period]]:
            ends = [
                *connection.execute(select(func.min(ended), func.max(ended)).where(*scored)).one(),
                *connection.execute(select(func.min(start), func.max(start)).where(*active)).one(),
            ]
            times = [time for time in ends if time is not None] or [0]
            needed = (max(times) - min(times)) / _SECOND / _PERIODS
            seconds = next((s for s in _PERIOD_SECONDS if s >= needed), _PERIOD_SECONDS[-1])
            found: dict[int, Period] = defaultdict(Period)

            key = (ended - ended % (seconds * _SECOND)).label("period")
            scores = select(
                key, func.count(), func.avg(score), func.count().filter(score >= PASS_SCORE)
            )
            for time, *figures in connection.execute(scores.where(*scored).group_by("period")):
                found[time] = Period(*figures)
            key = (start - start % (seconds * _SECOND)).label("period")
            sums = select(key, func.sum(activity.c.calls), func.sum(activity.c.outages))
            for time, calls, outages in connection.execute(sums.where(*active).group_by("period")):
                found[time].calls, found[time].outages = int(calls), int(outages)
            return seconds, found

        return await self._database.read(read)
