"""Plants a fault in a function that stands alone, and puts the task together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from random import Random
from typing import Any, TypeAlias

from task_builder.build.generators.base import Attempt, Candidate
from task_builder.build.generators.debug.choosing import Fault, chosen_cases
from task_builder.build.generators.debug.programs import SHORT_LINES, Program, program_of
from task_builder.build.generators.debug.recording import (
    Case,
    failing_cases,
    grown_cases,
    watched_calls,
)
from task_builder.build.generators.harmless.workbench import Workbench, difficulty_of, planned
from task_builder.build.mutations.faults import are_apart, bug_record, lines_of, subsets
from task_builder.build.mutations.omissions import (
    are_beyond_a_search,
    is_large,
    is_omission,
    omissions_in,
    tokens_lost,
)
from task_builder.build.mutations.sites import Mutation, mutated, mutations_in
from task_builder.build.preparation.project import Function
from task_builder.checking.leaks import has_tell_tale_comment
from task_builder.source.splicing import SourceText
from whetstone import tasks
from whetstone.trees import Tree

Edits: TypeAlias = tuple[Mutation, ...]

_ATTEMPTS = 5
_MEDIUM_LINES = 25
_TURNS_FOR_A_FUNCTION = 30
_TURNS_FOR_A_CORE = 4
_MOST_OMISSIONS_TRIED = 40
_MOST_SLIPS_TRIED = 60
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

    def failing_with_each(self, edits: Edits) -> frozenset[int]:
        return frozenset.intersection(*(self.failing[edit] for edit in edits))

    def details_of(self, edits: Edits) -> list[frozenset[int]]:
        """For each line that they leave out, and each slip on it, the cases that show it."""
        file = SourceText(self.program.text)
        lines = sorted({line for edit in edits for line in lines_of(edit, file)})
        numbered = list(enumerate(self.cases))
        runners = [frozenset(n for n, case in numbered if line in case["lines"]) for line in lines]
        return runners + [some for edit, some in self.failing.items() if edit.line in lines]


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
            if not has_tell_tale_comment(program.text)
            if are_beyond_a_search(_omissions(program)[:2])
        }
        calls = dict(zip(programs, watched_calls(self.project, list(programs)), strict=True))
        order = self.chance().sample(list(programs), len(programs))
        faults = {f: self._faults(f, programs[f], calls[f]) for f in order}
        for _ in range(_TURNS_FOR_A_FUNCTION):
            yield from planned(partial(next, each, None) for each in faults.values())

    def _faults(self, function: Function, program: Program, calls: list[Any]) -> Iterator[Attempt]:
        chance = self.chance(function.key)
        subject = self._subject(function, program, calls, chance)
        taken = set()
        for core in _cores(subject, chance) * _TURNS_FOR_A_CORE:
            edits, paying = list(core), subject.failing_with_each(core)
            for _ in range(chance.choice(_MORE_EDITS) - len(core) + 1):
                # A slip must show in a case that pays.
                fitting = [
                    edit
                    for edit, failing in subject.failing.items()
                    if len(failing & paying) > 1
                    if all(are_apart(edit, other, program.text) for other in edits)
                ]
                edits += chance.sample(fitting, min(len(fitting), 1))
            if frozenset(edits) not in taken:
                taken.add(frozenset(edits))
                yield partial(self._attempt, subject, tuple(edits), core)

    def _subject(
        self, function: Function, program: Program, calls: list[Any], chance: Random
    ) -> _Subject:
        project, text = self.project, program.text
        cases = grown_cases(project, program, calls) if calls or ">>>" in text else []
        lines = {line for case in cases for line in case["lines"]}
        omissions = [edit for edit in _omissions(program) if edit.line in lines]
        slips = [edit for node in program.functions for edit in mutations_in(text, node, lines)]
        edits = omissions[:_MOST_OMISSIONS_TRIED]
        edits += chance.sample(slips, min(len(slips), _MOST_SLIPS_TRIED)) if edits else []
        texts = [mutated(text, [edit]) for edit in edits]
        failing = failing_cases(project, program, texts, cases) if edits else []
        noticed = {edit: some for edit, some in zip(edits, failing, strict=True) if some}
        return _Subject(function, program, cases, noticed)

    def _attempt(self, subject: _Subject, edits: Edits, core: Edits) -> Candidate:
        program, cases = subject.program, subject.cases
        texts = {some: mutated(program.text, some) for some in subsets(edits)}
        found = failing_cases(self.project, program, list(texts.values()), cases)
        failing = dict(zip(texts, found, strict=True))
        written = [
            {k: v for k, v in case.items() if k not in ("lines", "is_seen")} for case in cases
        ]
        calls = [tasks.Case(**case).call_text(program.name) for case in written]
        shown = program.text.replace('"', "'")
        fault = Fault(
            states=list(failing.values()),
            paying=frozenset.intersection(
                *(failing[some] for some in failing if {*some} & {*core})
            ),
            details=subject.details_of(tuple(filter(is_omission, edits))),
            others=list(subject.failing.values()),
        )
        visible, hidden = chosen_cases(
            cases,
            fault,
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
    """The largest first."""
    found = (edit for node in program.functions for edit in omissions_in(program.text, node))
    return sorted(found, key=tokens_lost, reverse=True)


def _cores(subject: _Subject, chance: Random) -> list[Edits]:
    """The omissions that a fault may rest on: one, or else two that fail the same cases."""
    omissions, text = [*filter(is_omission, subject.failing)], subject.program.text
    pairs = [pair for pair in combinations(omissions, 2) if are_beyond_a_search(pair)]
    alone = [(each,) for each in omissions if is_large(each)]
    cores: list[Edits] = [*chance.sample(alone, len(alone)), *chance.sample(pairs, len(pairs))]
    usable = (
        core
        for core in cores
        if len(subject.failing_with_each(core)) >= _LEAST_FAILING
        if len(core) == 1 or are_apart(core[0], core[1], text)
    )
    return list(islice(usable, _TURNS_FOR_A_FUNCTION))
