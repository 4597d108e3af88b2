"""Keeps what a report says short, and safe to print and to send."""

from __future__ import annotations

import re
from collections.abc import Sequence

from whetstone.trees import printable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def bounded(text: str, limit: int = 2000) -> str:
    safe = _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", printable(text[: limit + 1]))
    return safe if len(safe) <= limit else safe[: limit - 1] + "…"


def bounded_lines(lines: Sequence[str], limit: int = 100) -> list[str]:
    rest = [f"… and {len(lines) - limit} more"] if len(lines) > limit else []
    return [bounded(line) for line in lines[:limit]] + rest


def some_of(names: Sequence[str], limit: int = 5) -> str:
    shown = ", ".join(bounded(name, 200) for name in names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
