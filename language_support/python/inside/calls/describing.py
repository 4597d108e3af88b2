"""Turns a value into text that holds what a caller can see of it, and nothing private.

An object is described by the public attributes that its class had when the calls were recorded.
So a refactoring may rename a private attribute, add a public one or move a class.
"""

from __future__ import annotations

import enum
import functools
import io
import re
import sys
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import Any

from ..workspace import ROOT

OPAQUE = "<object>"
_MAX_DEPTH = 12
_MAX_OBJECT_DEPTH = 3
_MAX_VALUES = 1000
_MAX_VALUES_IN_A_PART = 60
_MAX_MEMBERS = 200
# `repr` escapes control characters, so these marks cannot come from a value.
_WORDING = re.compile("\x01[^\x02]*\x02")
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")
_SPACE = re.compile(r"\s")


def is_public(name: str) -> bool:
    return not any(p.startswith("_") and not p.startswith("__") for p in name.split("."))


def without_wording(description: str) -> str:
    return _WORDING.sub("…", description)


def is_in_workspace(module_name: object) -> bool:
    module = sys.modules.get(module_name) if isinstance(module_name, str) else None
    return str(getattr(module, "__file__", "")).startswith(ROOT)


class Describer:
    def __init__(self, shapes: dict[str, list[str]]) -> None:
        self.shapes = shapes
        """The attributes to read, by class name."""
        self._values_left = 0

    def describe(self, value: object) -> str:
        self._values_left = _MAX_VALUES
        return self._text(value, 0, ())

    def attributes_of(self, value: object, name: str) -> Iterable[str]:
        return self.shapes.get(name, ())

    def attribute_text(self, name: str, attribute: str, text: str) -> str:
        return f"{attribute}={text}"

    def _text(self, value: Any, depth: int, owners: tuple[int, ...]) -> str:
        kind = type(value)
        self._values_left -= 1
        if kind is str:
            return _string(value)
        if value is None or kind is bool or kind is bytes:
            return repr(value)
        if kind is int:
            return hex(value)
        if kind is float:
            return _number(value)
        if depth > _MAX_DEPTH or self._values_left < 0 or id(value) in owners:
            return "…"
        try:
            return self._composite(value, depth + 1, owners)
        except Exception:
            return "<unreadable>"

    def _composite(self, value: Any, depth: int, owners: tuple[int, ...]) -> str:
        kind: type = type(value)
        name, is_own = _public_class(kind)
        if isinstance(value, type):
            return f"class {_public_class(value)[0]}"
        if isinstance(value, enum.Enum):
            return f"{name}.{value.name}"
        if not is_own:
            return self._contents(value, depth, owners) or _foreign(value)
        if len(owners) == _MAX_OBJECT_DEPTH:
            return name
        # An object that many refer to, such as their settings, must not crowd out the rest.
        held_back = max(self._values_left - _MAX_VALUES_IN_A_PART, 0) if owners else 0
        self._values_left -= held_back
        owners = (*owners, id(value))
        parts = [self._contents(value, depth, owners)]
        for attribute in self.attributes_of(value, name):
            if self._values_left < 0:
                break
            try:
                member = getattr(value, attribute)
            except Exception:
                continue
            parts.append(self.attribute_text(name, attribute, self._text(member, depth, owners)))
        self._values_left += held_back
        return f"{name}({','.join(parts)})"

    def _contents(self, value: Any, depth: int, owners: tuple[int, ...]) -> str:
        """What it holds as a built-in sort of value, or nothing if it is none."""

        most = max(min(_MAX_MEMBERS, self._values_left), 0)

        def texts(members: Iterable[object]) -> Iterator[str]:
            return (self._text(member, depth, owners) for member in islice(members, most))

        if isinstance(value, BaseException):
            kind: type = type(value)
            return f"{_public_class(kind)[0]}\x01{_ADDRESS.sub('', str(value))!r}\x02"
        for scalar in (str, bytes, int, float):
            if isinstance(value, scalar):
                return self._text(scalar.__getnewargs__(value)[0], depth, owners)  # type: ignore[arg-type]
        if isinstance(value, Mapping | Set) and len(value) > most:
            return f"{{{len(value)}}}"  # Which members come first is an accident.
        if isinstance(value, Mapping):
            pairs = list(zip(texts(value.keys()), list(value.values()), strict=False))
            if not isinstance(value, OrderedDict):
                pairs.sort(key=lambda pair: pair[0])
            members = (f"{key}:{self._text(member, depth, owners)}" for key, member in pairs)
            return f"{{{','.join(members)}}}"
        if isinstance(value, Set):
            return f"set({','.join(sorted(texts(value)))})"
        if isinstance(value, Sequence):
            return (
                f"{'(' if isinstance(value, tuple) else '['}{len(value)}|{','.join(texts(value))}]"
            )
        return ""


def describe_plainly(value: Any, depth: int = 0) -> str:
    """The same for all values that equal one literal. Any other object is opaque."""
    if depth > _MAX_DEPTH:
        return OPAQUE
    if isinstance(value, int | float):
        return hex(int(value)) if value % 1 == 0 else repr(float(value))
    if value is None or isinstance(value, bytes):
        return repr(value)
    if isinstance(value, str):
        return str.__repr__(value)
    members: Iterable[str] = ()
    if isinstance(value, Mapping | Set):
        unordered = value.items() if isinstance(value, Mapping) else value
        members = sorted(describe_plainly(member, depth + 1) for member in unordered)
    elif isinstance(value, list | tuple):
        members = (describe_plainly(member, depth + 1) for member in value)
    else:
        return OPAQUE
    sort = next(k for k in (Mapping, Set, list, tuple) if isinstance(value, k))
    return f"{sort.__name__}({','.join(members)})"


def _string(text: str) -> str:
    shown = repr(_ADDRESS.sub("0x", text) if " at 0x" in text else text)
    return f"\x01{shown}\x02" if _SPACE.search(text) else shown


def _number(value: float) -> str:
    """Arithmetic in another order may differ in its last digits."""
    return f"{round(value, 12) + 0.0:.10g}f"


@functools.lru_cache(maxsize=4096)
def _public_class(kind: type) -> tuple[str, bool]:
    """The name of the nearest class that callers may know, and whether it is the project's."""
    public = next(base for base in kind.__mro__ if not base.__name__.startswith("_"))
    return public.__name__, any(is_in_workspace(base.__module__) for base in kind.__mro__)


def _foreign(value: Any) -> str:
    """Which sort of iterator or callable it is, is the implementation's affair."""
    if isinstance(value, io.StringIO | io.BytesIO):
        return f"buffer {value.getvalue()!r}"
    if isinstance(value, Iterable) and iter(value) is value:
        return "<iterator>"
    if callable(value):
        return "<callable>"
    if type(value).__module__ == "builtins" and not isinstance(value, complex | slice):
        return f"<{type(value).__name__}>"
    return _string(_ADDRESS.sub("", repr(value)))
