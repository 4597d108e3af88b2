"""Reports what some snippets give: those in the request, and those written from its calls."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import partial
from typing import Any

from ..calls.entry import run_staged
from ..calls.stage import Stage
from ..recording.forks import in_fork
from ..workspace import ROOT
from .narrating import Narrator
from .showing import Shown, show

_REPORT = 3
_SNIPPETS_FROM_A_CALL = 12
_MOST_SNIPPETS = 100


def main(argv: list[str]) -> int:
    run_staged(_report)


def _report(request: dict[str, Any], stage: Stage) -> int:
    snippets: list[str] = request.get("snippets", [])
    snippets = snippets or in_fork(partial(_narrated, request, stage), snippets)
    with os.fdopen(_REPORT, "w") as report:
        json.dump({text: in_fork(partial(show, text), Shown()) for text in snippets}, report)
    return 0


def _narrated(request: dict[str, Any], stage: Stage) -> list[str]:
    narrator = Narrator(frozenset(ROOT + path for path in request["sources"]))
    found: dict[str, None] = {}
    for seed, changes in request["calls"]:
        if len(found) < _MOST_SNIPPETS and stage.run(narrator, seed, changes):
            with suppress(Exception):
                new = [text for text in dict.fromkeys(narrator.snippets()) if text not in found]
                # A test's later steps are the likelier to show what went wrong.
                found |= dict.fromkeys(new[-_SNIPPETS_FROM_A_CALL:])
    return list(found)
