"""Varies calls in rounds, guided by new paths through the target and by its surviving mutants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TypeVar

from ..calls.probe import Change
from .forks import in_fork
from .mutants import Swapper
from .trials import Bench, Trial
from .varying import Variations

Value = TypeVar("Value")

_TRIES_IN_A_ROUND = 200
_ROUNDS = range(1, 12)
_PATIENCE = 4
_WORK_IN_A_ROUND = 250_000
_CHANGES_AT_ONCE = (1, 1, 1, 2, 2, 3)
_SHARE_OF_STRANGERS = 0.15
_MOST_CHANGES = 8
_KILLERS_WANTED = 2
_CALLS_TRIED_ON_A_MUTANT = 150


@dataclass
class Mutant:
    line: int
    text: str
    killers: dict[Trial, bool] = field(default_factory=dict)
    """For each, whether it tells the difference without reading any wording."""
    tried: int = 0
    """How many of the search's calls it has met."""

    @property
    def is_settled(self) -> bool:
        """A call that no test makes is wanted, since a test's answer can be read off the test."""
        return any(wordless and trial.changes for trial, wordless in self.killers.items())


class Search:
    def __init__(self, bench: Bench, swapper: Swapper, seeds: list[Trial]) -> None:
        self.trials = list(seeds)
        """Every call so far that the target accepts, and that has an outcome of its own."""
        self._bench = bench
        self._swapper = swapper
        self._seeds = {trial.seed: trial for trial in seeds}
        self._variations = Variations(swapper.constants)
        self._variations.learn(slot for trial in seeds for slot in trial.slots)
        self._repeats: dict[Trial, bool] = {}

    def run(self, mutants: Sequence[Mutant], most_work: int) -> None:
        alive, fruitless = list(mutants), 0
        for number in range(_ROUNDS.stop):
            lines = sorted({mutant.line for mutant in alive})
            self.trials += self._apart(partial(self._round, number, lines)) or []
            for mutant in alive:
                self._hunt(mutant)
            fruitless = 0 if any(mutant.is_settled for mutant in alive) else fruitless + 1
            alive = [mutant for mutant in alive if not mutant.is_settled]
            is_done = not alive or fruitless == _PATIENCE or self._bench.spent > most_work
            if is_done and number >= _ROUNDS.start:
                break

    def chosen(self, mutants: Sequence[Mutant], count: int) -> list[Trial]:
        """The killers, then a call for each path, then others up to `count`."""
        kept = dict.fromkeys(trial for mutant in mutants for trial in mutant.killers)
        usable = [trial for trial in self.trials if self._repeats.get(trial, True)]
        Random(0).shuffle(usable)
        for depth in (1, 3, len(usable)):
            uses = Counter(path for trial in kept for path in trial.paths)
            for trial in usable:
                is_needed = min(uses[path] for path in trial.paths) < depth
                if len(kept) < count and trial not in kept and is_needed:
                    kept[trial] = None
                    uses.update(trial.paths)
        return [trial for trial in self.trials if trial in kept]

    def is_new(self, trial: Trial) -> bool:
        """Whether its outcome differs from that of the call which it was varied from."""
        return trial.digests.wordless != self._seeds[trial.seed].digests.wordless

    def _apart(self, work: Callable[[], Value]) -> Value | None:
        """In a fork. Work that crashes is charged as a whole round."""
        bench = self._bench
        crashed: tuple[Value | None, int] = None, bench.spent + _WORK_IN_A_ROUND
        value, bench.spent = in_fork(lambda: (work(), bench.spent), crashed)
        return value

    def _round(self, number: int, lines: list[int]) -> list[Trial]:
        bench, chance = self._bench, Random(number)
        self._variations.chance = chance
        uses = Counter(path for trial in self.trials for path in trial.paths)
        outcomes = {(trial.seed, trial.digests) for trial in self.trials}
        parents = [trial for trial in self.trials if trial.slots]
        reached = {line for trial in self.trials for line in trial.lines}
        found, limit = [], bench.spent + _WORK_IN_A_ROUND
        for _ in range(_TRIES_IN_A_ROUND if parents else 0):
            if bench.spent > limit:
                break
            parent = _parent(parents, uses, lines, chance)
            is_strange = chance.random() < _SHARE_OF_STRANGERS
            changes = self._varied(parent, chance, is_strange)
            trial = bench.trial(parent.seed, changes) if changes != parent.changes else None
            if not trial or not self._is_accepted(trial, is_strange, reached):
                continue
            reached |= trial.lines
            is_new_path = not trial.paths <= uses.keys()
            if is_new_path or (trial.seed, trial.digests) not in outcomes:
                outcomes.add((trial.seed, trial.digests))
                uses.update(trial.paths)
                found.append(trial)
                if not (is_strange or trial.lets_through) and (
                    is_new_path or chance.random() < 0.1
                ):
                    again = bench.trial(trial.seed, changes, with_slots=True)
                    trial.slots = again.slots if again else []
                if trial.slots:
                    parents.append(trial)
        return found

    def _is_accepted(self, trial: Trial, is_strange: bool, reached: set[int]) -> bool:
        """Whether the target says what to do with such input, and so a rewrite must do the same."""
        if trial.lets_through:
            return True
        has_its_own_branch = not trial.lines <= reached
        is_clean = trial.accidents <= self._seeds[trial.seed].accidents
        return is_clean and (has_its_own_branch or not is_strange)

    def _varied(self, parent: Trial, chance: Random, is_strange: bool) -> tuple[Change, ...]:
        changes = {change[:3]: change for change in parent.changes}
        wanted, weights = chance.choice(_CHANGES_AT_ONCE), [slot.weight for slot in parent.slots]
        wanted, vary = (
            (1, self._variations.stranger) if is_strange else (wanted, self._variations.of)
        )
        for slot in chance.choices(parent.slots, weights, k=4 * wanted):
            with suppress(ArithmeticError, TypeError, ValueError):
                if wanted and (value := vary(slot)) and value != slot.value:
                    changes[slot[:3]] = Change(slot.site, slot.turn, slot.key, value)
                    wanted -= 1
        return tuple(changes.values())[-_MOST_CHANGES:]

    def _hunt(self, mutant: Mutant) -> None:
        unmet = [t for t in self.trials[mutant.tried :] if mutant.line in t.lines]
        mutant.tried = len(self.trials)
        # Varied calls come first, those with a path of their own before the others.
        unmet.sort(key=lambda trial: (not trial.changes, not trial.slots))
        unmet[_CALLS_TRIED_ON_A_MUTANT:] = [t for t in unmet[_CALLS_TRIED_ON_A_MUTANT:] if t.slots]
        if not unmet:
            return
        differing = self._apart(partial(self._differing, mutant, unmet)) or {}
        for index, wordless in differing.items():
            if self._does_repeat(unmet[index]):
                mutant.killers[unmet[index]] = wordless

    def _differing(self, mutant: Mutant, trials: list[Trial]) -> dict[int, bool]:
        found: dict[int, bool] = {}
        with suppress(ValueError, SyntaxError):
            self._swapper.install(mutant.text)
            for index, trial in enumerate(trials):
                digests = self._bench.repeat(trial)
                wordless = not digests or digests.wordless != trial.digests.wordless
                is_worded = not trial.accidents and not (found or mutant.killers)
                if wordless or (is_worded and digests != trial.digests):
                    found[index] = wordless
                if not digests or sum(found.values()) == _KILLERS_WANTED:
                    break
        return found

    def _does_repeat(self, trial: Trial) -> bool:
        """An outcome may have come from what an earlier call left behind."""
        if trial not in self._repeats:
            alone = in_fork(partial(self._bench.repeat, trial), None)
            self._repeats[trial] = alone == trial.digests
        return self._repeats[trial]


def _parent(parents: list[Trial], uses: Counter[int], lines: list[int], chance: Random) -> Trial:
    """Mostly one that reaches a living mutant's line, or comes nearest. Rare and cheap is best."""
    if lines and chance.random() < 0.7:
        line = chance.choice(lines)
        nearest = max((n for parent in parents for n in parent.lines if n <= line), default=0)
        parents = [parent for parent in parents if nearest in parent.lines] or parents
    parents = chance.sample(parents, min(len(parents), 8))
    weights = [(min(uses[path] for path in p.paths) * p.work) ** -0.5 for p in parents]
    return chance.choices(parents, weights)[0]
