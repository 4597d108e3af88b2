"""The program: import folders and questions on stdin, and a verdict for each in the report.

ty checks each file twice, with and without the annotations in question. So only what they cause is
held against them. It reads copies without comments, where nothing can ask it to look away.
"""

from __future__ import annotations

import ast
import json
import sys
import warnings
from collections import defaultdict
from importlib.util import decode_source
from pathlib import Path

from ..analysis.source import MAX_NESTING, Function, Source, last_name, parameters
from .blame import Slot, blamed
from .checker import Complaint, complaints
from .facts import RESULT, Question, Verdict
from .probes import Probes, outside_its_class

_REPORT = 3


def _source(path: str, text: str) -> Source:
    return Source(path, text, ast.parse(text))


class _File:
    def __init__(self, path: str, questions: list[Question]) -> None:
        self.path = path
        self._written = _source(path, decode_source(Path(path).read_bytes()))
        for node in (*self._written.functions, *self._written.every(ast.ClassDef)):
            node.decorator_list = [d for d in node.decorator_list if not self._unchecks(d)]
        self._hints = {q: found for q in questions if (found := self._find(q))}
        self._plain = _source(path, ast.unparse(self._written.tree))
        lines = (function.lineno for function in self._plain.functions)
        moved = dict(zip(self._written.functions, lines, strict=True))
        self._slots = {q: (moved[function], q.name) for q, (function, _) in self._hints.items()}
        self.probes = Probes("\n".join(self._plain.lines))
        self._probed = {question: self._probe(question) for question in self._hints}

    def _unchecks(self, decorator: ast.expr) -> bool:
        names = last_name(decorator), self._written.qualified(decorator).rpartition(".")[2]
        return "no_type_check" in names

    def _find(self, question: Question) -> tuple[Function, ast.expr] | None:
        unit = self._written.units.get(question.scope)
        nodes = self._written.within(unit) if unit and question.line else [unit]
        for function in (node for node in nodes if isinstance(node, Function)):
            places = {p.arg: (p.lineno, p.annotation) for p in parameters(function)}
            places[RESULT] = function.lineno, function.returns
            line, hint = places.get(question.name, (0, None))
            if hint and question.line in (0, line):
                return function, hint
        return None

    def _probe(self, question: Question) -> tuple[list[int], int]:
        owner = question.scope.rpartition(".")[0]
        hint = outside_its_class(self._hints[question][1], owner)
        lines = [self.probes.accepting(hint, sample) for sample in question.samples]
        return lines, self.probes.within(hint, question.wider) if question.wider else 0

    def without_the_hints(self) -> str:
        for question, (function, _) in self._hints.items():
            function.returns = None if question.name == RESULT else function.returns
            for parameter in parameters(function):
                if parameter.arg == question.name:
                    parameter.annotation = None
        return ast.unparse(self._written.tree)

    def verdicts(self, found: list[Complaint], anyway: list[Complaint]) -> dict[Question, Verdict]:
        own = [complaint for complaint in found if complaint.path == self.path]
        known = {(c.line, c.start, c.rule) for c in anyway if c.path == self.path}
        refused = {c.line for c in own if c.rule == "invalid-argument-type"}
        faults: dict[Slot, str] = {}
        for c in own:
            if c.line <= len(self._plain.lines) and (c.line, c.start, c.rule) not in known:
                for slot in blamed(self._plain, c, self._slots.values()):
                    faults.setdefault(slot, c.message)
        return {
            question: Verdict(
                ast.unparse(hint)[:60],
                hint.lineno,
                faults.get(self._slots[question], ""),
                tuple(line not in refused for line in self._probed[question][0]),
                bool(question.wider) and self._probed[question][1] not in refused,
            )
            for question, (_, hint) in self._hints.items()
        }


def main(argv: list[str]) -> int:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(8 * MAX_NESTING)
    python_path, asked = json.load(sys.stdin)
    questions = [Question(*fields)._replace(samples=tuple(fields[4])) for fields in asked]
    by_path = defaultdict(list)
    for question in questions:
        by_path[question.path].append(question)
    files = [_File(path, its) for path, its in by_path.items()]
    for file in files:
        # A stub would stand in for the file wherever it is imported.
        Path(file.path).with_suffix(".pyi").unlink(missing_ok=True)
        Path(file.path).write_text(file.probes.text)
    found = complaints(by_path, python_path)
    for file in files:
        Path(file.path).write_text(file.without_the_hints())
    anyway = complaints(by_path, python_path) if found else []
    verdicts = {q: v for file in files for q, v in file.verdicts(found, anyway).items()}
    with open(_REPORT, "w", closefd=False) as report:
        json.dump([verdicts.get(question, Verdict()) for question in questions], report)
    return 0
