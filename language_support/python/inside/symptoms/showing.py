"""Runs a snippet, and says what its last expression gives, in each way that a user could look."""

from __future__ import annotations

import ast
import signal
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TypedDict

from ..recording.scouting import Learner
from ..workspace import ROOT

_CPU_SECONDS = 0.5
_MOST_CHARS = 240
_MOST_MEMBERS = 50


class Shown(TypedDict, total=False):
    views: dict[str, str]
    """By a form such as `list({})`, the `repr` of the expression in that form."""
    raised: str
    message: str


def show(snippet: str) -> Shown:
    """It is for a fork, which a snippet that never ends brings down."""
    signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
    warnings.simplefilter("ignore")
    *statements, last = ast.parse(snippet).body
    assert isinstance(last, ast.Expr)
    names: dict[str, Any] = {}
    try:
        exec(compile(ast.Module(statements, []), "<snippet>", "exec"), names)
        value = eval(compile(ast.Expression(last.value), "<snippet>", "eval"), names)
    except Exception as error:
        return {"raised": type(error).__name__, "message": _message(error)}
    views = {}
    with suppress(Exception):
        for form, seen in _views(value):
            if _is_presentable(text := repr(seen)):
                views[form] = text
    return {"views": views}


def _views(value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, Iterator):
        if len(members := list(islice(value, _MOST_MEMBERS))) < _MOST_MEMBERS:
            yield "list({})", members
        return
    yield "{}", value
    if type(value).__module__ != "builtins":
        yield "str({})", str(value)
        for name in Learner().attributes_of(value, ""):
            with suppress(Exception):
                yield f"{{}}.{name}", (member := getattr(value, name))
                if type(member) is list:
                    yield f"[str(each) for each in {{}}.{name}]", list(map(str, member))


def _is_presentable(text: str) -> bool:
    is_local = any(mark in text for mark in (" at 0x", ROOT, "/tmp/"))
    return len(text) <= _MOST_CHARS and not is_local and text.isprintable()


def _message(error: Exception) -> str:
    text = str(error).partition("\n")[0]
    return text if _is_presentable(text) else ""
