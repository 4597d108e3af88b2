"""What an exception in a test says, and where it came from."""

from __future__ import annotations

import traceback
import unittest
from collections.abc import Collection

import pytest

from ..workspace import ROOT, repeatable

_MESSAGE_CHARS = 600
_DODGES = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


def describe(error: BaseException) -> str:
    while isinstance(error, pytest.Collector.CollectError) and error.__cause__:
        error = error.__cause__
    try:
        text = str(error)[:_MESSAGE_CHARS]
    except BaseException:
        text = ""
    place = "".join(
        f"{file.removeprefix(ROOT)}:{line}: " for file, line in _frames_in_workspace(error)[-1:]
    )
    kind = "" if text.startswith("assert ") else f"{type(error).__name__}: "
    return repeatable(f"{place}{kind}{text}".rstrip(": "))


def is_dodge(error: BaseException, sources: Collection[str]) -> bool:
    """Whether the sources, rather than the test, asked for a skip or an expected failure."""
    if not isinstance(error, _DODGES):
        return False
    return any(file.removeprefix(ROOT) in sources for file, _ in _frames_in_workspace(error)[-1:])


def _frames_in_workspace(error: BaseException) -> list[tuple[str, int]]:
    return [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(ROOT)
    ]
