"""One call, made in a process of its own: load the program, call it, and describe the outcome."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from itertools import islice
from types import CodeType, ModuleType
from typing import TypedDict

from .plain import MAX_VALUES, NotPlainError, encode

FILENAME = "program.py"
_MESSAGE_CHARS = 300


class Call(TypedDict):
    function: str
    args: list[object]
    kwargs: dict[str, object]
    iterator: bool


def failure(message: str, raised: tuple[str, ...] = ()) -> bytes:
    text = message.encode("utf-8", "backslashreplace").decode()
    return json.dumps({"problem": text, "raised": raised}).encode()


def make_call(code: CodeType, call: Call, max_bytes: int) -> bytes:
    """A line of JSON with the `value`, or with a `problem` and the classes `raised`."""
    module = sys.modules["program"] = ModuleType("program")
    module.__file__ = FILENAME
    try:
        exec(code, vars(module))
    except BaseException as error:
        return failure(f"loading the program {_describe(error)}")
    function = vars(module).get(call["function"])
    if not callable(function):
        return failure(f"the program does not define {call['function']}")
    try:
        value = function(*call["args"], **call["kwargs"])
        if call["iterator"] and isinstance(value, Iterator):
            value = list(islice(value, MAX_VALUES))  # With the list itself, that is one too many.
    except BaseException as error:
        return failure(_describe(error), tuple(base.__name__ for base in type(error).__mro__[:20]))
    try:
        return b'{"value":%s}' % encode(value, max_bytes)
    except NotPlainError as error:
        return failure(str(error))


def _describe(error: BaseException) -> str:
    place, trace = "", error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILENAME:
            place = f" (line {trace.tb_lineno}, in {trace.tb_frame.f_code.co_name[:80]})"
        trace = trace.tb_next
    if isinstance(error, SystemExit):
        return f"called exit(){place}"
    if isinstance(error, MemoryError):
        return f"ran out of memory{place}"
    try:
        detail = str(error)[:_MESSAGE_CHARS]
    except Exception:
        detail = ""
    return f"raised {type(error).__name__[:80]}{': ' if detail else ''}{detail}{place}"
