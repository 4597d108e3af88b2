"""Notes the calls of public functions that lead to the target, as expressions to make directly.

A test may reach a function only through a template or a parser. Calling the function itself, or its
nearest public caller, lets its own arguments be varied.
"""

from __future__ import annotations

import inspect
import pkgutil
from collections import Counter
from contextlib import suppress
from types import FrameType
from typing import Any

from .expressions import MAX_CHARS, InexpressibleError, ObjectWriter

_NEAREST_CALLERS = 3
_LOOKS_AT_A_FUNCTION = 30
_MOST_FOR_A_FUNCTION = 60


class Harvest:
    def __init__(self, sources: frozenset[str]) -> None:
        self.expressions: dict[str, None] = {}
        self._sources = sources
        self._writer = ObjectWriter(sources)
        self._open: dict[int, tuple[object, str | None]] = {}
        self._looks: Counter[int] = Counter()
        self._taken: Counter[int] = Counter()

    def begin_test(self) -> None:
        self._looks.clear()

    def entered(self, frame: FrameType) -> None:
        """Arguments are written down now, before the function can change them."""
        code, expression = frame.f_code, None
        is_constructor = code.co_name == "__init__"
        if not (is_constructor or code.co_filename in self._sources):
            return
        if frame.f_lineno != code.co_firstlineno and code.co_flags & inspect.CO_GENERATOR:
            return  # It resumes.
        self._looks[id(code)] += 1
        if self._looks[id(code)] <= _LOOKS_AT_A_FUNCTION:
            with suppress(Exception):
                expression = self._construction(frame) if is_constructor else self._call(frame)
        self._open[id(frame)] = code, expression if len(expression or "") <= MAX_CHARS else None

    def reached(self, frame: FrameType | None) -> None:
        wanted = _NEAREST_CALLERS
        while frame and wanted:
            code, expression = self._open.get(id(frame), (None, None))
            if code is frame.f_code and expression:
                wanted -= 1
                if expression not in self.expressions:
                    self._taken[id(code)] += 1
                    if self._taken[id(code)] <= _MOST_FOR_A_FUNCTION:
                        self.expressions[expression] = None
            frame = frame.f_back

    def _construction(self, frame: FrameType) -> str | None:
        made = frame.f_locals[frame.f_code.co_varnames[0]]
        recipes, initialiser = self._writer.recipes, type(made).__init__
        if id(made) in recipes or inspect.unwrap(initialiser).__code__ is not frame.f_code:
            return None
        recipes[id(made)] = made, None
        recipe = self._writer.imported(type(made)) + self._arguments(frame, initialiser, 1)
        recipes[id(made)] = made, recipe
        return recipe

    def _call(self, frame: FrameType) -> str | None:
        code = frame.f_code
        name = self._writer.public_name(frame.f_globals["__name__"], code.co_qualname)
        if not name:
            return None
        if "." not in code.co_qualname:
            return f"load('{name}')" + self._arguments(frame, pkgutil.resolve_name(name), 0)
        member = vars(pkgutil.resolve_name(name.rpartition(".")[0]))[code.co_name]
        if isinstance(member, staticmethod):
            return f"load('{name}')" + self._arguments(frame, member.__func__, 0)
        receiver = self._writer.text(frame.f_locals[code.co_varnames[0]], 0)
        function = getattr(member, "__func__", member)
        if not callable(function):
            return f"getattr({receiver}, {code.co_name!r})"
        return f"{receiver}.{code.co_name}" + self._arguments(frame, function, 1)

    def _arguments(self, frame: FrameType, function: Any, skipped: int) -> str:
        """Those left at their defaults are left out, so that the defaults are checked too."""
        values, text = frame.f_locals, self._writer.text
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
        by_position = any(p.kind is p.VAR_POSITIONAL and values[p.name] for p in parameters)
        written = []
        for p in parameters:
            value = values[p.name]
            if p.kind is p.VAR_POSITIONAL:
                written += [text(member, 1) for member in value]
            elif p.kind is p.VAR_KEYWORD:
                if not all(key.isidentifier() for key in value):
                    raise InexpressibleError
                written += [f"{key}={text(member, 1)}" for key, member in value.items()]
            elif p.kind is p.POSITIONAL_ONLY or (
                p.kind is p.POSITIONAL_OR_KEYWORD and (by_position or p.default is p.empty)
            ):
                written.append(text(value, 1))
            elif value is not p.default:
                written.append(f"{p.name}={text(value, 1)}")
        return f"({', '.join(written)})"
