"""Remembers where recently played episodes stand, which saves a step from reading the store."""

from __future__ import annotations

from collections import OrderedDict
from typing import NamedTuple

from env_service.store.records import OPEN, Episode, Step
from whetstone import limits

_CACHE_BYTES = 32 * limits.MIB
_HEAD_OVERHEAD = 1200


class Head(NamedTuple):
    episode: Episode
    files: bytes
    state: str

    @staticmethod
    def of(episode: Episode, step: Step) -> Head:
        return Head(episode, step.files, step.state)


class Heads:
    """Only a guess, since another replica may have moved on. The store has the last word."""

    def __init__(self) -> None:
        self._recent: OrderedDict[str, Head] = OrderedDict()
        self._bytes = 0

    def guess(self, episode_id: str) -> Head | None:
        return self._recent.get(episode_id)

    def remember(self, episode: Episode, step: Step) -> None:
        self.forget(episode.id)
        if episode.status == OPEN:
            self._recent[episode.id] = Head.of(episode, step)
            self._bytes += _HEAD_OVERHEAD + len(step.state)
        while self._bytes > _CACHE_BYTES:
            self.forget(next(iter(self._recent)))

    def forget(self, episode_id: str) -> None:
        if head := self._recent.pop(episode_id, None):
            self._bytes -= _HEAD_OVERHEAD + len(head.state)
