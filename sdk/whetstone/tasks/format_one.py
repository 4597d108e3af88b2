"""Finds the values that format 1, which is YAML 1.1, does not read as they were typed."""

from __future__ import annotations

from collections.abc import Iterator

from whetstone.tasks.documents import Document, folded
from whetstone.tasks.scalars import Unquoted


def misread_values(typed: object, read: object, *, is_data: bool = False) -> Iterator[str]:
    """Compares a file's content, as typed, with the model that format 1 made of it."""
    if isinstance(typed, Unquoted):
        if _is_misread(typed, read, is_data=is_data):
            yield _message(typed, read)
    elif isinstance(typed, list) and isinstance(read, list | tuple):
        for item, value in zip(typed, read, strict=False):
            yield from misread_values(item, value, is_data=is_data)
    elif isinstance(typed, dict) and isinstance(read, Document):
        values = dict(read)
        for key, item in typed.items():
            name = str(folded(key))
            yield from misread_values(item, values.get(name), is_data=read.holds_data(name))
    elif isinstance(typed, dict) and isinstance(read, dict):
        for (key, item), (name, value) in zip(typed.items(), read.items(), strict=False):
            yield from misread_values(key, name)
            yield from misread_values(item, value, is_data=is_data)


def _is_misread(typed: Unquoted, read: object, *, is_data: bool) -> bool:
    try:
        if is_data:
            return repr(typed.data) != repr(read)
        if isinstance(read, str):
            return str(typed.guessed) != typed
        return type(read) in (int, float) and float(typed) != read
    except ValueError:
        return True


def _message(typed: Unquoted, read: object) -> str:
    meaning = f"the text {read!r}" if isinstance(read, str) else repr(read)
    return f"line {typed.line}: `{typed[:60]}` is read as {meaning[:80]}"
