"""Swaps the target's code for a mutant's in a running process, wherever the function is held."""

from __future__ import annotations
import __future__

import gc
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

from .tracing import Target


class Swapper:
    def __init__(self, target: Target, text: str) -> None:
        """`text` is the target's own lines."""
        self._target = target
        self._functions = [
            found
            for found in gc.get_objects()
            if type(found) is FunctionType
            and found.__code__.co_filename == target.path
            and target.first_line <= found.__code__.co_firstlineno <= target.last_line
        ]
        self._codes = self._compiled(text)

    @property
    def constants(self) -> list[object]:
        """The numbers and strings in the target, and in the module's tables that it names."""
        values = [constant for code in self._codes for constant in code.co_consts]
        for function in self._functions[:1]:
            names = (name for code in self._codes for name in code.co_names)
            values += [function.__globals__.get(name) for name in names]
        found: list[object] = []
        for value in values:
            is_table = type(value) in (tuple, list, dict, set, frozenset)
            found += sorted(value, key=repr)[:30] if is_table else [value]
        return list(dict.fromkeys(c for c in found if type(c) in (str, int, float)))

    def install(self, text: str) -> None:
        """Nothing changes if the mutant's functions do not pair off with the target's."""
        pairs = zip(self._codes, self._compiled(text), strict=True)
        replacements = {_identity(old): new for old, new in pairs}
        for function in self._functions:
            if new := replacements.get(_identity(function.__code__)):
                function.__code__ = new

    def _compiled(self, text: str) -> list[CodeType]:
        """It is compiled alone, on its own lines, in a class of the same name if it is a method."""
        owner = self._target.name.rpartition(".")[0].rpartition(".")[2]
        header = (f"class {owner}:" if owner else "if 1:") if text[0].isspace() else ""
        lead = header + "\n" * (self._target.first_line - 1)
        lazy = __future__.annotations.compiler_flag
        flags = next((function.__code__.co_flags & lazy for function in self._functions), 0)
        with warnings.catch_warnings(action="ignore"):
            module = compile(lead + text, self._target.path, "exec", flags, dont_inherit=True)
        return list(_within(module))


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)


def _identity(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno
