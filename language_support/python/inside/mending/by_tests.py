"""Searches for a repair of the project in the workspace, by its tests."""

from __future__ import annotations

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..calls.entry import config
from ..calls.probe import Probe
from ..calls.stage import Stage
from ..workspace import ROOT, prepare_process
from .searching import Search, Verdict

_MOST_CASES = 300
_WORK_FOR_A_TEST = 600
_SECONDS_FOR_A_TRY = 0.3


class _Judge(Probe):
    def __init__(self, stage: Stage) -> None:
        super().__init__((), None)
        self._stage = stage
        self._verdict = Verdict.PASSES

    def ended_by(self, error: BaseException) -> None:
        is_wrong = isinstance(error, AssertionError | pytest.fail.Exception)
        self._verdict = Verdict.FAILS if is_wrong else Verdict.CRASHES

    def verdict_of(self, test: str) -> Verdict:
        self._verdict = Verdict.PASSES
        return self._verdict if self._stage.run(self, test, ()) else Verdict.HANGS


def main(argv: list[str]) -> int:
    request = json.load(sys.stdin)
    prepare_process(request["python_path"])
    Stage(partial(_search, request)).open(config, request["tests"], request["args"])


def _search(request: dict[str, Any], stage: Stage) -> int:
    judge = _Judge(stage)
    tests = sorted(stage.items, key=judge.verdict_of)
    # With too many cases, it keeps as many that fail as that pass.
    tests[_MOST_CASES // 2 : -_MOST_CASES // 2] = []
    paths = [ROOT + path for path in request["sources"]]
    sources = {path: Path(path).read_text("utf-8-sig", "replace") for path in paths}
    stage.cpu_seconds = _SECONDS_FOR_A_TRY
    checks = [partial(judge.verdict_of, test) for test in tests]
    Search(sources, checks, _WORK_FOR_A_TEST, request["settings"]).run()
    return 0
