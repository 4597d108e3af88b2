"""Plays the rollouts that a journal lacks, several at a time."""

from __future__ import annotations

import asyncio
import difflib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from whetstone.async_client import AsyncClient, ResetOptions
from whetstone.async_episode import AsyncEpisode
from whetstone.errors import (
    BrokenTaskError,
    EpisodeOverError,
    InfrastructureError,
    TaskNotFoundError,
    WhetstoneError,
)
from whetstone.evaluation.endpoint import ContextFullError, EndpointError, FilteredError
from whetstone.evaluation.policies import Policy
from whetstone.evaluation.records import Journal, Record
from whetstone.evaluation.statistics import summarise

_CLOSE_SECONDS = 5
_FAILURES_IN_A_ROW = 20
_UNSCORED_ENDINGS: dict[type[WhetstoneError], str] = {
    ContextFullError: "prompt_too_long",
    FilteredError: "filtered",
    EndpointError: "endpoint_failed",
    InfrastructureError: "outage",
    BrokenTaskError: "broken_task",
    EpisodeOverError: "expired",
}


def select(available: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """The task ids that match any of the ids or globs, or all of them if there are none."""
    if not available:
        raise TaskNotFoundError("no task matches --kind, --difficulty and --split")
    chosen: set[str] = set()
    for pattern in patterns or ["*"]:
        if not (matches := [task for task in available if fnmatchcase(task, pattern)]):
            similar = ", ".join(difflib.get_close_matches(pattern, available))
            advice = f" Did you mean {similar}?" if similar else ""
            raise TaskNotFoundError(f"no selected task matches {pattern!r}.{advice}")
        chosen.update(matches)
    return sorted(chosen)


async def evaluate_tasks(
    client: AsyncClient,
    policy: Policy,
    journal: Journal,
    task_ids: Sequence[str],
    samples: int,
    concurrency: int,
    options: ResetOptions,
) -> dict[str, Any]:
    """Plays what is missing, with a progress bar on stderr, and summarises the selection."""
    total, records = len(task_ids) * samples, _missing(journal, task_ids, samples)
    plan = f"Playing {len(records)} of {total} rollouts at {client.address}, into {journal.path}"
    print(plan, file=sys.stderr)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        bar = progress.add_task("Rollouts", total=total, completed=total - len(records))

        def keep(record: Record) -> None:
            journal.add(record)
            progress.advance(bar)

        await _Runner(client, policy, options, keep).run(records, concurrency)
    return summarise(journal.records, task_ids, samples)


def _missing(journal: Journal, task_ids: Sequence[str], samples: int) -> list[Record]:
    """Blank records for the rollouts that have no score yet, every task's first sample first."""
    scored = {(r.task_id, r.sample) for r in journal.records if r.score is not None}
    wanted = ((task_id, sample) for sample in range(samples) for task_id in task_ids)
    return [Record(*key) for key in wanted if key not in scored]


@dataclass
class _Runner:
    client: AsyncClient
    policy: Policy
    options: ResetOptions
    on_record: Callable[[Record], None]
    _failures: int = 0

    async def run(self, records: Sequence[Record], concurrency: int) -> None:
        queue = iter(records)
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(concurrency):
                    workers.create_task(self._work(queue))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _work(self, queue: Iterator[Record]) -> None:
        for record in queue:
            try:
                await self._play(record)
            except tuple(_UNSCORED_ENDINGS) as error:
                ending = next(e for cls, e in _UNSCORED_ENDINGS.items() if isinstance(error, cls))
                record.ending, record.error = ending, str(error)
            self.on_record(record)
            down = record.ending in ("endpoint_failed", "outage")
            self._failures = self._failures + 1 if down else 0
            if self._failures >= _FAILURES_IN_A_ROW:
                raise InfrastructureError(
                    f"stopped after {self._failures} failed rollouts in a row: {record.error}"
                )

    async def _play(self, record: Record) -> None:
        options = self.options | ResetOptions(seed=record.sample)
        episode = await self.client.reset(record.task_id, **options)
        record.episode_id = episode.id
        try:
            await self.policy(episode, record)
            if episode.done:
                record.ending = "out_of_steps" if episode.last.truncated else "done"
            result = episode.last if episode.done else await episode.finish()
            record.score, record.ending = result.score, record.ending or "stopped"
        finally:
            record.steps = episode.last.step
            await _abandon(episode)


async def _abandon(episode: AsyncEpisode) -> None:
    """If this fails too, the episode expires. Either way it has no score."""
    if not episode.done:
        with suppress(WhetstoneError, TimeoutError):
            await asyncio.wait_for(episode.close(), _CLOSE_SECONDS)
