"""The rows of the store, as values."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

OPEN, FINISHED, CLOSED, EXPIRED = "open", "finished", "closed", "expired"


def now() -> int:
    return time.time_ns() // 1000


def new_id() -> bytes:
    """Ids sort by age, so that lists need no other order and inserts touch few pages."""
    return now().to_bytes(7) + os.urandom(9)


class Step(NamedTuple):
    """An entry in a log. A reset has no parent, and a finish has its parent's number."""

    id: bytes
    parent: bytes | None
    number: int
    files: bytes
    total_reward: float
    state: str
    action: bytes | None
    result: bytes
    tmp: bytes | None = None
    """The tree in /tmp, unless it is empty."""
    stored_bytes: int = 0
    """What this step and those before it, after the reset, have added to the store."""


class Episode(NamedTuple):
    id: str
    run: str
    task_id: str
    task_digest: bytes
    kind: str
    difficulty: str
    split: str
    prompt_version: str
    seed: int
    mode: str
    max_steps: int
    max_text_chars: int
    head: bytes
    created: int
    updated: int
    step_count: int = 0
    status: str = OPEN
    total_reward: float = 0.0
    final_score: float | None = None
    flags: Sequence[str] = ()
    parent_id: str = ""
    parent_step: int = 0
    counted: bool = True
    """False for a fork that was born finished: its score is its parent's."""
    owner: str = ""
    tool_set: str = "standard"
    step_flags: Sequence[tuple[str, int]] = ()
    """Each flag that was raised before the final grade, and the first step that had it."""


class AddedTask(NamedTuple):
    id: str
    tree: bytes
    info: bytes
    """A serialized TaskInfo."""


class Request(NamedTuple):
    """A caller's id for a call, and a digest of all that the call said."""

    owner: str
    id: str
    fingerprint: bytes


class Receipt(NamedTuple):
    """What a request did, which is enough to give its reply again."""

    fingerprint: bytes
    episode_ids: Sequence[str]
    step: bytes | None
