"""Runs the tests as they are, to find the sites to observe and the calls to start from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from random import Random

from ..calls.describing import OPAQUE, Describer
from ..calls.stage import is_direct
from ..warm import function_id
from .forks import in_fork
from .harvesting import Harvest
from .instrumenting import direct_call
from .scouting import Learner
from .trials import Bench, Trial

_MOST_CASES = 300
_MOST_WORK = 400_000
_MOST_WORK_UNVARIED = 1_000_000
_WORK_FOR_SEEDS = 150_000
_MOST_SEEDS = 50


@dataclass
class Observed:
    seeds: list[str] = field(default_factory=list)
    sites: set[int] = field(default_factory=set)
    shapes: dict[str, list[str]] = field(default_factory=dict)


def first_trials(bench: Bench, tests: Sequence[str], *, to_vary: bool) -> list[Trial]:
    """Leaves the bench's scout set to observe what repeats."""
    found = in_fork(lambda: _surveyed(bench, cases_of(bench, tests), to_vary), Observed())
    bench.scout.sites |= found.sites
    bench.scout.describer = Describer(found.shapes)
    bench.scout.sites -= in_fork(lambda: _unsteady_sites(bench, found.seeds), set())
    trials = (bench.trial(seed, with_slots=to_vary) for seed in found.seeds)
    return in_fork(lambda: [trial for trial in trials if trial], [])


def withheld_values(bench: Bench, tests: Sequence[str]) -> Observed:
    """The tests as they are, observed only where they compare plain data with a literal."""
    scout, seeds = bench.scout, cases_of(bench, tests)
    scout.describer = None
    for seed in seeds:
        bench.stage.run(scout, seed, ())
    scout.sites |= scout.withheld_sites
    for seed in seeds:
        bench.stage.run(scout, seed, ())
        scout.sites -= {site for site, text in scout.notes if OPAQUE in text}
    return Observed(seeds, scout.sites)


def cases_of(bench: Bench, tests: Sequence[str]) -> list[str]:
    """The test functions take turns, so that one with many cases does not crowd out the rest."""
    cases: dict[str, list[str]] = {test: [] for test in tests}
    for name, item in bench.stage.items.items():
        cases.get(function_id(item), []).append(name)
    for names in cases.values():
        Random(0).shuffle(names)
    return _in_turns(cases.values())[:_MOST_CASES]


def _in_turns(groups: Iterable[Sequence[str]]) -> list[str]:
    return [name for name in chain.from_iterable(zip_longest(*groups)) if name]


def _surveyed(bench: Bench, cases: Sequence[str], to_vary: bool) -> Observed:
    scout, trials = bench.scout, []
    harvest = Harvest(bench.sources)
    bench.tracer.harvest = harvest if to_vary else None
    most_work = _MOST_WORK if to_vary else _MOST_WORK_UNVARIED
    scout.finds_sites = True
    for case in cases:
        harvest.begin_test()
        if bench.spent < most_work and (trial := bench.trial(case)):
            trials.append(trial)
    bench.tracer.harvest = None
    for expression in harvest.expressions:
        with suppress(SyntaxError):
            trial = bench.trial(direct_call(expression)) if bench.spent < 2 * _MOST_WORK else None
            # An object that is built afresh may not be ready for the call.
            if trial and not trial.accidents:
                trials.append(trial)
    scout.finds_sites = False
    seeds = _most_telling(trials)
    return Observed(seeds, scout.sites, _steady_shapes(bench, seeds))


def _steady_shapes(bench: Bench, seeds: Sequence[str]) -> dict[str, list[str]]:
    """The public attributes, less those that hold something new each time, such as a random id."""
    first, second = Learner(), Learner()
    for learner in (first, second):
        bench.scout.describer = learner
        for seed in seeds:
            bench.stage.run(bench.scout, seed, ())
    unsteady = {value[:2] for value in first.values ^ second.values}
    return {
        name: [attribute for attribute in shape if (name, attribute) not in unsteady]
        for name, shape in second.shapes.items()
    }


def _most_telling(trials: Sequence[Trial]) -> list[str]:
    """A test and a direct call for each path, the cheapest first, and then some of the rest."""
    chosen: list[str] = []
    known: set[tuple[bool, int]] = set()
    for trial in sorted(trials, key=lambda trial: trial.work):
        paths = {(is_direct(trial.seed), path) for path in trial.paths}
        if not paths <= known:
            known |= paths
            chosen.append(trial.seed)
    rest = defaultdict(list)
    for trial in trials:
        if trial.seed not in chosen:
            rest[is_direct(trial.seed)].append(trial.seed)
    work = {trial.seed: trial.work for trial in trials}
    spent = sum(work[seed] for seed in chosen)
    for seed in _in_turns(rest.values()):
        if len(chosen) < _MOST_SEEDS and spent + work[seed] < _WORK_FOR_SEEDS:
            chosen.append(seed)
            spent += work[seed]
    return chosen


def _unsteady_sites(bench: Bench, seeds: Sequence[str]) -> set[int]:
    """One that shows the time, say. The rest of its driver is still of use."""

    def notes(seed: str) -> set[tuple[int, str]]:
        bench.stage.run(bench.scout, seed, ())
        return set(bench.scout.notes)

    first = [notes(seed) for seed in seeds]
    return {site for seed, seen in zip(seeds, first, strict=True) for site, _ in seen ^ notes(seed)}
