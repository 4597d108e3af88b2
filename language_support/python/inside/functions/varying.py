"""Grows a function's cases from the calls that its tests and its docstring make."""

from __future__ import annotations

import dis
import doctest
import inspect
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from types import FrameType
from typing import Any

from ..calls.probe import evaluated
from ..cases.call import FILENAME
from ..recording.scouting import Slot
from ..recording.varying import Variations
from .running import Case, Overrun, agrees, as_json, outcome_of

_TRIES = 500
_MOST_CASES = 120
_CASES_ON_A_PATH = 40
_MOST_LINES_RUN = 3000
_LEAST_AGREEING = 0.9
_RAISE = dis.opmap["RAISE_VARARGS"]

Values = dict[str, Any]
"""A call's arguments, by parameter."""


class Cases:
    def __init__(self, names: dict[str, Any], name: str) -> None:
        self._names, self._name, self._function = names, name, names[name]
        self._signature = inspect.signature(self._function)
        self._tried: set[str] = set()
        self._paths: Counter[tuple[int, ...]] = Counter()
        self._found: list[tuple[Values, Case]] = []

    def grown(self, calls: list[dict[str, Any]], constants: list[object]) -> list[Case]:
        """Each has the `lines` that it runs. There are none if the project's function differs.

        That happens where it rests on state which the project sets up elsewhere.
        """
        known = [(self._add(call["values"], is_seen=True), call) for call in calls]
        same = [
            agrees(call, outcome_of(self._function, case))
            for case, call in known
            if case and "expected" in call
        ]
        if sum(same) < _LEAST_AGREEING * len(same):
            return []
        for values in self._examples():
            self._add(values, is_seen=True)
        variations, chance = Variations(constants), Random(0)
        variations.learn(slot for values, _ in self._found for slot in self._slots(values))
        for _ in range(_TRIES if self._found and self._signature.parameters else 0):
            # A call on a rare path is the likeliest to lead to another.
            weights = [1 / self._paths[tuple(case["lines"])] for _, case in self._found]
            values = dict(chance.choices(self._found, weights)[0][0])
            with suppress(ArithmeticError, IndexError, TypeError, ValueError):
                for slot in chance.choices(list(self._slots(values)), k=chance.choice((1, 1, 2))):
                    if new := variations.of(slot):
                        values[slot.name] = evaluated(new)
                self._add(values, is_seen=False)
        turns: Counter[tuple[int, ...]] = Counter()

        def turn(case: Case) -> int:
            turns[tuple(case["lines"])] += 1
            return turns[tuple(case["lines"])]

        return sorted((case for _, case in self._found), key=turn)[:_MOST_CASES]

    def _examples(self) -> list[Values]:
        seen: list[Values] = []

        def note(*given: Any, **named: Any) -> list[Any]:
            given = tuple(list(v[:50]) if type(v) is range else v for v in given)
            seen.append(dict(self._signature.bind(*given, **named).arguments))
            return []

        names = self._names | {self._name: note}
        with suppress(ValueError):
            for example in doctest.DocTestParser().get_examples(self._function.__doc__ or ""):
                outcome_of(lambda text=example.source: exec(text, names), {})
        return seen

    def _slots(self, values: Values) -> Iterator[Slot]:
        for name, p in self._signature.parameters.items():
            default = repr(p.default) if as_json(p.default) else None
            if name in values or default:
                value, annotation = values.get(name, p.default), str(p.annotation)
                yield Slot(
                    0, 0, name, name, repr(value), type(value).__name__, default, annotation, 1
                )

    def _add(self, values: Values, *, is_seen: bool) -> Case | None:
        """A call is kept if it gives plain data, or ends in one of the program's own `raise`s."""
        case = self._arguments(values)
        if not case or repr(case) in self._tried:
            return None
        self._tried.add(repr(case))
        lines: list[int] = []

        def follow(frame: FrameType, event: str, argument: object) -> Any:
            if frame.f_code.co_filename != FILENAME:
                return None
            lines.append(frame.f_lineno)
            if len(lines) > _MOST_LINES_RUN:
                raise Overrun
            return follow

        sys.settrace(follow)
        outcome = outcome_of(self._function, case)
        sys.settrace(None)
        if outcome.json:
            case |= {"expected": json.loads(outcome.json)}
            case |= {"iterator": True} if outcome.is_iterator else {}
        elif not outcome.hung and _is_meant(outcome.error):
            case |= {"raises": type(outcome.error).__name__}
        else:
            return None
        path = tuple(sorted(set(lines)))
        is_steady = agrees(case, outcome_of(self._function, case))
        if is_steady and (is_seen or self._paths[path] < _CASES_ON_A_PATH):
            self._paths[path] += 1
            values = json.loads(json.dumps(values))
            self._found.append((values, case | {"lines": path, "is_seen": is_seen}))
        return case

    def _arguments(self, values: Values) -> Case | None:
        """As a person would write them: by position, and options by name where they differ."""
        parameters = self._signature.parameters.values()
        by_position = any(p.kind is p.VAR_POSITIONAL and values.get(p.name) for p in parameters)
        given, named = [], dict[str, Any]()
        for p in parameters:
            value = values.get(p.name, p.default)
            if p.kind is p.VAR_POSITIONAL:
                given += values.get(p.name, [])
            elif p.kind is p.VAR_KEYWORD:
                named |= values.get(p.name, {})
            elif p.kind is not p.KEYWORD_ONLY and (
                by_position or p.default is p.empty or p.kind is p.POSITIONAL_ONLY
            ):
                given.append(value)
            elif value is p.empty or repr(value) != repr(p.default):
                named[p.name] = value
        text = as_json({"args": given} | ({"kwargs": named} if named else {}))
        return json.loads(text) if text and all(map(str.isidentifier, named)) else None


def _is_meant(error: BaseException | None) -> bool:
    trace = error and error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace or isinstance(error, AssertionError):
        return False
    code = trace.tb_frame.f_code
    return code.co_filename == FILENAME and code.co_code[trace.tb_lasti] == _RAISE
