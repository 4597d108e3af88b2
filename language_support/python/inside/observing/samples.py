"""Writes the type of a value as a sample, which the type checker can hold against an annotation."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from ..workspace import ROOT

GENERATOR = "of('collections.abc:Generator')"
_UNKNOWN = "of('typing:Any')"
_DEPTH = 3
_MEMBERS = 30
_KINDS = 4
_LONGEST_TUPLE = 8


def sample_of(value: Any, sources: Collection[str], depth: int = 0) -> str:
    def kinds(members: Iterable[object]) -> list[str]:
        found = {sample_of(member, sources, depth + 1) for member in islice(members, _MEMBERS)}
        return sorted(found)[:_KINDS]

    kind = type(value)
    if value is None:
        return "None"
    if depth < _DEPTH and kind in (list, set, dict, tuple) and (value or kind is not set):
        if kind is dict:
            pairs = (f"{key}: {item}" for key in kinds(value) for item in kinds(value.values()))
            return f"{{{', '.join(pairs)}}}"
        if kind is tuple:
            parts = (sample_of(part, sources, depth + 1) for part in value[:_LONGEST_TUPLE])
            return f"({''.join(f'{part}, ' for part in parts)})"
        return ("[{}]" if kind is list else "{{{}}}").format(", ".join(kinds(value)))
    if isinstance(value, type):
        return f"of('builtins:type[{name}]')" if (name := _name(value, sources)) else _UNKNOWN
    if inspect.isroutine(value):
        return "of('collections.abc:Callable')"
    if inspect.isgenerator(value):
        return GENERATOR
    if kind.__module__ in ("builtins", "itertools") and isinstance(value, Iterator):
        return "of('collections.abc:Iterator')"
    return f"of('{name}')" if (name := _name(kind, sources)) else _UNKNOWN


def _name(kind: type, sources: Collection[str]) -> str:
    """That of its nearest base that can be imported, and that is not a test's own."""
    for base in kind.__mro__[:-1]:
        module = sys.modules.get(base.__module__)
        file = getattr(module, "__file__", None) or ""
        is_there = getattr(module, base.__qualname__, None) is base
        if is_there and (file in sources or not file.startswith(ROOT)):
            return f"{base.__module__.replace('_io', 'io')}:{base.__qualname__}"
    return ""
