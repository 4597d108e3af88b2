"""The agent's sources: whether they compile, and how much of them the tests ran."""

from __future__ import annotations

import ast
import warnings
from functools import reduce
from operator import or_
from pathlib import Path

from ..bytecode import Bytecode
from ..workspace import ROOT, repeatable
from .notes import SHARED, Notes
from .outline import Outline, Span, outline
from .request import Request
from .tracing import Tracing

_LINES_NAMED = 30


class Sources:
    def __init__(self, request: Request, notes: Notes, bytecode: Bytecode) -> None:
        self.syntax_errors: dict[str, str] = {}
        self.outlines: dict[str, Outline] = {}
        """Of the files that the start's notes do not describe."""
        self._request = request
        self._notes = notes
        self._outlines_wanted = request.trace or request.select
        changed = set(request.changed)
        for path in request.sources:
            is_known = path in notes.outlines if self._outlines_wanted else request.notes
            if path in changed or not is_known:
                self._read(path, bytecode)

    def _read(self, path: str, bytecode: Bytecode) -> None:
        source = Path(ROOT + path).read_bytes()
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(source, ROOT + path, "exec", dont_inherit=True)
                if self._outlines_wanted:
                    self.outlines[path] = outline(source, ast.parse(source, ROOT + path))
        except SyntaxError as error:
            self.syntax_errors[repeatable(path)] = repeatable(f"line {error.lineno}: {error.msg}")
        except (ValueError, RecursionError, MemoryError) as error:
            self.syntax_errors[repeatable(path)] = f"cannot be compiled: {type(error).__name__}"
        else:
            bytecode.offer(ROOT + path, source, code)

    def selection(self) -> int | None:
        """The set of tests to run, or None for all."""
        changed = self._request.changed
        if not self._request.select or not self.outlines.keys() >= set(changed):
            return None
        return self._notes.tests_reaching({path: self.outlines[path] for path in changed})

    def take_notes(self, tracing: Tracing) -> None:
        notes = self._notes
        notes.untraceable = tracing.untraceable
        importers = 0
        for path, shape in self.outlines.items():
            notes.keep_outline(path, shape)
            lines = tracing.reach[path]
            reach = [[_tests_at(span, lines) for span in part] for part in shape.statements]
            notes.reach[path] = reach
            importers = reduce(or_, (tests for tests in reach[0] if not tests & SHARED), importers)
        # What a test ran while it imported a module may have left state for every later test.
        for reach in notes.reach.values():
            for part in reach:
                part[:] = [tests | SHARED if tests & importers else tests for tests in part]

    def coverage(self, tracing: Tracing, selected: int | None) -> dict[str, object]:
        """Tests that were left out count for what they ran at the start."""
        statements = missed = 0
        named: dict[str, list[int]] = {}
        for path in self._request.sources:
            known = None if repeatable(path) in self.syntax_errors else self._notes.outline(path)
            if not (shape := self.outlines.get(path) or known):
                continue
            lines, unrun = tracing.reach[path], []
            for index, part in enumerate(shape.statements):
                statements += len(part)
                if selected is not None and known and known.hashes[index] == shape.hashes[index]:
                    earlier = zip(part, self._notes.reach[path][index], strict=True)
                    part = [span for span, tests in earlier if not tests & ~selected]
                unrun += [span[0] for span in part if not _tests_at(span, lines)]
            missed += len(unrun)
            if unrun and path in self._request.changed:
                named[repeatable(path)] = sorted(set(unrun))[:_LINES_NAMED]
        return {"statements": statements, "missed": missed, "missed_lines": named}


def _tests_at(span: Span, lines: dict[int, int]) -> int:
    tests = 0
    for line in range(span[0], span[1] + 1):
        tests |= lines.get(line, 0)
    return tests
