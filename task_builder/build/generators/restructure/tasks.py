"""Checks a planned restructuring by running it, and puts the task together."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from task_builder.build.generators.base import MAX_STEPS, Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.workbench import difficulty_of, listed
from task_builder.build.generators.restructure import strength
from task_builder.build.generators.restructure.drivers import RecorderAcrossAMove
from task_builder.build.generators.restructure.new_tests import NewTests, with_tests
from task_builder.build.generators.restructure.plans import Planner
from task_builder.build.generators.restructure.reworks import Rework
from task_builder.build.preparation.project import Function
from task_builder.recording.assembling import for_refactoring, with_strength
from task_builder.recording.recorder import Recorded
from whetstone.tasks.calls import CALLS, parse_calls
from whetstone.trees import Tree

_MUTANT_BUDGET_MS = 300

_RULES = """\
What the project does must not change. The tests are read-only, and those that pass must keep \
passing.{new_tests} The final grade also makes calls that no test makes, and their results, \
exceptions and messages must stay the same. All other names and parameters stay as they are.

Part of the work earns part of the score, as long as nothing is broken: a change earns the share \
of its steps that are done. {steps} A caller counts once it calls the function itself: a wrapper, \
an alias, or the old code under another name earns nothing. So does an edit that adds much more \
code than the change needs, and a step says when it has. New findings of ruff's rules F, such as \
an unused import, subtract."""
_STEPS = {
    "retire": "Each caller is a step, and so is the removal of each old function.",
    "signature": "The new definition is a step, and so is each caller.",
    "move": "The first change is worth two thirds of the score. The second is worth a third,"
    " multiplied by the share done of the first, so alone it earns nothing. Its steps are the"
    " moved code, each importer and the old module.",
}


class RestructureGenerator(Planner):
    row = "restructure"

    def attempts(self) -> Iterator[Attempt]:
        return (functools.partial(self.task_of, *plan) for plan in self.plans())

    def task_of(self, found: Definition, rework: Rework) -> Candidate:
        project, start, reference = self.project, rework.start, rework.reference
        callers = list(dict.fromkeys(filter(None, map(self.caller, rework.calls))))
        tests = self.tests_for([found, *callers], self.chance(found.module.path, found.scope))
        old_tests = {path: project.files.get(path) for path in rework.retested}
        for files, what in (
            (start.files.changed(old_tests), "start"),
            (reference.files, "reference"),
        ):
            run = project.run_tests(files, tests)
            if not run.all_passed or len(run.passed) != len(tests):
                detail = next(iter((run.unloaded | run.failed).values()), run.stderr)
                raise RejectedError(f"the rewritten {what} fails a test", detail)
        reaching = self._reaching(callers)
        wider = project.filled(tests, reaching, _MUTANT_BUDGET_MS)
        new, changes = with_tests(rework, RecorderAcrossAMove(project, rework), wider)
        functions = [self.functions[each] for each in (*callers, found)]
        calls = self._calls_folder(found, rework, functions, (wider, reaching), new)

        paths = tuple(start.differing(reference))
        work = len(rework.calls) + len(paths) + 2 * (len(changes) - 1)
        difficulty = difficulty_of(work, easy=4, medium=8)
        scenario = {
            "kind": "refactor",
            "name": rework.title,
            "description": _description(rework, new),
            "max_steps": MAX_STEPS[difficulty],
            "graders": {
                "structure": {"changes": changes, "max_growth": self.max_growth(found, rework)},
                "lint": {"weight": 0.3, "select": ["F"], "targets": []},
                "symbol": {"weight": 0.1, "exempt": rework.exempt},
                "coverage": {"weight": 0.1},
            },
            **self._suite_settings(tests, rework.retested, new),
        }
        return self.candidate(
            scenario,
            difficulty=difficulty,
            functions=functions,
            repo=start.files.changed(new.files(hidden=False)),
            solution=Tree.from_files({path: reference.files.get(path) or b"" for path in paths}),
            hidden=Tree.from_files(new.files(hidden=True)) if new.hidden else None,
            calls=calls,
        )

    def _reaching(self, callers: Sequence[Definition]) -> list[str]:
        project = self.project
        tests = {t for f in callers for t in project.tests_reaching(f.module.path, f.first, f.last)}
        return [test for test in project.tests if test in tests]

    def _suite_settings(
        self, tests: Sequence[str], retested: Sequence[str], new: NewTests
    ) -> dict[str, Any]:
        """A step needs one test that passes at the start. A file that fails to load goes whole."""
        loading = [test for test in self.project.tests if test.partition("::")[0] not in retested]
        if not loading:
            raise RejectedError("every test imports what moves")
        steps = [test for test in tests if test in loading] or [self.project.cheapest(loading, [])]
        failing = [*retested, *new.ids(hidden=False)]
        added = [*new.files(hidden=False), *new.files(hidden=True)]
        settings = self.suite_settings([*steps, *failing], added)
        return settings | ({"tests": {"must_mend": failing}} if failing else {})

    def _calls_folder(
        self,
        found: Definition,
        rework: Rework,
        functions: Sequence[Function],
        rounds: Sequence[Sequence[str]],
        new: NewTests,
    ) -> Tree:
        """Each round of tests is run on the mutants that passed the one before."""
        project, start, reference = self.project, rework.start.files, rework.reference.files
        added = new.files(hidden=False) | new.files(hidden=True)
        mutants = list(strength.mutants(rework, found.node.name))
        survivors = mutants
        for tests in ([*each, *added] for each in rounds):
            survivors = [
                m for m in survivors if project.run_tests(m.changed(added), tests).all_passed
            ]
        # A function that keeps its code needs no calls of its own.
        kept = {scope for change in rework.changes for scope in change.get("unchanged", ())}
        rewritten = [function for function in functions if function.name not in kept]
        recorded = [*map(self.recorder.of, rewritten), self.recorder.of_file(found.module.path)]
        recorded = [_without(rework.exempt, each) for each in recorded]
        recorder = RecorderAcrossAMove(project, rework)
        folder = for_refactoring(recorder, recorded, start, reference)
        calls = parse_calls(folder.read(CALLS) or b"")
        if len(calls.calls) < sum(len(each.recording.calls) for each in recorded):
            raise RejectedError("the reference and the start act differently")
        drivers = [test for each in recorded for test in each.tests]
        is_caught = strength.caught_by_calls(recorder, calls, drivers, reference)
        caught = strength.count_caught(len(mutants), survivors, is_caught)
        return with_strength(folder, len(mutants), caught)


def _without(exempt: Sequence[str], recorded: Recorded) -> Recorded:
    """Less the calls that use a name which the task changes. A right answer need not keep it."""
    names = "|".join(sorted({re.escape(name.rpartition(".")[2]) for name in exempt}))
    mention, recording = re.compile(rf":({names})\b" if names else "(?!)"), recorded.recording
    kept = [
        c for c in recording.calls if not mention.search(f"{recording.seeds[c.seed]} {c.changes}")
    ]
    return replace(recorded, recording=recording.model_copy(update={"calls": tuple(kept)}))


def _description(rework: Rework, new: NewTests) -> str:
    paragraphs = list(rework.paragraphs)
    if len(paragraphs) > 1:
        paragraphs = [f"{number}. {text}" for number, text in enumerate(paragraphs, 1)]
    promise = ""
    if files := [*new.files(hidden=False), *rework.retested]:
        promise = f" Those in {listed(files)} already use the new form, and a change counts only"
        promise += f" once its tests pass.{' More like them are hidden.' * bool(new.hidden)}"
    steps = " ".join(_STEPS[change["sort"]] for change in rework.changes[::-1])
    return "\n\n".join([*paragraphs, _RULES.format(new_tests=promise, steps=steps)])
