"""Reads calls from stdin, and reports a line of JSON for each. No expected outcome is here."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from ..bytecode import Bytecode
from ..warm import blank_config
from ..workspace import prepare_process
from .describing import Describer
from .probe import Probe
from .stage import Stage

_REPORT = 3
# The service keeps nothing from a job that exits with this.
_TIMEOUT_STATUS = 124
_MOST_OVERRUNS = 3

config = blank_config()
bytecode = Bytecode()
bytecode.install()


def main(argv: list[str]) -> int:
    run_staged(_replay)


def run_staged(work: Callable[[dict[str, Any], Stage], int]) -> NoReturn:
    """Reads the request, collects its drivers, and exits with the status of `work`."""
    request = json.load(sys.stdin)
    bytecode.load(request["bytecode"])
    prepare_process(request["python_path"])
    Stage(partial(work, request)).open(config, request["files"], request["args"])


def _replay(request: dict[str, Any], stage: Stage) -> int:
    calls = []
    for recording in request["recordings"]:
        describer = None if recording["withheld_only"] else Describer(recording["shapes"])
        probe = Probe(frozenset(recording["sites"]), describer)
        calls += [(probe, recording["seeds"][c["seed"]], c["changes"]) for c in recording["calls"]]
    numbered, overruns = list(enumerate(calls)), 0
    with os.fdopen(_REPORT, "w") as report:
        for number, call in numbered[:: -1 if request["backwards"] else 1]:
            if digests := stage.run(*call):
                print(json.dumps({"call": number, **digests._asdict()}), file=report, flush=True)
            overruns += stage.overran
            if overruns == _MOST_OVERRUNS:
                break
        if bytecode.recording:
            print(json.dumps({"bytecode": bytecode.dump()}), file=report)
    return _TIMEOUT_STATUS if overruns else 0
