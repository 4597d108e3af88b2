"""Selects tasks by how often a run passed them."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import NamedTuple

from env_service.rpc import options
from env_service.store.analytics import AnalyticsStore, Passes, Selection
from service_base.calls import CALLER
from service_base.shared_results import SharedResults
from whetstone.errors import InvalidRequestError, TaskNotFoundError
from whetstone.v1.env_pb2 import ListTasksRequest, ResetRequest

# Counting a long run costs far more than a reset.
_SECONDS_KEPT_FOR_RESETS = 5
_TASKS_KEPT = 1_000_000


class Band(NamedTuple):
    """The pass rates that a caller wants, both ends included."""

    run: str
    lowest: float
    highest: float

    def __str__(self) -> str:
        return f"a pass rate from {self.lowest:g} to {self.highest:g} in the run {self.run!r}"


def band_of(call: ResetRequest | ListTasksRequest) -> Band | None:
    if not call.HasField("measured_in"):
        if call.HasField("min_pass_rate") or call.HasField("max_pass_rate"):
            raise InvalidRequestError("a bound on the pass rate needs a run: give measured_in")
        return None
    lowest = options.score("min_pass_rate", call.min_pass_rate)
    highest = call.max_pass_rate if call.HasField("max_pass_rate") else 1
    if options.score("max_pass_rate", highest) < lowest:
        raise InvalidRequestError(f"min_pass_rate {lowest:g} is above max_pass_rate {highest:g}")
    return Band(options.name("measured_in", call.measured_in), lowest, highest)


class PassRates:
    def __init__(self, store: AnalyticsStore) -> None:
        self._store = store
        self._recent: SharedResults[Mapping[str, Passes]] = SharedResults(
            _TASKS_KEPT, weigh=len, worth_keeping=bool
        )

    async def within(self, band: Band) -> Mapping[str, Passes]:
        """By task id. Raises TaskNotFoundError if the run has no score at all."""
        passes = await self._store.passes(Selection(owner=CALLER.get().scope, run=band.run))
        if not passes:
            raise TaskNotFoundError(f"the run {band.run!r} has no finished episode")
        return {
            task: its for task, its in passes.items() if band.lowest <= its.rate <= band.highest
        }

    async def recently_within(self, band: Band) -> Mapping[str, Passes]:
        era = int(time.monotonic() // _SECONDS_KEPT_FOR_RESETS)
        return await self._recent.get((CALLER.get().scope, band), lambda: self.within(band), era)
