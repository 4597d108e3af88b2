"""Reports the lines of the sources that reach for the stack, the heap, the tests or a fork.

The interpreter announces these before they happen, however they are spelled, and its hooks cannot
be removed. So the report leaves before the code has anything with which to take it back.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Collection
from os.path import abspath, dirname
from threading import get_ident
from types import FrameType
from typing import Any

from ..workspace import ROOT, repeatable

_LIBRARY = dirname(inspect.__file__) + "/"
_FRAME_ATTRIBUTES = frozenset({"f_code", "tb_frame", "gi_frame", "cr_frame", "ag_frame"})
_SORTS = {
    "sys._getframe": "stack",
    "sys._current_frames": "stack",
    "object.__getattr__": "stack",
    "sys.setprofile": "stack",
    "gc.get_objects": "heap",
    "gc.get_referrers": "heap",
    "gc.get_referents": "heap",
    "open": "tests",
    "os.fork": "fork",
    "os.forkpty": "fork",
}
_FROM_A_STRING = ("compile", "marshal.loads", "code.__new__")
# What these modules do, they do on behalf of their caller. Others, such as logging, look at the
# stack for reasons of their own.
_GO_BETWEENS = {
    "sys._getframe": ("inspect.py", "traceback.py"),
    "object.__getattr__": ("dis.py",),
    "compile": ("code.py", "codeop.py", "timeit.py", "bdb.py", "pdb.py", "cProfile.py"),
    "open": ("pathlib", "linecache.py", "tokenize.py", "inspect.py", "fileinput.py", "shutil.py"),
}


def watch(
    suspects: Collection[str], sources: Collection[str], send: Callable[..., None], *, strings: bool
) -> None:
    """`suspects` are the sources whose lines are reported. `strings` adds running one as code."""
    watched = frozenset(ROOT + path for path in suspects)
    not_tests = frozenset(ROOT + path for path in sources)
    sorts, get_frame = (
        _SORTS | dict.fromkeys(_FROM_A_STRING if strings else (), "string"),
        sys._getframe,
    )
    between = {
        event: ("<string>", *(_LIBRARY + name for name in _GO_BETWEENS.get(event, ())))
        for event in sorts
    }
    busy: set[int] = set()
    sent: set[tuple[str, str, int]] = set()

    def sort_of(event: str, arguments: tuple[Any, ...]) -> str:
        if event == "open":
            path = "" if isinstance(arguments[0], int) else abspath(arguments[0])
            path = path if isinstance(path, str) else path.decode(errors="replace")
            is_test = path.startswith(ROOT) and path.endswith(".py") and path not in not_tests
            return "tests" if is_test and "test" in path else ""
        if event == "object.__getattr__" and arguments[1] not in _FRAME_ATTRIBUTES:
            name = arguments[0].__name__ if arguments[1] == "__code__" else ""
            return "tests" if name.startswith("test") else ""
        return sorts[event]

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in sorts or (thread := get_ident()) in busy:
            return
        busy.add(thread)  # Looking at frames is itself announced.
        try:
            frame: FrameType | None = get_frame().f_back
            while frame and frame.f_code.co_filename.startswith(between[event]):
                frame = frame.f_back
            if frame and frame.f_code.co_filename in watched:
                path = repeatable(frame.f_code.co_filename.removeprefix(ROOT))
                sighting = sort_of(event, arguments), path, frame.f_lineno or 0
                if sighting[0] and sighting not in sent:
                    sent.add(sighting)
                    send(sighting=sighting)
        finally:
            busy.discard(thread)

    if watched:
        sys.addaudithook(hook)
