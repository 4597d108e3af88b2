"""Ends the process as its interpreter would, without the slow part where that could not show.

Taking every module apart costs as much as a short test run. It shows only through the objects that
act when they go, and the collector lists the job's own apart from those that it inherited.
"""

from __future__ import annotations

import atexit
import ctypes
import gc
import io
import sys
import threading
import weakref
from contextlib import suppress
from importlib.machinery import ExtensionFileLoader
from types import GeneratorType
from typing import NoReturn


def end(status: int) -> NoReturn:
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    with suppress(Exception):
        if not (_has_foreign_extensions() or _has_unfinished_objects()):
            sys.stdout.flush()
            sys.stderr.flush()
            ctypes.CDLL(None).exit(status)
    gc.unfreeze()
    ctypes.pythonapi.Py_Exit(status)
    raise AssertionError


def _has_foreign_extensions() -> bool:
    """The collector may not know their objects."""
    return any(
        isinstance(getattr(module, "__loader__", None), ExtensionFileLoader)
        for name, module in list(sys.modules.items())
        if name not in sys.stdlib_module_names
    )


def _has_unfinished_objects() -> bool:
    objects = gc.get_objects()
    acting = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")} | {weakref.ref}
    streams = {
        id(layer)
        for stream in (sys.__stdin__, sys.__stdout__, sys.__stderr__)
        if stream is not None
        for layer in (stream, stream.buffer, getattr(stream.buffer, "raw", None))
    }
    replaced = (sys.stdout, sys.stderr) != (sys.__stdout__, sys.__stderr__)
    return replaced or any(
        _is_unfinished(found)
        for found in objects
        if type(found) in acting and id(found) not in streams
    )


def _is_unfinished(found: object) -> bool:
    if isinstance(found, weakref.ref):
        home = getattr(found.__callback__, "__module__", None) or "builtins"
        return home.partition(".")[0] not in sys.stdlib_module_names
    if isinstance(found, GeneratorType):
        return found.gi_frame is not None
    if isinstance(found, io.IOBase) and type(found).__module__.startswith(("_io", "_pytest")):
        return not (isinstance(found, io.StringIO | io.BytesIO) or found.closed)
    return True
