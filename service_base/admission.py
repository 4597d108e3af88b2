"""A bound on the work that a service has taken on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from service_base.telemetry import metrics
from whetstone.errors import OverloadedError


class Admission:
    """Counts work on the event loop. `slots` of it can run, and `queue_length` more may wait."""

    def __init__(self, name: str, slots: int, queue_length: int) -> None:
        self._name = name
        self._limit = slots + queue_length
        self._admitted = 0
        metrics.SLOTS.labels(name).set(slots)
        metrics.SLOTS_BUSY.labels(name).set_function(lambda: min(self._admitted, slots))
        metrics.QUEUE_DEPTH.labels(name).set_function(lambda: max(self._admitted - slots, 0))

    @contextmanager
    def admit(self) -> Iterator[None]:
        if self._admitted >= self._limit:
            raise OverloadedError(f"the {self._name}'s queue is full")
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1
