"""Writes a value as an expression that makes it again, using public names alone."""

from __future__ import annotations

import datetime
import enum
import math
import pkgutil
import re
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..calls.describing import is_in_workspace, is_public

MAX_CHARS = 3000
_MAX_DEPTH = 8
_MAX_MEMBERS = 100
_BY_REPR = frozenset(
    {type(None), bool, str, bytes, range, Decimal, Fraction, datetime.date, datetime.timedelta}
)
_BRACKETS: dict[type, str] = {
    list: "[%s]",
    tuple: "(%s)",
    set: "{*[%s]}",
    frozenset: "frozenset([%s])",
}


class InexpressibleError(Exception):
    pass


class Writer:
    """Writes plain data: numbers, text, dates and built-in containers of them."""

    def expression(self, value: object) -> str | None:
        try:
            text = self.text(value, 0)
        except Exception:
            return None
        return text if len(text) <= MAX_CHARS else None

    def text(self, value: Any, depth: int) -> str:
        kind = type(value)
        if kind in _BY_REPR or (kind is int and value.bit_length() < 1000):
            return repr(value)
        if kind is float:
            return repr(value) if math.isfinite(value) else f"float('{value}')"
        if kind in (datetime.datetime, datetime.time, datetime.timezone):
            if isinstance(getattr(value, "tzinfo", None), datetime.timezone | None):
                return repr(value)
        elif kind is re.Pattern:
            return f"re.compile({value.pattern!r}, {value.flags})"
        if kind is not dict and kind not in _BRACKETS:
            return self.other(value, depth)
        if depth > _MAX_DEPTH or len(value) > _MAX_MEMBERS:
            raise InexpressibleError
        if kind is dict:
            pairs = (
                f"{self.text(k, depth + 1)}:{self.text(v, depth + 1)}" for k, v in value.items()
            )
            return f"{{{','.join(pairs)}}}"
        members = [f"{self.text(member, depth + 1)}," for member in value]
        return _BRACKETS[kind] % "".join(members if kind in (list, tuple) else sorted(members))

    def other(self, value: Any, depth: int) -> str:
        raise InexpressibleError


class ObjectWriter(Writer):
    """Also writes what can be imported, and an object as the call that constructed it."""

    def __init__(self, sources: frozenset[str]) -> None:
        self._sources = sources
        self.recipes: dict[int, tuple[object, str | None]] = {}
        """By id. Each holds its object, so that the id is not used again."""
        self._constants = {
            id(value): f"load('{module_name}:{name}')"
            for module_name, module in sorted(sys.modules.items())
            if getattr(module, "__file__", None) in sources and is_public(module_name)
            for name, value in vars(module).items()
            if name.isupper() or name in getattr(module, "__all__", ())
        }

    def other(self, value: Any, depth: int) -> str:
        if isinstance(value, enum.Enum) and value.name in type(value).__members__:
            return f"{self.imported(type(value))}.{value.name}"
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return self.imported(type(value)) + self.text(tuple(value), depth + 1)
        _, recipe = self.recipes.get(id(value), (None, None))
        return recipe or self._constants.get(id(value)) or self.imported(value)

    def imported(self, value: Any) -> str:
        """A class or function, under a name that a refactoring has to keep."""
        name = self.public_name(value.__module__, value.__qualname__)
        if not name or pkgutil.resolve_name(name) is not value:
            raise InexpressibleError
        return f"load('{name}')"

    def public_name(self, module: str, qualified: str) -> str | None:
        if "<" in qualified or not is_public(qualified):
            return None
        if not is_in_workspace(module):
            return f"{module}:{qualified}"
        if sys.modules[module].__file__ not in self._sources:
            return None
        if is_public(module) and not module.endswith("__main__"):
            return f"{module}:{qualified}"
        package, top = module.partition("._")[0], qualified.partition(".")[0]
        exported = vars(sys.modules[package]) if is_public(package) else {}
        is_there = top in exported and exported[top] is getattr(sys.modules[module], top, None)
        return (
            f"{package}:{qualified}" if is_there and top in exported.get("__all__", [top]) else None
        )
