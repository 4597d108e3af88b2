"""Chooses the edits of a fault and the tests of a repair task, and puts the task together."""

from __future__ import annotations

import ast
import random
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import or_
from typing import Any, TypeAlias

from task_builder.build.generators.base import (
    MAX_STEPS,
    Attempt,
    Candidate,
    Generator,
    RejectedError,
)
from task_builder.build.generators.repair.hiding import Hider
from task_builder.build.generators.repair.symptoms import find_symptom
from task_builder.build.generators.repair.texts import failing_tests, statement, symptom_text
from task_builder.build.mutations.faults import are_apart, bug_record, lines_of, subsets
from task_builder.build.mutations.omissions import (
    are_beyond_a_search,
    is_large,
    is_omission,
    omissions_in,
)
from task_builder.build.mutations.sites import Mutation, mutated, shuffled, tested_mutations
from task_builder.build.preparation.project import Function, Project
from task_builder.build.preparation.suite import TestRun
from task_builder.recording.assembling import for_repair
from task_builder.source.splicing import SourceText
from whetstone.tasks.scenario import Difficulty
from whetstone.trees import Tree

Site: TypeAlias = tuple[Function, Mutation]

_EDITS_WANTED = (2, 2, 3)
_SHARE_OF_OMISSIONS = 0.35
_SHARE_IN_OTHER_FILES = 0.7
_TRIES_FOR_AN_OMISSION = 4
_TRIES_FOR_EDITS = 8
_TRIES_FOR_A_SPLIT = 30
_LEAST_TESTS = 4
_MOST_DETAILS_TRIED = 5
_DETAILS_BUDGET_MS = 300


@dataclass
class _Trial:
    """The bugs chosen so far, and the run of the task's tests on every subset of them."""

    tests: list[str]
    bugs: tuple[Site, ...] = ()
    runs: dict[tuple[Site, ...], TestRun] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)

    def masks(self, first: Site, second: Site) -> bool:
        """Whether, while the first is there, fixing the second changes nothing that a test says."""
        both = self.runs[tuple(bug for bug in self.bugs if bug in (first, second))]
        alone = self.runs[first,]
        return (both.failed_cases, both.failed) == (alone.failed_cases, alone.failed)


class RepairGenerator(Generator):
    row = "repair"

    def __init__(self, project: Project, seed: int) -> None:
        super().__init__(project, seed)
        self._hider = Hider(project)
        self._texts = {path: SourceText(project.text(path)) for path in project.modules}
        self._bits = {test: 1 << number for number, test in enumerate(project.tests)}
        movable = sum(bit for test, bit in self._bits.items() if self._hider.can_hide(test))
        omissions = [
            (function, omission)
            for function in project.functions
            if project.tests_reaching(function.path, function.first_line, function.last_line)
            for omission in omissions_in(project.text(function.path), function.node)
            if self._is_all_tested((function, omission))
        ]
        self._omissions, self._slips = (
            [s for s in sites if self._reach(s) & movable and self._reach(s).bit_count() > 1]
            for sites in (shuffled(omissions, self.chance("order")), tested_mutations(project, 2))
        )
        self._omissions.sort(key=lambda site: not is_large(site[1]))

    def attempts(self) -> Iterator[Attempt]:
        return (partial(self._attempt, number) for number in range(len(self._omissions)))

    def _attempt(self, number: int) -> Candidate:
        chance, first = self.chance(number), self._omissions[number]
        trial = self._with_bug(_Trial(self._tests_for(first, chance)), first, chance)
        self._check_the_details(trial, first, chance)
        wanted, tried = chance.choice(_EDITS_WANTED), {first}
        for turn in range(_TRIES_FOR_AN_OMISSION + _TRIES_FOR_EDITS):
            omissions = filter(is_omission, (mutation for _, mutation in trial.bugs))
            needs_more = not are_beyond_a_search(omissions) and turn < _TRIES_FOR_AN_OMISSION
            is_omitted = needs_more or chance.random() < _SHARE_OF_OMISSIONS
            sites = self._omissions if is_omitted else self._slips
            if len(trial.bugs) < wanted and (site := self._companion(trial, sites, tried, chance)):
                tried.add(site)
                with suppress(RejectedError):
                    grown = self._with_bug(trial, site, chance)
                    self._check_the_details(grown, site, chance)
                    trial = grown
        if len(trial.bugs) == 1:
            raise RejectedError("no second edit goes with the first")
        return self._task(trial, chance)

    def _reach(self, site: Site) -> int:
        return self.project.survey.reach[site[0].path].get(site[1].line, 0)

    def _lines(self, site: Site) -> range:
        return lines_of(site[1], self._texts[site[0].path])

    def _is_all_tested(self, site: Site) -> bool:
        """Nobody could know to write a statement that no test runs."""
        lines, reach = self._lines(site), self.project.survey.reach[site[0].path]
        simple = (
            n for n in ast.walk(site[0].node) if isinstance(n, ast.stmt) and "body" not in n._fields
        )
        return all(node.lineno in reach for node in simple if node.lineno in lines)

    def _check_the_details(self, trial: _Trial, site: Site, chance: random.Random) -> None:
        """The visible tests must pin down the code that a large omission leaves out."""
        project, lines = self.project, self._lines(site)
        slips = [s for s in self._slips if s[0] == site[0] and s[1].line in lines]
        for slip in chance.sample(slips, min(len(slips), _MOST_DETAILS_TRIED * is_large(site[1]))):
            reaching = project.tests_reaching(slip[0].path, slip[1].line, slip[1].line)
            shown = [test for test in reaching if test not in trial.hidden]
            tests = project.filled(shown[:1], shown, _DETAILS_BUDGET_MS)
            files = project.with_files(self._planted([slip]))
            if not tests or project.run_tests(files, tests).all_passed:
                raise RejectedError("the tests do not show what the missing code must do")

    def _tests_for(self, site: Site, chance: random.Random) -> list[str]:
        """A few that run the line, then more of those, then its function's and its module's."""
        project, (function, mutation) = self.project, site
        near = [
            project.tests_reaching(function.path, mutation.line, mutation.line),
            project.tests_reaching(function.path, function.first_line, function.last_line),
            project.tests_reaching(function.path),
        ]
        for tests in near:
            chance.shuffle(tests)
        movable = [test for test in near[0] if self._hider.can_hide(test)]
        chosen = [min(movable[:3], key=project.survey.cost_ms.__getitem__)]
        while len(chosen) < min(_LEAST_TESTS, len(near[0])):
            chosen.append(project.cheapest([t for t in near[0] if t not in chosen], chosen))
        for tests in near:
            chosen = project.filled(chosen, tests)
        return chosen

    def _companion(
        self, trial: _Trial, sites: Sequence[Site], tried: Container[Site], chance: random.Random
    ) -> Site | None:
        """An edit on the path of the tests that the first one fails, and best on few others."""
        failing = sum(self._bits[test] for test in trial.runs[trial.bugs[:1]].failed)
        fitting = [
            site
            for site in sites
            if (self._reach(site) & failing).bit_count() > 1 and site not in tried
            if all(self._are_apart(site, bug) for bug in trial.bugs)
        ]
        if chance.random() < _SHARE_IN_OTHER_FILES:
            paths = {function.path for function, _ in trial.bugs}
            fitting = [site for site in fitting if site[0].path not in paths] or fitting
        weights = [(r & failing).bit_count() / r.bit_count() for r in map(self._reach, fitting)]
        return chance.choices(fitting, weights)[0] if fitting else None

    def _are_apart(self, one: Site, other: Site) -> bool:
        path = one[0].path
        return one[0] != other[0] or are_apart(one[1], other[1], self.project.text(path))

    def _with_bug(self, trial: _Trial, site: Site, chance: random.Random) -> _Trial:
        grown = _Trial(trial.tests, (*trial.bugs, site), dict(trial.runs))
        for bugs in subsets(grown.bugs):
            if bugs not in grown.runs:
                grown.runs[bugs] = self._failing_run(bugs, trial.tests)
        if any(grown.masks(bug, site) and grown.masks(site, bug) for bug in trial.bugs):
            raise RejectedError("two bugs look the same to the tests")
        grown.hidden = self._hidden(grown, chance)
        return grown

    def _failing_run(self, bugs: Sequence[Site], tests: Sequence[str]) -> TestRun:
        project = self.project
        run = project.run_tests(project.with_files(self._planted(bugs)), tests)
        if run.unloaded:
            raise RejectedError("the bug stops a module from loading")
        if not run.finished:
            raise RejectedError("the bug hangs or ends the test run")
        if not run.failed:
            raise RejectedError("no test notices the bug")
        if len(run.failed) < 2:
            raise RejectedError("only one test function notices the bug")
        if len(run.failed) + len(run.passed) != len(tests):
            raise RejectedError("the bug changes which tests run")
        return run

    def _hidden(self, trial: _Trial, chance: random.Random) -> list[str]:
        """Whichever bugs are left, a visible test and a hidden one must fail."""
        failures = [run.failed.keys() for run in trial.runs.values()]
        failing = [test for test in trial.tests if any(test in failed for failed in failures)]
        movable = [test for test in self._hider.movable_among(trial.tests) if test in failing]
        for _ in range(_TRIES_FOR_A_SPLIT if movable else 0):
            hidden = set(chance.sample(movable, min(len(movable), len(failing) // 2)))
            if all(failed & hidden and failed - hidden for failed in failures):
                return [test for test in trial.tests if test in hidden]
        raise RejectedError("its failing tests cannot be split into visible and hidden")

    def _planted(self, bugs: Sequence[Site]) -> dict[str, bytes]:
        by_path = defaultdict(list)
        for function, mutation in bugs:
            by_path[function.path].append(mutation)
        return {path: mutated(self.project.text(path), by_path[path]).encode() for path in by_path}

    def _task(self, trial: _Trial, chance: random.Random) -> Candidate:
        project, planted = self.project, self._planted(trial.bugs)
        visible = [test for test in trial.tests if test not in trial.hidden]
        if not set(visible).intersection(trial.runs[trial.bugs].passed):
            visible += self._bystanders(trial, chance)
        split = self._hider.split(trial.hidden)
        bugs = [self._record(trial, bug, planted[bug[0].path].decode()) for bug in trial.bugs]
        difficulty = _difficulty(trial.bugs)
        self._check_the_whole_suite(trial)
        solution = Tree.from_files({path: project.files.get(path) or b"" for path in planted})
        calls = self._calls(trial, solution, bugs)
        if project.names_tests:
            evidence = failing_tests(trial.runs[trial.bugs], visible)
        else:
            places = [function.name.rpartition(".")[2] for function, _ in trial.bugs]
            faulty, core = map(project.with_files, (planted, self._planted(trial.bugs[:1])))
            evidence = symptom_text(find_symptom(self.recorder, calls, faulty, core, places))
        scenario = {
            "kind": "repair",
            "name": f"Repair {project.name}",
            "description": statement(project, evidence),
            "max_steps": MAX_STEPS[difficulty],
            "every_test_must_pass": True,
            **self.suite_settings(visible, [*split.renamed.values()]),
        }
        return self.candidate(
            scenario,
            difficulty=difficulty,
            functions=[function for function, _ in trial.bugs],
            repo=project.with_files(planted | split.visible),
            solution=solution,
            calls=calls,
            hidden=split.hidden,
            truth={"bugs": bugs},
            keys=[f"{f.path}:{m.start}:{m.old}:{m.new}" for f, m in trial.bugs[:1]],
            # What a call or a test gives may hold the time, or a temporary file's name.
            unsteady=["description"],
        )

    def _check_the_whole_suite(self, trial: _Trial) -> None:
        """A bug may hang a test that a step does not run, and a grader would wait long for that."""
        project, reach = self.project, reduce(or_, map(self._reach, trial.bugs))
        tests = [test for test in project.tests if reach & self._bits[test]]
        if not set(tests) <= set(trial.tests):
            self._failing_run(trial.bugs, tests)

    def _calls(self, trial: _Trial, solution: Tree, records: Sequence[dict[str, Any]]) -> Tree:
        recorded = [*map(self.recorder.of, dict.fromkeys(f for f, _ in trial.bugs))]
        recorded += [self.recorder.of_file(path) for path, _ in solution.files()]
        ids = {site: f"bug{number}" for number, site in enumerate(trial.bugs, 1)}
        faulty = {
            tuple(map(ids.__getitem__, bugs)): self.project.with_files(self._planted(bugs))
            for bugs in trial.runs
        }
        wholes = {bug["id"]: bug["part_of"] for bug in records if "part_of" in bug}
        if calls := for_repair(self.recorder, recorded, solution, faulty, wholes):
            return calls
        raise RejectedError("no recorded call shows the bug")

    def _bystanders(self, trial: _Trial, chance: random.Random) -> list[str]:
        """A grader takes a suite in which nothing passes for a broken one."""
        project = self.project
        others = [
            t for t in project.tests if not any(self._reach(b) & self._bits[t] for b in trial.bugs)
        ]
        chance.shuffle(others)
        if others:
            test = project.cheapest(others, trial.tests)
            files = project.with_files(self._planted(trial.bugs))
            if project.run_tests(files, [test]).all_passed:
                return [test]
        raise RejectedError("the bug breaks every test")

    def _record(self, trial: _Trial, bug: Site, planted: str) -> dict[str, Any]:
        function, mutation = bug
        ids = {site: f"bug{number}" for number, site in enumerate(trial.bugs, 1)}
        text, number = self.project.text(function.path), trial.bugs.index(bug) + 1
        masks = [ids[other] for other in trial.bugs if other != bug and trial.masks(other, bug)]
        return {
            **bug_record(number, mutation, text, planted),
            "path": function.path,
            "function": function.name,
            **({"masked_by": masks} if masks else {}),
        }


def _difficulty(bugs: Sequence[Site]) -> Difficulty:
    if len(bugs) > 2 or len({function.path for function, _ in bugs}) > 1:
        return "hard"
    return "easy" if len({function for function, _ in bugs}) == 1 else "medium"
