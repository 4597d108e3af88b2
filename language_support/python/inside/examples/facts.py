"""What the jail is asked about docstrings, and what it answers. Both sides import this."""

from __future__ import annotations

from typing import NamedTuple

MOST_EXAMPLES = 20
"""In one docstring, counting each `>>>`."""


class Subject(NamedTuple):
    path: str
    """Where the function is in the workspace, which holds the task's own code."""
    module: str
    scope: str
    raises: tuple[str, ...]
    """The exceptions that were seen to leave it."""
    mutants: tuple[str, ...]
    """Each is the function's own lines, with a fault."""
    written: tuple[str, str] = ("", "")
    """The path and scope of the function whose docstring is judged."""


class Reading(NamedTuple):
    fault: str = ""
    """Why the docstring earns nothing."""
    caught: tuple[bool, ...] = ()
    """For each mutant."""
