"""Finds the restructurings that a project lends itself to. It runs none of the code."""

from __future__ import annotations

import functools
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from language_support.python.imports import imported_among
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.workbench import Workbench
from task_builder.build.generators.restructure.code import Code, UnfitError, Use
from task_builder.build.generators.restructure.copies import Caller
from task_builder.build.generators.restructure.relocation import (
    anchors_near,
    with_a_move,
    with_a_split,
)
from task_builder.build.generators.restructure.reworks import (
    MOST_CALLERS,
    RETIREMENTS,
    Rework,
    new_signature,
)
from task_builder.build.generators.restructure.undoing import LEAST_ROOM, room_for
from task_builder.build.preparation.project import Project

_log = logging.getLogger(__name__)

SORTS = ("split", "move", "signature", "merge", "replace")
_REWORKS = ("signature", *RETIREMENTS)
_RELOCATIONS = {"split": (2, with_a_split), "move": (1, with_a_move)}
# A smaller body could be pasted into its callers, and no one could call that wrong.
_LEAST_LOGIC = 10
_MOST_LINES = 80
# One function gives up to so many replace tasks, each for another caller.
_MOST_REPLACED = 3
_OF_BUILT_INS = frozenset(name for sort in (str, list, dict, set, int) for name in dir(sort))


class Planner(Workbench):
    def __init__(self, project: Project, seed: int) -> None:
        super().__init__(project, seed)
        self.code = Code(project.files, project.modules, project.python_path, _own_tests(project))
        self._by_scope = {(f.module.path, f.scope): f for f in self.functions}
        self._namesakes = Counter(
            function.name.rpartition(".")[2] for function in project.functions
        )

    def plans(self) -> Iterator[tuple[Definition, Rework]]:
        """The sorts take turns. Changes within one file come after all the others."""
        used: set[str] = set()
        turns = chain.from_iterable(zip_longest(*(self.of_sort(sort, used) for sort in SORTS)))
        narrow = []
        for found, rework in filter(None, turns):
            if len(rework.start.differing(rework.reference)) > 1:
                yield found, rework
            else:
                narrow.append((found, rework))
        yield from narrow

    def of_sort(self, sort: str, used: set[str]) -> Iterator[tuple[Definition, Rework]]:
        """`used` holds the changes that earlier plans have made, and gains those of these."""
        chance, deck = self.chance(sort), list(self._calls)
        chance.shuffle(deck)
        deck.sort(key=lambda f: all(use.file.path == f.module.path for use in self._calls[f]))
        count, relocated = _RELOCATIONS.get(sort, (0, None))
        for found in deck:
            path = found.module.path
            anchors = anchors_near(self.code, found, count, used, chance) if count else []
            if (count and not anchors) or (sort == "signature" and len(self._calls[found]) < 2):
                continue
            for name in chance.sample(_REWORKS, len(_REWORKS)) if count else [sort]:
                key = f"{name} {path}::{found.scope}"
                turn = sum(f"{key} {number}" in used for number in range(_MOST_REPLACED))
                if turn >= (_MOST_REPLACED if name == "replace" else 1):
                    continue
                try:
                    callers = [c for c in self._callers(found) if f"{key} {c.key}" not in used]
                    rework = self._rework(found, name, callers, chance.random())
                    rework = relocated(rework, found, anchors, chance) if relocated else rework
                except UnfitError:
                    continue
                except Exception:  # Code that a change did not foresee must not end a long build.
                    _log.debug("a plan failed", exc_info=True)
                    continue
                done = [c.key for c in callers if c.calls[0] in rework.calls]
                used.update(f"{key} {each}" for each in (turn, *done))
                used.update(f"{path}::{anchor}" for anchor in anchors)
                deck += [found] * (sort == "replace")
                yield found, rework
                break

    @functools.cached_property
    def _calls(self) -> dict[Definition, list[Use]]:
        """Each function that could be reworked, with the calls of it that the tests make."""
        calls = {}
        for found in self.functions:
            name = found.node.name
            is_clear = self._namesakes[name] == 1 and not name.startswith("__")
            is_short = found.last - found.first < _MOST_LINES
            if is_clear and is_short and not (found.owner and name in _OF_BUILT_INS):
                uses = [use for use in self.code.naming(name) if use.reference.use == "call"]
                is_recursive = any(self.caller(use) is found for use in uses)
                tested = [use for use in uses if self._is_tested(use) and self._means(use, found)]
                untested = {use.reference.scope for use in uses if use not in tested}
                tested = [use for use in tested if use.reference.scope not in untested]
                if tested and not is_recursive and self._logic(found) >= _LEAST_LOGIC:
                    calls[found] = tested
        return calls

    def caller(self, use: Use) -> Definition | None:
        parts = use.reference.scope.split(".")
        scopes = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
        return next(filter(None, (self._by_scope.get((use.file.path, s)) for s in scopes)), None)

    def _callers(self, found: Definition) -> list[Caller]:
        """Those in other files come first."""
        callers = []
        for each in dict.fromkeys(filter(None, map(self.caller, self._calls[found]))):
            calls = tuple(use for use in self._calls[found] if self.caller(use) is each)
            reach = self.project.survey.reach[each.module.path]
            spans = (span for span in each.statement_lines if reach.keys().isdisjoint(span))
            callers.append(Caller(each, calls, {each.module.line(s[0]).strip() for s in spans}))
        return sorted(callers, key=lambda caller: caller.found.module is found.module)

    def _is_tested(self, use: Use) -> bool:
        reach = self.project.survey.reach.get(use.file.path, {})
        return bool(self.caller(use)) and use.reference.line in reach

    def _means(self, use: Use, found: Definition) -> bool:
        """A function is called by a name that leads into the project, and a method on an object."""
        top = self.code.file(found.module.path).name.partition(".")[0]
        written = use.file.of(use.node.func)  # type: ignore[attr-defined]
        return "." in written if found.owner else use.reference.target.startswith(f"{top}.")

    def _logic(self, found: Definition) -> int:
        return self._sizes(self.code, (found.module.path,))[found.scope]

    @staticmethod
    @functools.lru_cache(maxsize=64)
    def _sizes(code: Code, paths: tuple[str, ...]) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for each in code.definitions(paths):
            sizes[each.scope] += each.logic
        return sizes

    def _rework(
        self, found: Definition, sort: str, callers: Sequence[Caller], seed: float
    ) -> Rework:
        name, calls = found.node.name, self._calls[found]
        if sort == "signature":
            uses = [use for use in self.code.naming(name) if use.reference.use != "import"]
            is_internal = not self.code.others_with(name) and (not found.owner or name[0] == "_")
            scopes = {use.reference.scope for use in calls}
            if not is_internal or uses != calls or len(scopes) > MOST_CALLERS:
                raise UnfitError
            rework = new_signature(self.code, found, calls, seed)
        else:
            rework = RETIREMENTS[sort](self.code, found, callers, seed)
        self.max_growth(found, rework)
        return rework

    def max_growth(self, found: Definition, rework: Rework) -> int:
        """Room for other honest solutions, and none for the old code. Raises UnfitError."""
        paths = tuple(rework.start.differing(rework.reference))
        before, after = (self._sizes(code, paths) for code in (rework.start, rework.reference))
        going = [name for change in rework.changes for name in change.get("functions", ())]
        smallest = min(before[name] for name in going or [found.scope])
        needed = (after - before).total()
        if smallest - needed < 2 * LEAST_ROOM:
            raise UnfitError
        return needed + room_for(smallest - needed)


def _own_tests(project: Project) -> tuple[str, ...]:
    """The test files that no other file imports."""
    paths = dict.fromkeys(test.partition("::")[0] for test in project.tests)
    python = [path for path, _ in project.files.files() if path.endswith(".py")]
    shared = imported_among(paths, python, project.files)
    return tuple(path for path in paths if path in python and path not in shared)
