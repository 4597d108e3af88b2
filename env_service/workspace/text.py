"""Turns files, names and output into text of bounded size."""

from __future__ import annotations

import re
from collections.abc import Iterable

from whetstone.trees import encode_path

_SNIFFED_BYTES = 8000
_PATH_CHARS = 300
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def is_binary(data: bytes) -> bool:
    """As git decides it."""
    return b"\0" in data[:_SNIFFED_BYTES]


def decoded(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")


def shown_path(path: str) -> str:
    """A path on one line. Odd bytes appear as `\\xNN`, which bash reads inside `$'...'`."""
    text = encode_path(path).decode(errors="backslashreplace")
    return clipped(_CONTROL.sub(lambda odd: f"\\x{ord(odd[0]):02x}", text), _PATH_CHARS)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def clipped(text: str, room: int) -> str:
    return text if len(text) <= room else text[: max(room - 3, 0)] + "..."


def cut_middle(text: str, room: int, advice: str = "") -> str:
    """The head and tail of a text that does not fit, around a mark."""
    if len(text) <= room:
        return text
    mark = f"\n[... cut{advice and '. '}{advice} ...]\n"
    half = (room - len(mark)) // 2
    return text[:half] + mark + text[-half:] if half > 0 else clipped(text, room)


def fitting(lines: Iterable[str], room: int) -> list[str]:
    """The leading lines that fit, once joined by line ends."""
    kept = []
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    return kept
