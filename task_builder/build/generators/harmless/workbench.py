"""What the generators that rewrite functions have in common."""

from __future__ import annotations

import functools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from language_support.python.inside.structure.facts import module_name
from task_builder.build.generators.base import (
    MAX_STEPS,
    Attempt,
    Candidate,
    Generator,
    RejectedError,
)
from task_builder.build.generators.harmless.modules import WORD, Definition, Module
from task_builder.build.preparation.project import Function, Project
from task_builder.recording.assembling import LEAST_STRENGTH, for_refactoring, strength
from task_builder.recording.recorder import Recorded
from whetstone.tasks.scenario import Difficulty
from whetstone.trees import Tree

_RULES = """\
Only {path} is graded, with any new module beside it that it imports. The tests are read-only, and \
those that pass must keep passing. The final grade also makes calls that no test makes, and their \
results, exceptions and messages must stay the same. Keep the public names and their parameters."""
_LOADING_FILE = "test_that_it_loads.py"
_LOADING_TEST = """\
import importlib


def test_it_loads():
    assert importlib.import_module("{module}")
"""
_TOO_WEAK = f"its grade catches under {LEAST_STRENGTH:.0%} of the mutants"
# Below this, recording seldom finds enough to check a function with.
LEAST_TESTED = 0.7

# Every row of a project reads the same files.
_module = functools.lru_cache(maxsize=1024)(Module)


def difficulty_of(amount: int, easy: int, medium: int) -> Difficulty:
    """`easy` and `medium` are the most that each label allows."""
    return "easy" if amount <= easy else "medium" if amount <= medium else "hard"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def planned(plans: Iterable[Callable[[], Attempt | None]]) -> Iterator[Attempt]:
    """Leaves out the plans that come to nothing. One that fails does so as its attempt."""
    for plan in plans:
        try:
            attempt = plan()
        except Exception as error:
            attempt = functools.partial(_fail, error)
        if attempt:
            yield attempt


def _fail(error: Exception) -> Candidate:
    raise error


class Workbench(Generator):
    def __init__(self, project: Project, seed: int) -> None:
        super().__init__(project, seed)
        self.modules = [_module(path, project.files.read(path) or b"") for path in project.modules]
        known = {(f.path, f.first_line): f for f in project.functions}
        self.functions: dict[Definition, Function] = {
            found: known[module.path, found.first]
            for module in self.modules
            for found in module.functions
            if (module.path, found.first) in known and found.parses_alone
        }

    @functools.cached_property
    def mentions(self) -> Counter[str]:
        """How often each word occurs in all of the project's Python, tests included."""
        words: Counter[str] = Counter()
        for path, entry in self.project.files.files():
            if path.endswith((".py", ".pyi")):
                words.update(WORD.findall(entry.node.data.decode(errors="replace")))
        return words

    def tested_share(self, found: Definition) -> float:
        """Of its statements, those that some test runs."""
        reach = self.project.survey.reach.get(found.module.path, {})
        lines = found.statement_lines
        return sum(any(n in reach for n in span) for span in lines) / max(len(lines), 1)

    def hands(
        self, deck: Iterable[Definition], sizes: Sequence[int], chance: Random
    ) -> list[list[Definition]]:
        """Deals each function once, into groups that share a file."""
        piles = defaultdict(list)
        for found in deck:
            piles[found.module].append(found)
        hands = []
        for pile in piles.values():
            chance.shuffle(pile)
            while pile:
                size = chance.choice(sizes)
                hands.append(sorted(pile[:size], key=lambda found: found.first))
                del pile[:size]
        chance.shuffle(hands)
        return hands

    def checkable(self, hand: Sequence[Definition]) -> list[Definition]:
        """As many of these as a final grade can check well enough."""
        recorded = {found: self.recorder.of(self.functions[found]) for found in hand}
        kept = [found for found in hand if recorded[found].recording.calls]
        while kept and strength([recorded[found] for found in kept]) < LEAST_STRENGTH:
            kept.remove(min(kept, key=lambda found: strength([recorded[found]])))
        if not kept:
            raise RejectedError(_TOO_WEAK)
        return kept

    def tests_for(self, definitions: Sequence[Definition], chance: Random) -> list[str]:
        project = self.project
        places = [(found.module.path, found.first, found.last) for found in definitions]
        if tests := project.scope(places, chance):
            return tests
        if nearby := project.tests_reaching(places[0][0]):
            return project.filled([project.cheapest(nearby, [])], nearby)
        raise RejectedError("no test runs its file")

    def refactoring(
        self,
        definitions: Sequence[Definition],
        start: bytes | None,
        chance: Random,
        *,
        name: str,
        description: str,
        graders: Mapping[str, Mapping[str, Any]],
        difficulty: Difficulty,
        keys: Sequence[str],
        also_tested: Sequence[Definition] = (),
        truth: Mapping[str, Any] | None = None,
        recorded: Sequence[Recorded] = (),
        reference: bytes | None = None,
        hides_tests: bool = False,
    ) -> Candidate:
        """A task on one file, which begins as `start` and has the original for its reference.

        With no `start`, the task is the file as it is, and has no reference. `recorded` stands
        in for the recordings of the original functions, and `reference` for the original file.
        With `hides_tests`, the agent gets one test that loads the file, in place of the project's.
        """
        project, path = self.project, definitions[0].module.path
        tests = self.tests_for([*definitions, *also_tested], chance)
        repo, solution = project.files, None
        if start is not None:
            repo = project.with_files({path: start})
            solution = Tree.from_files({path: reference or project.files.get(path) or b""})
            run = project.run_tests(repo, tests)
            if not run.all_passed or len(run.passed) != len(tests):
                detail = next(iter((run.unloaded | run.failed).values()), run.stderr)
                raise RejectedError("the rewritten code fails a test", detail)
        recorded = recorded or [self.recorder.of(self.functions[found]) for found in definitions]
        if strength(recorded) < LEAST_STRENGTH:
            raise RejectedError(_TOO_WEAK)
        recorded = [*recorded, self.recorder.of_file(path)]
        calls = for_refactoring(self.recorder, recorded, repo, project.files if solution else None)
        settings, hidden = self.suite_settings(tests), None
        if hides_tests:
            hidden = Tree.of({}).changed({p: project.files.get(p) for p in project.test_files})
            own = posixpath.join(posixpath.dirname(tests[0].partition("::")[0]), _LOADING_FILE)
            text = _LOADING_TEST.format(module=module_name(path, project.python_path))
            repo = repo.changed(dict.fromkeys(project.test_files)).changed({own: text.encode()})
            settings = self.suite_settings([f"{own}::test_it_loads"], [own])
        scenario = {
            "kind": "refactor",
            "name": name,
            "description": f"{description}\n\n{_RULES.format(path=path)}",
            "max_steps": MAX_STEPS[difficulty],
            "graders": {**graders, "symbol": {"weight": 0.1}, "coverage": {"weight": 0.1}},
            **settings,
            "source_paths": [path],
        }
        return self.candidate(
            scenario,
            difficulty=difficulty,
            functions=[self.functions[found] for found in definitions],
            repo=repo,
            solution=solution,
            hidden=hidden,
            truth=truth,
            calls=calls,
            keys=keys,
        )
