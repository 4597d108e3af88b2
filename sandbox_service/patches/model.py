"""What a diff says, once it is read."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple


class Line(NamedTuple):
    sign: str
    text: str
    """Without the LF, but with any CR before it."""
    terminated: bool = True

    @property
    def visible(self) -> str:
        return self.text.removesuffix("\r") if self.terminated else self.text


@dataclass
class Hunk:
    number: int
    old_start: int | None = None
    stated_counts: tuple[int, int] | None = None
    lines: list[Line] = field(default_factory=list)
    in_order: bool = False
    """Whether it is from a `*** Begin Patch`, where a hunk follows the one before it."""
    anchors: list[str] = field(default_factory=list)
    """The lines that such a hunk says it comes after."""
    at_end: bool = False

    @property
    def old(self) -> list[Line]:
        return [line for line in self.lines if line.sign != "+"]

    @property
    def new(self) -> list[Line]:
        return [line for line in self.lines if line.sign != "-"]


@dataclass
class FileDiff:
    """One file's part of a diff. Names are as written, with any `a/` and `b/`."""

    old_name: str = ""
    new_name: str = ""
    from_git: bool = False
    has_name_lines: bool = False
    creates: bool = False
    deletes: bool = False
    copies: bool = False
    moved_from: str = ""
    moved_to: str = ""
    old_mode: int | None = None
    new_mode: int | None = None
    old_blob_id: str = ""
    hunks: list[Hunk] = field(default_factory=list)
