"""Others' text, made fit for a terminal."""

from __future__ import annotations

_LINE_CHARS = 900


def one_line(text: str) -> str:
    shown = " ".join(text.split())[:_LINE_CHARS]
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)
