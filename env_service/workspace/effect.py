"""What one action did, before anything is graded."""

from __future__ import annotations

from dataclasses import dataclass, field

from env_service.workspace.text import cut_middle
from whetstone.trees import Tree
from whetstone.v1.workspace_pb2 import Codebase, Execution

STREAM_CHARS = 8192


class RefusedError(Exception):
    """The action changed nothing. The message tells the agent what to do differently."""


@dataclass(frozen=True)
class Effect:
    text: str
    execution: Execution = field(default_factory=Execution)
    codebase: Codebase = field(default_factory=Codebase)
    files: Tree | None = None
    """The workspace after an action that can change it."""
    tmp: Tree | None = None
    """/tmp after a command."""
    is_listing: bool = False
    """Whether `codebase` brings its own `file_tree`."""

    @staticmethod
    def answer(text: str, files: Tree | None = None) -> Effect:
        return Effect(text, Execution(stdout=cut_middle(text, STREAM_CHARS)), files=files)

    @staticmethod
    def refusal(reason: str) -> Effect:
        reason = cut_middle(reason, STREAM_CHARS)
        return Effect(f"Error: {reason}", Execution(return_code=1, run_error=reason))


def within(name: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise RefusedError(f"{name} must be from {low} to {high}, not {value}.")
    return value
