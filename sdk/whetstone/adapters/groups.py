"""The rollouts of one prompt, for a trainer that drops a failed one and keeps its siblings."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from whetstone.errors import InfrastructureError


class _Group:
    def __init__(self) -> None:
        self.playing = self.scored = self.lost = 0
        self.decided = asyncio.Event()


_groups: WeakValueDictionary[tuple[int, str], _Group] = WeakValueDictionary()


@asynccontextmanager
async def with_siblings(name: str) -> AsyncIterator[None]:
    """Fails a rollout whose siblings all failed, since it has none to be compared with.

    Siblings give the same name on one event loop, and all enter before any leaves.
    """
    key = id(asyncio.get_running_loop()), name
    group = _groups.setdefault(key, _Group())
    group.playing += 1
    try:
        yield
    except BaseException:
        group.lost += 1
        raise
    else:
        group.scored += 1
    finally:
        group.playing -= 1
        if not group.playing:
            del _groups[key]
        if not group.playing or group.scored > 1:
            group.decided.set()
    await group.decided.wait()
    if group.lost and group.scored == 1:
        raise InfrastructureError("every other rollout of this group failed, so it is left out too")
