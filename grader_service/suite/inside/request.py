"""What the service asks for, as JSON on standard input."""

from __future__ import annotations

from dataclasses import dataclass

ROOT = "/workspace/"


@dataclass(frozen=True)
class Request:
    """Paths are relative to the workspace."""

    args: list[str]
    python_path: list[str]
    sources: list[str]
    changed: list[str]
    """The sources that differ from the task's start."""
    notes: str
    """The file that holds the start's notes. Without one, this run is the start and takes them."""
    trace: bool
    select: bool
    """Run only the tests that reach the changes, if that is safe."""
    final: bool
    conceal: list[str]
    seed: int
    defences: list[str]
