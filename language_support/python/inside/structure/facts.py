"""What the jail reports about one file's structure. Both sides import this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

MODULE = "<module>"


class Definition(NamedTuple):
    """A function, class or variable of a module or class, or the rest of a module's code."""

    scope: str
    line: int
    digest: str
    """Blind to layout, docstrings, annotations, and the way that a name is imported."""
    logic: int
    """How many calls, operations, constants and branches it has. A class's members count apart."""
    parameters: str = ""
    """Of a plain function, as in `(a, *, b=1)`."""


class Reference(NamedTuple):
    target: str
    """A dotted name, which is absolute where the file's imports and definitions allow."""
    scope: str
    """The innermost function or class around it."""
    line: int
    use: Literal["call", "import", "string", "other"]

    @property
    def name(self) -> str:
        return self.target.rpartition(".")[2]


class Structure(NamedTuple):
    definitions: tuple[Definition, ...] = ()
    references: tuple[Reference, ...] = ()


def module_name(path: str, roots: Sequence[str]) -> str:
    root = max((root for root in roots if path.startswith(f"{root}/")), key=len, default="")
    inner = path[len(root) :].lstrip("/").removesuffix(".py")
    return inner.removesuffix("/__init__").replace("/", ".")
