"""Records calls, and reports them as JSON. Those of one function are varied to kill its mutants."""

from __future__ import annotations

import gc
import json
import os
from typing import Any

from ..calls.entry import run_staged
from ..calls.stage import Stage
from ..workspace import ROOT
from .examples import examples_of
from .mutants import Swapper
from .searching import Mutant, Search
from .seeding import first_trials, withheld_values
from .tracing import Target
from .trials import Bench, Trial

_REPORT = 3
# Many mutants loop for ever, and the first calls have already paid for slow imports.
_SECONDS_FOR_A_VARIED_CALL = 0.5


def main(argv: list[str]) -> int:
    run_staged(_report)


def _report(request: dict[str, Any], stage: Stage) -> int:
    path, *place = request["target"]
    target = Target(ROOT + path, *place)
    bench = Bench(stage, target, frozenset(ROOT + path for path in request["sources"]))
    found: object
    if request["mode"] == "examples":
        found = examples_of(bench, target, request["tests"])
    elif request["mode"] == "varied":
        found = _varied(request, bench, target)
    elif request["mode"] == "unvaried":
        found = _recording(bench, first_trials(bench, request["tests"], to_vary=False))
    else:
        found = _withheld(request, bench)
    with os.fdopen(_REPORT, "w") as report:
        json.dump(found, report)
    return 0


def _withheld(request: dict[str, Any], bench: Bench) -> dict[str, object]:
    observed = withheld_values(bench, request["tests"])
    calls = [{"seed": number} for number in range(len(observed.seeds))]
    recording = {"sites": sorted(observed.sites), "seeds": observed.seeds, "calls": calls}
    return {"recording": recording | {"withheld_only": True}}


def _varied(request: dict[str, Any], bench: Bench, target: Target) -> dict[str, object]:
    swapper = Swapper(target, request["text"])
    gc.freeze()  # A collection in a fork would copy every page.
    search = Search(bench, swapper, first_trials(bench, request["tests"], to_vary=True))
    bench.stage.cpu_seconds = _SECONDS_FOR_A_VARIED_CALL
    mutants = [Mutant(line, text) for line, text in request["mutants"]]
    search.run(mutants, request["most_work"])
    trials = search.chosen(mutants, request["count"])
    return _recording(bench, trials) | {
        "is_new": [search.is_new(trial) for trial in trials],
        "killers": [
            {trials.index(trial): wordless for trial, wordless in mutant.killers.items()}
            for mutant in mutants
        ],
    }


def _recording(bench: Bench, trials: list[Trial]) -> dict[str, object]:
    seeds = list(dict.fromkeys(trial.seed for trial in trials))
    assert bench.scout.describer
    calls = [
        {"seed": seeds.index(t.seed), "changes": t.changes, "wording": not t.accidents}
        for t in trials
    ]
    return {
        "recording": {
            "sites": sorted(bench.scout.sites),
            "shapes": bench.scout.describer.shapes,
            "seeds": seeds,
            "calls": calls,
        },
        "digests": [trial.digests for trial in trials],
    }
