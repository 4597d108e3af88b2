"""Gives a function a mutant's code, wherever the function is held."""

from __future__ import annotations
import __future__

import gc
import importlib
from types import CodeType, FunctionType

from ..workspace import ROOT
from .facts import Subject


class Original:
    def __init__(self, subject: Subject) -> None:
        self.names = vars(importlib.import_module(subject.module))
        self._scope = subject.scope
        place = ROOT + subject.path, subject.scope
        self._codes = {
            found: found.__code__
            for found in gc.get_objects()
            if type(found) is FunctionType
            and (found.__code__.co_filename, found.__code__.co_qualname) == place
        }

    def __contains__(self, function: object) -> bool:
        return function in self._codes

    @property
    def constants(self) -> list[object]:
        """The numbers and short strings in its code."""
        found = (constant for code in self._codes.values() for constant in code.co_consts)
        return [c for c in found if type(c) in (int, float, str, bytes) and len(repr(c)) < 20]

    def compiled(self, text: str) -> CodeType:
        owner, _, name = self._scope.rpartition(".")
        head = f"class {owner.rpartition('.')[2]}:\n" if owner else "if 1:\n" * text[0].isspace()
        code: CodeType = compile(
            head + text, "<mutant>", "exec", __future__.annotations.compiler_flag
        )
        for part in filter(None, (owner.rpartition(".")[2], name)):
            code = next(c for c in code.co_consts if getattr(c, "co_name", "") == part)
        return code

    def become(self, code: CodeType | None) -> None:
        """None restores it."""
        for function, own in self._codes.items():
            function.__code__ = code or own
