"""Replaces text that occurs exactly once."""

from __future__ import annotations

from codecs import BOM_UTF8

from sandbox_service.patches.refusals import NOT_UTF8, PatchError, excerpt
from sandbox_service.patches.text import ending_at, nearest_miss, visible_lines, would_garble


def replace_once(data: bytes, old_text: str, new_text: str) -> bytes:
    if not old_text and data.removeprefix(BOM_UTF8):
        raise PatchError("old_text is empty. Quote the text to replace, or use new_content.")
    if would_garble(data, old_text + new_text):
        raise PatchError(NOT_UTF8)
    old, new = old_text.encode(), new_text.encode()
    if not old:
        return data + new
    if b"\r" in old and old in data:  # Whoever spells out the endings means them.
        start = _only_start(data, old)
        return data[:start] + new + data[start + len(old) :]

    plain, old, new = (text.replace(b"\r\n", b"\n") for text in (data, old, new))
    start = _only_start(plain, old)
    end = start + len(old)
    if len(plain) < len(data):
        # What both texts share is left alone, so it keeps its own endings in a mixed file.
        head = _shared_length(old, new)
        tail = _shared_length(old[head:][::-1], new[head:][::-1])
        start, end = _offset_in(data, start + head), _offset_in(data, end - tail)
        new = new[head : len(new) - tail].replace(b"\n", ending_at(data, start))
    return data[:start] + new + data[end:]


def _only_start(data: bytes, old: bytes) -> int:
    first = data.find(old)
    if first < 0:
        lines = visible_lines(data.removeprefix(BOM_UTF8))
        raise PatchError(
            f"old_text is not in the file. {nearest_miss(lines, visible_lines(old), 0)}"
        )
    second = data.find(old, first + 1)
    if second >= 0:
        one, other = (data.count(b"\n", 0, start) + 1 for start in (first, second))
        raise PatchError(
            f"old_text occurs more than once, first at lines {one} and {other}. Include more"
            f" of the text around it. {excerpt(visible_lines(data), one - 1)}"
        )
    return first


def _shared_length(one: bytes, other: bytes) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _offset_in(data: bytes, plain_offset: int) -> int:
    """Turns an offset that counts each CRLF as one byte into a true one."""
    offset, step = 0, plain_offset
    while step:
        offset, step = offset + step, data.count(b"\r\n", offset, offset + step + 1)
    return offset
