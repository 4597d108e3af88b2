"""Searches for a repair of a small program, by its visible cases."""

from __future__ import annotations

import json
import sys
from functools import partial
from typing import Any

from ..cases.call import FILENAME
from ..functions.running import Case, agrees, limit_process, loaded, outcome_of
from .searching import Search, Verdict

_WORK_FOR_A_CASE = 60


def main(argv: list[str]) -> int:
    request = json.load(sys.stdin)
    limit_process()
    names = loaded(request["source"])
    checks = [partial(_verdict_of, names[request["function"]], case) for case in request["cases"]]
    Search({FILENAME: request["source"]}, checks, _WORK_FOR_A_CASE, request["settings"]).run()
    return 0


def _verdict_of(function: Any, case: Case) -> Verdict:
    outcome = outcome_of(function, case)
    if outcome.hung:
        return Verdict.HANGS
    if agrees(case, outcome):
        return Verdict.PASSES
    return Verdict.CRASHES if outcome.error else Verdict.FAILS
