"""Remembers where recently played episodes stand, which saves a step from reading the store."""

from __future__ import annotations

from typing import NamedTuple

from cachetools import FIFOCache

from env_service.store.records import OPEN, Episode, Step
from service_base.caching import put
from whetstone import limits

_CACHE_BYTES = 32 * limits.MIB
_HEAD_OVERHEAD = 1200


class Head(NamedTuple):
    episode: Episode
    files: bytes
    tmp: bytes | None
    state: str
    stored_bytes: int

    @staticmethod
    def of(episode: Episode, step: Step) -> Head:
        return Head(episode, step.files, step.tmp, step.state, step.stored_bytes)


def _weigh(head: Head) -> int:
    return _HEAD_OVERHEAD + len(head.state)


class Heads:
    """Only a guess, since another replica may have moved on. The store has the last word."""

    def __init__(self) -> None:
        self._recent = FIFOCache[str, Head](_CACHE_BYTES, _weigh)

    def guess(self, episode_id: str) -> Head | None:
        return self._recent.get(episode_id)

    def remember(self, episode: Episode, step: Step) -> None:
        if episode.status == OPEN:
            put(self._recent, episode.id, Head.of(episode, step))
        else:
            self.forget(episode.id)

    def forget(self, episode_id: str) -> None:
        self._recent.pop(episode_id, None)
