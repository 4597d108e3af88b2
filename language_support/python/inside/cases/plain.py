"""Turns a returned value into JSON, or says why it is not plain data."""

from __future__ import annotations

import json
import reprlib
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator

MAX_DEPTH = 50
MAX_VALUES = 200_000

# Types are matched exactly and by identity, so no code of the program's has a say in the result.
_SCALARS = frozenset(map(id, (type(None), bool, int, float, str)))
_SEQUENCES = frozenset(map(id, (list, tuple)))
_MAPPINGS = frozenset(map(id, (dict, defaultdict, Counter, OrderedDict)))
_TOO_LARGE = "returned a value that is too large to compare"


class NotPlainError(Exception):
    """The message completes "The call ..."."""


def encode(value: object, max_bytes: int) -> bytes:
    _Walk(max_bytes).check(value)
    try:
        data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
    except UnicodeEncodeError:
        raise NotPlainError("returned a string that is not valid Unicode") from None
    except ValueError:
        raise NotPlainError("returned an integer that is too large to compare") from None
    if len(data) > max_bytes:
        raise NotPlainError(_TOO_LARGE)
    return data


class _Walk:
    def __init__(self, max_chars: int) -> None:
        self._values_left = MAX_VALUES
        self._chars_left = max_chars
        self._open: list[int] = []

    def check(self, value: object) -> None:
        self._values_left -= 1
        self._chars_left -= len(value) if type(value) is str else 0
        if self._values_left < 0 or self._chars_left < 0:
            raise NotPlainError(_TOO_LARGE)
        if id(type(value)) in _SCALARS:
            return
        if id(value) in self._open:
            raise NotPlainError("returned a value that contains itself")
        if len(self._open) == MAX_DEPTH:
            raise NotPlainError(f"returned a value nested more than {MAX_DEPTH} deep")
        self._open.append(id(value))
        if id(type(value)) in _SEQUENCES and isinstance(value, list | tuple):
            for item in value:
                self.check(item)
        elif id(type(value)) in _MAPPINGS and isinstance(value, dict):
            for key, item in value.items():
                self._check_key(key)
                self.check(item)
        else:
            sort = "an iterator" if isinstance(value, Iterator) else "an object"
            raise NotPlainError(
                f"returned {sort} of type {type(value).__name__[:80]}, which is not plain data"
                " (None, bool, int, float, str, list, tuple or dict)"
            )
        self._open.pop()

    def _check_key(self, key: object) -> None:
        if type(key) is not str:
            shown = reprlib.repr(key) if id(type(key)) in _SCALARS else f"a {type(key).__name__}"
            raise NotPlainError(f"returned a dict with a key that is not a str: {shown[:80]}")
        self.check(key)
