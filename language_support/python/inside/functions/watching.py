"""Runs a project's tests, and reports the plain arguments that some functions were given."""

from __future__ import annotations

import inspect
import json
import os
import sys
from collections import defaultdict
from random import Random
from types import FrameType
from typing import Any

from ..calls.entry import run_staged
from ..calls.probe import Probe
from ..calls.stage import Stage
from ..warm import function_id
from ..workspace import ROOT
from .running import as_json

_REPORT = 3
_CASES_OF_A_TEST = 30
_LOOKS_IN_A_CASE = 20
_CALLS_KEPT = 60


class _Watch:
    def __init__(self, targets: list[tuple[str, int]]) -> None:
        self._targets = {(ROOT + path, line): n for n, (path, line) in enumerate(targets)}
        self.calls: list[dict[str, dict[str, Any]]] = [{} for _ in targets]
        """For each target, by the text of their arguments."""
        self.looks = [0] * len(targets)

    def __call__(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        number = self._targets.get((code.co_filename, code.co_firstlineno))
        is_lazy = code.co_flags & inspect.CO_GENERATOR
        if number is None or self.looks[number] == _LOOKS_IN_A_CASE:
            return None
        if is_lazy and frame.f_lineno != code.co_firstlineno:
            return None  # It resumes.
        self.looks[number] += 1
        names = inspect.getargs(code)
        given = {
            n: frame.f_locals[n]
            for n in (*names.args, names.varargs, names.varkw)
            if n in frame.f_locals
        }
        texts = {name: as_json(_listed(value)) for name, value in given.items()}
        call = {"values": {name: json.loads(text) for name, text in texts.items() if text}}
        call = self.calls[number].setdefault(repr(texts), call)

        def note_the_result(frame: FrameType, event: str, value: object) -> None:
            if event == "return" and value is not None and (text := as_json(value)):
                call["expected"] = json.loads(text)

        frame.f_trace_lines = False
        return note_the_result if all(texts.values()) and not is_lazy else None


def _listed(value: object) -> object:
    return list(value[:50]) if type(value) is range else value


def main(argv: list[str]) -> int:
    run_staged(_report)


def _report(request: dict[str, Any], stage: Stage) -> int:
    watch, probe, chance = _Watch(request["targets"]), Probe((), None), Random(0)
    cases = defaultdict(list)
    for name, item in stage.items.items():
        cases[function_id(item)].append(name)
    for names in map(cases.__getitem__, request["tests"]):
        for name in chance.sample(names, min(len(names), _CASES_OF_A_TEST)):
            watch.looks = [0] * len(watch.looks)
            sys.settrace(watch)
            stage.run(probe, name, ())
            sys.settrace(None)
    kept = [sorted(calls.items()) for calls in watch.calls]
    kept = [chance.sample(calls, min(len(calls), _CALLS_KEPT)) for calls in kept]
    with os.fdopen(_REPORT, "w") as report:
        json.dump([[call for _, call in calls] for calls in kept], report)
    return 0
