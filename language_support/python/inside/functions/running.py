"""Calls a function on a case, in this process. A grader is stricter, and far slower."""

from __future__ import annotations

import json
import resource
import signal
import sys
import warnings
from collections.abc import Iterator
from itertools import islice
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from ..cases.call import FILENAME
from ..cases.plain import encode

Case: TypeAlias = dict[str, Any]
"""With the keys of a case in a task's files."""

_CPU_SECONDS = 0.1
_MEMORY_BYTES = 384 << 20
_MOST_MEMBERS = 100
_RESULT_BYTES = 240


class Outcome(NamedTuple):
    json: bytes = b""
    """Empty if there is no result, or if it is large or not plain data."""
    error: BaseException | None = None
    is_iterator: bool = False

    @property
    def hung(self) -> bool:
        return isinstance(self.error, Overrun | MemoryError)


class Overrun(BaseException):
    pass


def limit_process() -> None:
    def interrupt(*_: object) -> None:
        raise Overrun

    signal.signal(signal.SIGPROF, interrupt)
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    warnings.simplefilter("ignore")


def loaded(source: str) -> dict[str, Any]:
    module = sys.modules["program"] = ModuleType("program")
    exec(compile(source, FILENAME, "exec", dont_inherit=True), vars(module))
    return vars(module)


def outcome_of(function: Any, case: Case) -> Outcome:
    given, named = json.loads(json.dumps([case.get("args", []), case.get("kwargs", {})]))
    try:
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS, _CPU_SECONDS)
        try:
            value = function(*given, **named)
            if is_iterator := isinstance(value, Iterator):
                value = list(islice(value, _MOST_MEMBERS))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except BaseException as error:
        return Outcome(error=error)
    is_endless = is_iterator and len(value) == _MOST_MEMBERS
    return Outcome(b"" if is_endless else as_json(value), None, is_iterator)


def as_json(value: object) -> bytes:
    try:
        text = encode(value, _RESULT_BYTES)
        json.dumps(value, allow_nan=False)
    except Exception:
        return b""
    return text


def agrees(case: Case, outcome: Outcome) -> bool:
    if case.get("raises"):
        return case["raises"] in (base.__name__ for base in type(outcome.error).__mro__)
    if not outcome.json or (outcome.is_iterator and not case.get("iterator")):
        return False
    return bool(_rounded(outcome.json) == _rounded(json.dumps(case["expected"])))


def _rounded(text: str | bytes) -> Any:
    return json.loads(text, parse_float=lambda digits: float(f"{round(float(digits), 8):.10g}"))
