"""Grows the cases of a program, or says which of them each of some programs fails."""

from __future__ import annotations

import json
import os
import sys

from .running import Case, agrees, limit_process, loaded, outcome_of
from .varying import Cases

_REPORT = 3


def main(argv: list[str]) -> int:
    request = json.load(sys.stdin)
    limit_process()
    name, found = request["function"], list[object]()
    if "calls" in request:
        found += Cases(loaded(request["source"]), name).grown(
            request["calls"], request["constants"]
        )
    else:
        found += (_failing(source, name, request["cases"]) for source in request["sources"])
    with os.fdopen(_REPORT, "w") as report:
        json.dump(found, report)
    return 0


def _failing(source: str, name: str, cases: list[Case]) -> list[int] | None:
    """None if the program hangs, or does not load."""
    try:
        function = loaded(source)[name]
    except Exception:
        return None
    failing = []
    for number, case in enumerate(cases):
        outcome = outcome_of(function, case)
        if outcome.hung:
            return None
        if not agrees(case, outcome):
            failing.append(number)
    return failing
