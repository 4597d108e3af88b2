"""Where each function of the start lives now, and whether its logic came along."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from grader_service.analysis.api import Names, is_public
from language_support.python.inside.analysis.facts import MODULE, Statement, Unit

# Tests vouch for the functions they reach, so those may be rewritten more freely.
_KEPT_IF_TESTED = 0.3
_KEPT_IF_UNTESTED = 0.7
_FEWEST_TELLING_MARKS = 4
_SAME_FUNCTION = 0.5
_HELPER_DEPTH = 3


class Place(NamedTuple):
    path: str
    scope: str


def _short(name: str) -> str:
    return name.partition("#")[0].rpartition(".")[2]


def _without(unit: Unit, other: Unit) -> list[Statement]:
    """A unit's statements, less one for each that the other has too."""
    spare = Counter(statement.digest for statement in other.statements)
    rest = []
    for statement in unit.statements:
        spare[statement.digest] -= 1
        if spare[statement.digest] < 0:
            rest.append(statement)
    return rest


def _only_hands_on(statement: Statement, helpers: set[str]) -> bool:
    if statement.relays is None or not helpers.issuperset(statement.relays):
        return False
    return bool(statement.relays) or not statement.branches


class Outline:
    """A project's units, and which of them mention which."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.units: dict[Place, Unit] = {}
        self._named: dict[str, list[Place]] = defaultdict(list)
        for path, facts in names.project.files.items():
            for unit in facts.units:
                place = Place(path, unit.name)
                self.units[place] = unit
                self._named[_short(unit.name)].append(place)
                owner, _, member = unit.name.rpartition(".")
                if owner and member.startswith(("__", "visit_")):
                    self._named[_short(owner)].append(place)

    def named(self, names: Iterable[str]) -> list[Place]:
        return [place for name in names for place in self._named.get(name, ())]

    def reach(self, places: Iterable[Place]) -> set[Place]:
        """These units and all that they mention, at any remove."""
        found = set(places)
        pending, followed = list(found), set[str]()
        while pending:
            names = self.units[pending.pop()].mentions - followed
            followed |= names
            fresh = set(self.named(names)) - found
            found |= fresh
            pending += fresh
        return found


class Lineage:
    def __init__(self, start: Outline, now: Outline, tested: set[Place]) -> None:
        self.start = start
        self.now = now
        self._tested = tested
        self._heirs: dict[Place, Place | None] = {}
        self._cuts: dict[Place, list[Statement]] = {}
        self._tokens: dict[Place, frozenset[int]] = {}

    def _namesake(self, place: Place) -> Place | None:
        """What the unit's old name leads to now."""
        module = self.start.names.project.module_of(place.path)
        if place.scope == MODULE:
            found = Place(self.now.names.paths.get(module, ""), MODULE)
        elif place in self.now.units and self.now.units[place].kind != "value":
            return place
        elif resolved := self.now.names.find(module, place.scope.partition("#")[0]):
            found = Place(resolved.path, resolved.binding.name)
        else:
            return None
        return found if found in self.now.units else None

    @cached_property
    def _namesakes(self) -> dict[Place, Place | None]:
        return {place: self._namesake(place) for place in self.start.units}

    @cached_property
    def newcomers(self) -> list[Place]:
        taken = set(self._namesakes.values())
        return [place for place in self.now.units if place not in taken]

    @cached_property
    def live(self) -> set[Place]:
        """What was there at the start or runs on import, and all that it leads to."""
        modules = (place for place in self.now.units if place.scope == MODULE)
        kept = (heir for place, heir in self._namesakes.items() if heir)
        used = self.now.reach([*kept, *(p for p in modules if p not in self.newcomers)])
        renamed = (self.heir(place) for place, heir in self._namesakes.items() if not heir)
        return used | self.now.reach(filter(None, renamed))

    def heir(self, place: Place) -> Place | None:
        """The unit that took this one's role: its namesake, or the new one most like it."""
        if place not in self._heirs:
            self._heirs[place] = self._namesakes[place] or self._lookalike(place)
        return self._heirs[place]

    def _lookalike(self, place: Place) -> Place | None:
        old = self.start.units[place]
        tokens, name = old.marks | old.habits, _short(old.name).replace("_", "").lower()

        def likeness(other: Place) -> float:
            new = self.now.units[other]
            theirs = new.marks | new.habits
            same_name = _short(new.name).replace("_", "").lower() == name != MODULE
            shared = len(tokens & theirs) / len(tokens | theirs) if tokens | theirs else 0.5
            return shared + same_name if new.kind == old.kind else 0

        best = max(self.newcomers, key=likeness, default=None)
        return best if best and likeness(best) >= _SAME_FUNCTION else None

    def _successors(self, place: Place) -> list[Place]:
        """Its heir or, if it has none, the heirs of the callers that it may have merged into."""
        if heir := self.heir(place):
            return [heir]
        name = _short(place.scope)
        callers = (
            p for p, unit in self.start.units.items() if name in unit.mentions and p != place
        )
        return [heir for caller in callers if (heir := self.heir(caller))]

    def homes(self, place: Place) -> set[Place]:
        """Its successors, and the new helpers that they lead to."""
        homes = set(self._successors(place))
        new = set(self.newcomers)
        pending = list(homes)
        while pending:
            fresh = new.intersection(self.now.named(self.now.units[pending.pop()].mentions)) - homes
            homes |= fresh
            pending += fresh
        return homes

    def _mentions(self, places: Iterable[Place]) -> set[str]:
        return {name for place in places for name in self.now.units[place].mentions}

    def _surviving(self, place: Place) -> frozenset[int]:
        if place not in self._tokens:
            is_function = self.start.units[place].kind == "function"
            homes = self.homes(place) if is_function else set(self.now.units)
            # Logic may have merged with a helper that was already there. One that is newly
            # called may in turn leave some of it to its own helpers.
            names = self._mentions(homes)
            fresh = names - self.start.units[place].mentions if is_function else set()
            for _ in range(_HELPER_DEPTH):
                fresh = self._mentions(self.now.named(fresh)) - names
                names |= fresh
            homes.update(self.now.named(names))
            units = [self.now.units[home] for home in homes]
            self._tokens[place] = frozenset().union(*(u.marks | u.habits for u in units))
        return self._tokens[place]

    def _is_intact(self, place: Place) -> bool:
        old, new = self.start.units[place], self.now.units.get(place)
        return new is not None and old.marks <= new.marks and old.habits <= new.habits

    def is_hollow(self, place: Place) -> bool:
        """Whether a function that did something is now a stub."""
        old, heir = self.start.units[place], self._namesakes[place]
        new = self.now.units[heir] if heir and "#" not in place.scope else old
        is_overloaded = heir and heir._replace(scope=f"{heir.scope}#2") in self.now.units
        is_stub = new.kind == "function" and not new.statements and not is_overloaded
        return old.kind == "function" and bool(old.statements) and is_stub

    def cuts(self, place: Place) -> list[Statement]:
        """A function's statements that were deleted with nothing written to take their place."""
        if place not in self._cuts:
            old, heir = self.start.units[place], self.heir(place)
            new = self.now.units[heir] if heir and old.kind == "function" else old
            before, after = (Counter(s.digest for s in unit.statements) for unit in (old, new))
            gone = before - after if after <= before and new.marks <= old.marks else Counter()
            self._cuts[place] = [s for s in old.statements if s.digest in gone]
        return self._cuts[place]

    def is_cut_at(self, place: Place, line: int) -> bool:
        return any(statement.line <= line <= statement.last for statement in self.cuts(place))

    def is_lost(self, place: Place) -> bool:
        """Whether the unit vanished or was hollowed out, and its logic is nowhere to be found."""
        old = self.start.units[place]
        if old.kind != "function":
            return self._is_container_lost(place)
        if self.is_hollow(place):
            return True
        if self._is_intact(place):
            return False
        if not self._successors(place):
            return True
        surviving, tokens = self._surviving(place), old.marks | old.habits
        if place not in self._tested:
            return len(tokens & surviving) < _KEPT_IF_UNTESTED * len(tokens)
        if len(old.marks) < _FEWEST_TELLING_MARKS:
            return not surviving and len(tokens) >= _FEWEST_TELLING_MARKS
        return len(old.marks & surviving) < _KEPT_IF_TESTED * len(old.marks)

    def _is_container_lost(self, place: Place) -> bool:
        prefix = "" if place.scope == MODULE else f"{place.scope}."
        inside = [
            Place(place.path, unit.name)
            for unit in self.start.names.project.files[place.path].units
            if unit.kind == "function" and unit.name.startswith(prefix)
        ]
        if inside:
            return all(map(self.is_lost, inside))
        return self.heir(place) is None and (place.scope == MODULE or not is_public(place.scope))

    def lost_statements(self, place: Place) -> list[Statement]:
        """The statements whose constants and calls are, for the most part, gone."""
        if deleted := self.cuts(place) or self._weakened(place):
            return deleted
        if self._is_intact(place):
            return []
        surviving, statements = self._surviving(place), self.start.units[place].statements

        def is_gone(marks: tuple[int, ...]) -> bool:
            return 2 * len(surviving.intersection(marks)) < len(marks)

        def is_lost(statement: Statement, following: Statement | None) -> bool:
            if statement.marks or not following or following.line > statement.last:
                return is_gone(statement.marks)
            # A test such as `if n < 0` has no marks of its own, so it goes with what it guards.
            return len(following.marks) > 1 and is_gone(following.marks)

        return [pair[0] for pair in zip_longest(statements, statements[1:]) if is_lost(*pair)]

    def lost_branches(self, place: Place) -> int:
        lost = {*self.lost_statements(place)}
        lines = {statement.line for statement in lost}
        lost.update(s for s in self._unreplaced(place) if s.line not in lines)
        return sum(statement.branches for statement in lost)

    def _unreplaced(self, place: Place) -> list[Statement]:
        """The blocks that are gone, if the rest was only renamed or moved to new helpers."""
        old = self.start.units[place]
        homes = self.homes(place) if old.kind == "function" and self.heir(place) else set()
        helpers = {_short(home.scope) for home in homes} - {_short(place.scope)}
        now = [statement for home in homes for statement in self.now.units[home].statements]
        logic = Counter(s.gist for s in now if not _only_hands_on(s, helpers))
        if not now or not logic <= Counter(statement.gist for statement in old.statements):
            return []
        kept = {statement.gist for statement in now}
        return [s for s in old.statements if s.last > s.end and s.gist not in kept]

    def _weakened(self, place: Place) -> list[Statement]:
        """What is gone, if the only new statements are old tests with parts left out.

        Such a test is given with just the branches that it lost.
        """
        old, heir = self.start.units[place], self.heir(place)
        if not heir or old.kind != "function":
            return []
        new = self.now.units[heir]
        gone, written = _without(old, new), _without(new, old)
        weakened = []
        for statement in written:
            parts = set(statement.conditions)
            whole = next((s for s in gone if parts and parts < set(s.conditions)), None)
            if whole is None:
                return []
            gone.remove(whole)
            weakened.append(whole._replace(branches=whole.branches - statement.branches))
        return weakened + gone if weakened else []
