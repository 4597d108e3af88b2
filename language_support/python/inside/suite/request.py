"""What the service asks for, as JSON on standard input."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    """Paths are relative to the workspace."""

    args: list[str]
    ignored: list[str]
    """Test functions, classes and files that are not run."""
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
    explains: bool
    """Report each failure's message."""
    conceal: list[str]
    is_refactoring: bool
    seed: int
    defences: list[str]
