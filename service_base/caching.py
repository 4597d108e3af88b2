"""Puts values of any size in a cachetools cache."""

from __future__ import annotations

from typing import TypeVar

from cachetools import Cache

Key = TypeVar("Key")
Value = TypeVar("Value")


def put(cache: Cache[Key, Value], key: Key, value: Value) -> None:
    """A value larger than the cache pushes everything out, itself too, where cachetools raises."""
    if cache.getsizeof(value) > cache.maxsize:
        cache.clear()
    else:
        cache[key] = value
