"""Lends each job a workspace, and keeps idle ones within a budget of memory."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import NamedTuple

from sandbox_service.jail.stage import Stage
from sandbox_service.jail.workspace import Wanted, Workspace
from service_base.workspace_rules import bytes_in_a_jail
from whetstone import limits

MUCH_WRITTEN = 32 * limits.MIB
"""More than this of a job's memory may not linger in files after its slot is free."""


class _Idle(NamedTuple):
    workspace: Workspace
    held: Wanted
    ready: futures.Future[bool]

    def is_usable(self) -> bool:
        """Waits for the janitor."""
        return not self.ready.exception() and self.ready.result()


class Workspaces:
    def __init__(self, stage: Stage, idle_limit: int, spare_bytes: Callable[[], int]) -> None:
        self._stage = stage
        self._idle_limit = idle_limit
        self._spare_bytes = spare_bytes
        self._idle: list[_Idle] = []
        self._lock = threading.Lock()
        # Checking and unmounting wait on the kernel, so they happen after the reply.
        self._janitors = futures.ThreadPoolExecutor(idle_limit, "janitor")

    @contextmanager
    def holding(self, wanted: Wanted) -> Iterator[Workspace]:
        reused = self._take_idle(wanted)
        self._make_room()
        workspace = reused or Workspace(self._stage, wanted)
        try:
            workspace.load(wanted)
            yield workspace
            lingering = workspace.written_bytes()
        except BaseException:
            workspace.destroy()
            raise
        cleared = self._put_back(workspace)
        if lingering > MUCH_WRITTEN:
            futures.wait([cleared])
        self._make_room()

    def _put_back(self, workspace: Workspace) -> futures.Future[bool]:
        if workspace.is_spent:
            return self._janitors.submit(_discard, workspace)
        held = workspace.next_held
        ready = self._janitors.submit(_prepare, workspace)
        with self._lock:
            self._idle.append(_Idle(workspace, held, ready))
        return ready

    def _take_idle(self, wanted: Wanted) -> Workspace | None:
        if wanted.is_large:
            # Waiting for one that is being mended costs less than writing another.
            with self._lock:
                related = [idle for idle in self._idle if idle.held.origin is wanted.origin]
            if not any(idle.held == wanted and idle.ready.done() for idle in related):
                futures.wait([idle.ready for idle in related])
        with self._lock:
            self._idle = [i for i in self._idle if not i.ready.done() or i.is_usable()]
            ready = [idle for idle in reversed(self._idle) if idle.ready.done()]
            best = next((idle for idle in ready if idle.held == wanted), None)
            if not best:
                costs = {i: cost for i in ready if (cost := i.workspace.cost_of(wanted))}
                best = min(costs, key=costs.__getitem__, default=None)
            if best:
                self._idle.remove(best)
        return best.workspace if best and best.is_usable() else None

    def _make_room(self) -> None:
        with self._lock:
            excess = sum(bytes_in_a_jail(i.held.tree) for i in self._idle) - self._spare_bytes()
            unwanted = []
            while self._idle and (excess > 0 or len(self._idle) > self._idle_limit):
                unwanted.append(self._idle.pop(0))
                excess -= bytes_in_a_jail(unwanted[-1].held.tree)
        for idle in filter(_Idle.is_usable, unwanted):
            gone = self._janitors.submit(_discard, idle.workspace)
            if bytes_in_a_jail(idle.held.tree) > MUCH_WRITTEN:
                futures.wait([gone])


def _prepare(workspace: Workspace) -> bool:
    return workspace.make_ready() or _discard(workspace)


def _discard(workspace: Workspace) -> bool:
    workspace.destroy()
    return False
