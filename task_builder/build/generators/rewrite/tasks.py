"""Chooses the functions of a rewrite task, and the tests that it is fair to hide."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from random import Random

from language_support.python.inside.analysis.source import last_name
from task_builder.build.generators.base import MAX_STEPS, Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.workbench import Workbench, difficulty_of, listed
from task_builder.build.generators.repair.hiding import Hider
from task_builder.build.generators.rewrite.bodies import (
    STUB,
    is_shown,
    rewordings,
    trivial_bodies,
    with_body,
)
from task_builder.build.preparation.project import Project
from task_builder.recording.assembling import for_expected_values, with_strength
from task_builder.recording.mutants import mutants_of
from whetstone.trees import Tree

_GROUP_SIZES = (1, 1, 2, 2, 3)
_FEWEST_STATEMENTS = 4
_MOST_STATEMENTS = 35
_LEAST_TESTED = 0.9
_LEAST_STRENGTH = 0.8
_FEWEST_TESTS = 4
_FEWEST_HIDDEN = 2
_TESTS_BUDGET_MS = 300
_LITERAL_CHECK = re.compile(r"""(== | is |Equal\(.*, )(["'\d\[({]|True|False|None)""")

_DESCRIPTION = """\
In {path}, {names} only `{stub}`. Write {bodies}, working from the documentation, the callers \
and the tests. Keep {signatures} as written, and change no other behaviour. You may add helpers.

The tests are right, and are read-only. Some are hidden, so special cases earn nothing, but those \
need no behaviour that the visible ones do not show. Of the tests that now fail, the score is the \
share of the hidden ones that you make pass, or of the visible ones if that is lower. It is at \
most 0.9 while any test fails."""


class RewriteGenerator(Workbench):
    row = "rewrite"

    def __init__(self, project: Project, seed: int) -> None:
        super().__init__(project, seed)
        self._hider = Hider(project)

    def attempts(self) -> Iterator[Attempt]:
        chance = self.chance()
        deck = [found for found in self.functions if self._is_usable(found)]
        chance.shuffle(deck)
        while deck:
            first = deck.pop()
            related = [found for found in deck if _are_related(first, found)]
            others = related[: chance.choice(_GROUP_SIZES) - 1]
            deck = [found for found in deck if found not in others]
            yield partial(self._attempt, sorted([first, *others], key=lambda found: found.first))

    def _is_usable(self, found: Definition) -> bool:
        s = found.snippet
        is_explained = ast.get_docstring(s.function) or found.module.words[s.function.name] > 1
        return bool(
            is_explained
            and _FEWEST_STATEMENTS <= len(found.statement_lines) <= _MOST_STATEMENTS
            and s.stands_alone(s.body[0])
            and self.tested_share(found) >= _LEAST_TESTED
            and len(self._reaching(found)) >= _FEWEST_TESTS
        )

    def _reaching(self, found: Definition) -> list[str]:
        return self.project.tests_reaching(found.module.path, found.first, found.last)

    def _attempt(self, group: Sequence[Definition]) -> Candidate:
        project, module = self.project, group[0].module
        chance = self.chance(module.path, group[0].scope)
        start = self._with({found: with_body(found.snippet, STUB) for found in group})
        if any(is_shown(found, [start, project.dependencies]) for found in group):
            raise RejectedError("other code shows most of a body")
        tests = self._tests(group, chance)
        run = project.run_tests(start, tests)
        if run.unloaded or not run.finished:
            raise RejectedError("the tests do not run without the bodies")
        movable = [test for test in self._hider.movable_among(tests) if test in run.failed]
        chance.shuffle(movable)
        # A value that a hidden test expects can be kept out of the jail only if it is a literal.
        movable.sort(key=lambda test: not _LITERAL_CHECK.search(self._hider.source(test)))
        needing = [self._needing(found, movable) for found in group]
        catchers = [self._failing(files, tests) for f in group for files in self._mutants(f)]
        caught = sum(map(bool, catchers))
        if caught < _LEAST_STRENGTH * len(catchers):
            raise RejectedError(f"its tests catch under {_LEAST_STRENGTH:.0%} of the mutants")
        reworded = (self._with({f: text}) for f in group for text in rewordings(f.snippet))
        checks = [*catchers, *(self._failing(files, tests) for files in reworded)]
        hidden = _fairly_hidden(needing, [*checks, *self._line_runners(group)])

        split = self._hider.split(hidden)
        solution = Tree.from_files({module.path: project.files.get(module.path) or b""})
        calls = for_expected_values(self.recorder, hidden, solution, start)
        statements = sum(len(found.statement_lines) for found in group)
        difficulty = difficulty_of(statements, easy=8, medium=20)
        visible = [test for test in tests if test not in hidden]
        scenario = {
            "kind": "repair",
            "name": f"Write {listed([found.scope for found in group])}",
            "description": _description(group),
            "max_steps": MAX_STEPS[difficulty],
            "every_test_must_pass": True,
            # The hidden tests ask for no more than the visible ones, and may ask for much less.
            "graders": {"tests": {"capped_by_visible": True}},
            **self.suite_settings(visible, [*split.renamed.values()]),
        }
        return self.candidate(
            scenario,
            difficulty=difficulty,
            functions=[self.functions[found] for found in group],
            repo=project.with_files({module.path: start.read(module.path) or b"", **split.visible}),
            solution=solution,
            hidden=split.hidden,
            calls=with_strength(calls, len(catchers), caught),
            keys=[self.functions[found].key for found in group],
        )

    def _with(self, texts: Mapping[Definition, str]) -> Tree:
        module = next(iter(texts)).module
        return self.project.with_files({module.path: module.rewritten(texts).data})

    def _tests(self, group: Sequence[Definition], chance: Random) -> list[str]:
        """Enough to run every tested line, and then others that reach the functions."""
        project, chosen = self.project, self.tests_for(group, chance)
        for found in group:
            reaching = self._reaching(found)
            chance.shuffle(reaching)
            while len(set(reaching).intersection(chosen)) < _FEWEST_TESTS:
                chosen.append(project.cheapest([t for t in reaching if t not in chosen], chosen))
            chosen = project.filled(chosen, reaching, _TESTS_BUDGET_MS)
        return chosen

    def _failing(self, files: Tree, tests: Sequence[str]) -> set[str]:
        run = self.project.run_tests(files, tests)
        return set(run.failed if run.finished and not run.unloaded else tests)

    def _needing(self, found: Definition, tests: Sequence[str]) -> list[str]:
        """The tests that no trivial body passes. Others merely go through the function."""
        reaching = set(self._reaching(found))
        tests = [test for test in tests if test in reaching]
        for body in trivial_bodies(found.snippet.function):
            if tests:
                failing = self._failing(self._with({found: with_body(found.snippet, body)}), tests)
                tests = [test for test in tests if test in failing]
        if not tests:
            raise RejectedError("no test that can be hidden needs a real body")
        return tests

    def _mutants(self, found: Definition) -> Iterator[Tree]:
        path = found.module.path
        for mutant in mutants_of(self.project.text(path), self.functions[found]):
            yield self.project.with_files({path: mutant.file.encode()})

    def _line_runners(self, group: Sequence[Definition]) -> Iterator[set[str]]:
        for found in group:
            for line in range(found.first, found.last + 1):
                yield set(self.project.tests_reaching(found.module.path, line, line))


def _are_related(one: Definition, other: Definition) -> bool:
    """They share a file, and one uses the other."""

    def uses(user: Definition, used: Definition) -> bool:
        nodes = user.snippet.everything
        return any(last_name(n) == used.node.name for n in nodes)

    return one.module is other.module and (uses(one, other) or uses(other, one))


def _fairly_hidden(needing: Sequence[Sequence[str]], witnesses: Sequence[set[str]]) -> list[str]:
    """Up to half of the tests that need each function, such that they ask for nothing new.

    Each of `witnesses` holds the tests that show one detail of the code, such as a line or a
    constant. One of each stays visible.
    """
    hidden: set[str] = set()
    for tests in needing:
        for test in tests:
            has_room = len(hidden.intersection(tests)) < (len(tests) + 1) // 2
            if has_room and all(some - hidden - {test} for some in witnesses if some):
                hidden.add(test)
    if len(hidden) < _FEWEST_HIDDEN or any(hidden.isdisjoint(tests) for tests in needing):
        raise RejectedError("too few tests can be hidden without hiding what the code must do")
    return sorted(hidden)


def _description(group: Sequence[Definition]) -> str:
    names, is_one = listed([f"`{found.scope}`" for found in group]), len(group) == 1
    return _DESCRIPTION.format(
        path=group[0].module.path,
        names=f"the body of {names} is" if is_one else f"the bodies of {names} are",
        stub=STUB,
        bodies="the real one" if is_one else "the real ones",
        signatures="its signature" if is_one else "their signatures",
    )
