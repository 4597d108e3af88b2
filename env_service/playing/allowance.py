"""Holds an episode to the bytes that it may store, so that no agent can fill the database."""

from __future__ import annotations

from collections.abc import Sequence

from env_service.store.episodes import EpisodeStore
from env_service.store.packing import Row
from whetstone import limits
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Action, InvalidAction

# An episode that has used up its storage can still look around and submit.
_SHORT_ACTION_BYTES = 8192


class Allowance:
    """For one step. `files` and `tmp` are as the step finds them, and `used` is already stored."""

    def __init__(self, store: EpisodeStore, cap: int, used: int, files: Tree, tmp: Tree) -> None:
        self._store = store
        self._cap = cap
        self._used = used
        self._before = self._packed = files, tmp
        self._rows: Sequence[Row] = ()

    def vetted(self, action: Action) -> Action:
        """The action itself, or an `invalid` one if there is no room to record it."""
        if (size := action.ByteSize()) > max(_SHORT_ACTION_BYTES, self._cap - self._used):
            reason = f"{self._shortage(size)} Send a shorter action, or submit."
            action = Action(
                invalid=InvalidAction(excerpt=action.WhichOneof("action") or "", reason=reason)
            )
        self._used += action.ByteSize()
        return action

    async def refusal(self, files: Tree, tmp: Tree | None = None) -> str:
        """Why these files cannot be kept, or nothing if they can."""
        size = sum(row.size for row in await self.rows(files, tmp or self._before[1]))
        if not size or self._used + size <= self._cap:
            return ""
        return f"{self._shortage(size)} Its changes were undone. Write less, or submit."

    async def rows(self, files: Tree, tmp: Tree) -> Sequence[Row]:
        """What must be stored to keep these files."""
        if (files, tmp) == self._before:
            return ()
        if (files, tmp) != self._packed:
            self._rows = await self._store.pack_change(self._before, (files, tmp))
            self._packed = files, tmp
        return self._rows

    def used_after(self, rows: Sequence[Row], recorded_bytes: int) -> int:
        """The episode's stored bytes with this step's rows, and its result and state."""
        return self._used + sum(row.size for row in rows) + recorded_bytes

    def _shortage(self, needed: int) -> str:
        return (
            f"An episode may store {self._cap // limits.MIB:,} MiB over all its steps, and deleting"
            f" files gives none back. This step needs {needed:,} bytes, and"
            f" {max(self._cap - self._used, 0):,} are left."
        )
