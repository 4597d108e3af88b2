"""Plants a fault in a function that stands alone, and puts the task together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from task_builder.build.generators.base import Attempt, Candidate
from task_builder.build.generators.debug.choosing import chosen_cases
from task_builder.build.generators.debug.programs import SHORT_LINES, Program, program_of
from task_builder.build.generators.debug.recording import (
    Case,
    failing_cases,
    grown_cases,
    watched_calls,
)
from task_builder.build.generators.harmless.workbench import Workbench, difficulty_of, planned
from task_builder.build.mutations.faults import are_apart, bug_record, subsets
from task_builder.build.mutations.omissions import is_omission, omissions_in
from task_builder.build.mutations.sites import Mutation, mutated, mutations_in
from task_builder.build.preparation.project import Function
from task_builder.checking.leaks import has_tell_tale_comment
from whetstone import tasks
from whetstone.trees import Tree

_ATTEMPTS = 5
_MEDIUM_LINES = 25
_TURNS_FOR_A_FUNCTION = 30
_TURNS_FOR_AN_OMISSION = 4
_MOST_EDITS_TRIED = 80
_LEAST_FAILING = 6
_MORE_EDITS = (0, 1, 1, 1, 2)

_DESCRIPTION = """\
`{name}` comes from {project}, and no longer does what it should. Correct the program. The fault \
may lie in more than one place, and some code may be missing."""


@dataclass(frozen=True)
class _Subject:
    function: Function
    program: Program
    cases: list[Case]
    failing: dict[Mutation, frozenset[int]]
    """The edits that some case notices, each with the cases that it fails."""


class DebugGenerator(Workbench):
    row = "debug"

    def attempts(self) -> Iterator[Attempt]:
        """Every function gives one fault before any gives a second."""
        modules = {module.path: module for module in self.modules}
        programs = {
            function: program
            for found, function in self.functions.items()
            if found.node in found.module.tree.body
            if (program := program_of(modules, function.path, function.name))
            if not has_tell_tale_comment(program.text) and _omissions(program)
        }
        calls = dict(zip(programs, watched_calls(self.project, list(programs)), strict=True))
        order = self.chance().sample(list(programs), len(programs))
        faults = {f: self._faults(f, programs[f], calls[f]) for f in order}
        for _ in range(_TURNS_FOR_A_FUNCTION):
            yield from planned(partial(next, each, None) for each in faults.values())

    def _faults(self, function: Function, program: Program, calls: list[Any]) -> Iterator[Attempt]:
        chance = self.chance(function.key)
        subject = self._subject(function, program, calls, chance)
        firsts = [e for e in subject.failing if is_omission(e)]
        firsts = [edit for edit in firsts if len(subject.failing[edit]) >= _LEAST_FAILING]
        taken = set()
        for first in firsts * _TURNS_FOR_AN_OMISSION:
            edits = [first]
            for _ in range(chance.choice(_MORE_EDITS)):
                # A slip must show in a case that pays, and those are the ones that `first` fails.
                fitting = [
                    edit
                    for edit, failing in subject.failing.items()
                    if len(failing & subject.failing[first]) > 1
                    if all(are_apart(edit, other, program.text) for other in edits)
                ]
                edits += chance.sample(fitting, min(len(fitting), 1))
            if frozenset(edits) not in taken:
                taken.add(frozenset(edits))
                yield partial(self._attempt, subject, tuple(edits))

    def _subject(
        self, function: Function, program: Program, calls: list[Any], chance: Random
    ) -> _Subject:
        project, text = self.project, program.text
        cases = grown_cases(project, program, calls) if calls or ">>>" in text else []
        lines = {line for case in cases for line in case["lines"]}
        omissions = [edit for edit in _omissions(program) if edit.line in lines]
        slips = [edit for node in program.functions for edit in mutations_in(text, node, lines)]
        edits = [
            edit
            for some in (omissions, slips if omissions else [])
            for edit in chance.sample(some, min(len(some), _MOST_EDITS_TRIED // 2))
        ]
        texts = [mutated(text, [edit]) for edit in edits]
        failing = failing_cases(project, program, texts, cases) if edits else []
        noticed = {edit: some for edit, some in zip(edits, failing, strict=True) if some}
        return _Subject(function, program, cases, noticed)

    def _attempt(self, subject: _Subject, edits: tuple[Mutation, ...]) -> Candidate:
        program, cases = subject.program, subject.cases
        texts = {some: mutated(program.text, some) for some in subsets(edits)}
        found = failing_cases(self.project, program, list(texts.values()), cases)
        failing = dict(zip(texts, found, strict=True))
        written = [
            {k: v for k, v in case.items() if k not in ("lines", "is_seen")} for case in cases
        ]
        calls = [tasks.Case(**case).call_text(program.name) for case in written]
        shown = program.text.replace('"', "'")
        visible, hidden = chosen_cases(
            cases,
            failing.values(),
            failing[edits],
            failing[tuple(filter(is_omission, edits))],
            {number for number, call in enumerate(calls) if call in shown},
            self.chance(texts[edits]),
        )
        bugs = [bug_record(n, edit, program.text, texts[edits]) for n, edit in enumerate(edits, 1)]
        scenario = {
            "kind": "debug",
            "name": f"Debug {program.name}",
            "description": _DESCRIPTION.format(name=program.name, project=self.project.name),
            "max_steps": _ATTEMPTS,
            "function": program.name,
            "cases": [written[number] for number in visible],
        }
        return self.candidate(
            scenario,
            difficulty=difficulty_of(program.code_lines, SHORT_LINES, _MEDIUM_LINES),
            functions=[subject.function],
            repo=Tree.from_files({tasks.PROGRAM: texts[edits].encode()}),
            solution=Tree.from_files({tasks.PROGRAM: program.text.encode()}),
            truth={"cases": [written[number] for number in hidden], "bugs": bugs},
        )


def _omissions(program: Program) -> Sequence[Mutation]:
    return [edit for node in program.functions for edit in omissions_in(program.text, node)]
