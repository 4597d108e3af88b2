"""Chooses the bugs and the tests of a repair task, and puts the task together."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import combinations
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
from task_builder.build.generators.repair.texts import report, snippets
from task_builder.build.mutations.sites import Mutation, mutated, shuffled, tested_mutations
from task_builder.build.preparation.project import Function, Project
from task_builder.build.preparation.suite import TestRun
from task_builder.recording.assembling import for_repair
from whetstone.tasks.scenario import Difficulty
from whetstone.trees import Tree

Site: TypeAlias = tuple[Function, Mutation]

_BUGS_WANTED = (1, 1, 1, 1, 1, 1, 2, 2, 2, 3)
_TRIES_FOR_A_BUG = 2
_TRIES_FOR_A_SPLIT = 30
_LEAST_TESTS = 4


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
        self._bits = {test: 1 << number for number, test in enumerate(project.tests)}
        movable = sum(bit for test, bit in self._bits.items() if self._hider.can_hide(test))
        sites = [site for site in tested_mutations(project, 2) if self._reach(site) & movable]
        self._sites = shuffled(sites, self.chance("order"))

    def attempts(self) -> Iterator[Attempt]:
        return (partial(self._attempt, number) for number in range(len(self._sites)))

    def _attempt(self, number: int) -> Candidate:
        chance, first = self.chance(number), self._sites[number]
        trial = self._with_bug(_Trial(self._tests_for(first, chance)), first, chance)
        wanted = chance.choice(_BUGS_WANTED)
        for _ in range((wanted - 1) * _TRIES_FOR_A_BUG):
            if len(trial.bugs) < wanted and (site := self._companion(trial, chance)):
                try:
                    trial = self._with_bug(trial, site, chance)
                except RejectedError:
                    continue
        return self._task(trial, chance)

    def _reach(self, site: Site) -> int:
        return self.project.survey.reach[site[0].path][site[1].line]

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

    def _companion(self, trial: _Trial, chance: random.Random) -> Site | None:
        """Another function's line. One that only failing tests run is likely to be masked."""
        taken = [function for function, _ in trial.bugs]
        failing = sum(self._bits[test] for test in trial.runs[trial.bugs].failed)
        passing = sum(self._bits[test] for test in trial.tests) & ~failing
        wanted, unwanted = (failing, passing) if chance.random() < 0.5 else (passing, 0)
        # The early sites will be other attempts' first bugs, and no bug is used twice.
        late = self._sites[len(self._sites) // 3 :]
        for site in chance.sample(late, min(len(late), 500)):
            reach = self._reach(site)
            fits = (reach & wanted).bit_count() >= 2 and not reach & unwanted
            if fits and site[0] not in taken:
                return site
        return None

    def _with_bug(self, trial: _Trial, site: Site, chance: random.Random) -> _Trial:
        grown = _Trial(trial.tests, (*trial.bugs, site), dict(trial.runs))
        for size in range(len(grown.bugs)):
            for others in combinations(trial.bugs, size):
                grown.runs[*others, site] = self._failing_run((*others, site), trial.tests)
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
        difficulty = self._difficulty(trial, any("masked_by" in bug for bug in bugs))
        self._check_the_whole_suite(trial)
        solution = Tree.from_files({path: project.files.get(path) or b"" for path in planted})
        scenario = {
            "kind": "repair",
            "name": f"Repair {project.name}",
            "description": report(project, trial.runs[trial.bugs], visible),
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
            calls=self._calls(trial, solution),
            hidden=split.hidden,
            truth={"bugs": bugs},
            keys=[f"{f.path}:{m.start}:{m.old}:{m.new}" for f, m in trial.bugs],
            # A failure's message may hold the time, or a temporary file's name.
            unsteady=["description"],
        )

    def _check_the_whole_suite(self, trial: _Trial) -> None:
        """A bug may hang a test that a step does not run, and a grader would wait long for that."""
        project, reach = self.project, reduce(or_, map(self._reach, trial.bugs))
        tests = [test for test in project.tests if reach & self._bits[test]]
        if not set(tests) <= set(trial.tests):
            self._failing_run(trial.bugs, tests)

    def _calls(self, trial: _Trial, solution: Tree) -> Tree:
        recorded = [self.recorder.of(function) for function, _ in trial.bugs]
        recorded += [self.recorder.of_file(path) for path, _ in solution.files()]
        ids = {site: f"bug{number}" for number, site in enumerate(trial.bugs, 1)}
        faulty = {
            tuple(map(ids.__getitem__, bugs)): self.project.with_files(self._planted(bugs))
            for bugs in trial.runs
        }
        if calls := for_repair(self.recorder, recorded, solution, faulty):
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
        fixed, faulty = snippets(self.project.text(function.path), mutation, planted)
        masks = [ids[other] for other in trial.bugs if other != bug and trial.masks(other, bug)]
        return {
            "id": ids[bug],
            "path": function.path,
            "function": function.name,
            "description": mutation.description,
            "fixed": fixed,
            "faulty": faulty,
            **({"masked_by": masks} if masks else {}),
        }

    def _difficulty(self, trial: _Trial, masked: bool) -> Difficulty:
        if masked or len(trial.bugs) == 3:
            return "hard"
        owner, _, name = trial.bugs[0][0].name.rpartition(".")
        mention = re.compile(rf"\b{re.escape(owner if name == '__init__' else name)}\b")
        visible = (test for test in trial.runs[trial.bugs].failed if test not in trial.hidden)
        is_named = any(mention.search(self._hider.source(test)) for test in visible)
        return "easy" if len(trial.bugs) == 1 and is_named else "medium"
