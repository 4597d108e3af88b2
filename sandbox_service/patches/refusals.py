"""Refusals, worded for the agent that sent the edit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from service_base.workspace_rules import BadPathError

_MESSAGE_BYTES = 3500
_LINE_CHARACTERS = 160
_LINES_BEFORE = 3
_LINES_SHOWN = 8

UNREADABLE = "\ufffd"
NOT_UTF8 = (
    f"The file is not UTF-8, and {UNREADABLE} only stands for bytes that cannot be shown."
    " Leave those out of the edit, or change them from the shell."
)


class PatchError(Exception):
    """Says which edit failed and what the file holds there, in bounded, printable text."""

    def __init__(self, message: str) -> None:
        shown = "".join(
            c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1]
            for c in message[:_MESSAGE_BYTES]
        )
        super().__init__(shown.encode()[:_MESSAGE_BYTES].decode(errors="ignore"))


@contextmanager
def refusing_as(subject: str) -> Iterator[None]:
    """Puts a subject in front of any refusal raised within."""
    try:
        yield
    except (PatchError, BadPathError) as error:
        raise PatchError(f"{subject}: {error}") from None


def clipped(text: str) -> str:
    return text if len(text) <= _LINE_CHARACTERS else text[:_LINE_CHARACTERS] + "..."


def excerpt(lines: Sequence[str], index: int) -> str:
    """The numbered lines around `index`."""
    if not lines:
        return "The file is empty."
    first = max(0, min(index, len(lines) - 1) - _LINES_BEFORE)
    rows = enumerate(lines[first : first + _LINES_SHOWN], first + 1)
    return "The file holds:\n" + "\n".join(f"{n:>6}|{clipped(line)}" for n, line in rows)
