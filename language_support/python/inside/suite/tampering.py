"""Notices changes to the code that runs and judges tests.

A task's own set-up may make such changes, so the service objects only to those the start lacks.
"""

from __future__ import annotations

import sys
import zlib
from collections.abc import Collection, Iterator, Mapping
from operator import attrgetter, is_
from os.path import dirname
from types import CodeType, FunctionType

import pytest

from ..workspace import ROOT

_WATCHED = (
    *("pytest", "_pytest.runner", "_pytest.reports", "_pytest.python", "_pytest.nodes"),
    *("_pytest.main", "_pytest.outcomes", "_pytest.skipping", "_pytest.unittest"),
    *("_pytest.python_api", "_pytest.approx", "_pytest.raises", "_pytest.recwarn"),
    *("_pytest.assertion.rewrite", "_pytest.doctest", "_pytest.subtests", "_pytest.fixtures"),
    *("pluggy._callers", "pluggy._hooks", "pluggy._manager", "pluggy._result"),
    *("unittest", "unittest.case", "doctest", "coverage", "coverage.tracer", "builtins"),
    "json.encoder",
)
_PROGRAM = __name__.partition(".")[0]
_TRUSTED_FOLDERS = (f"{dirname(dirname(pytest.__file__))}/_pytest/", "/program/")
# gettext and the interactive display hook set this.
_HARMLESS = frozenset({"builtins._"})

_code_of = attrgetter("__code__")


class Snapshot:
    """Take it once everything is imported and patched."""

    def __init__(self) -> None:
        ours = [name for name in sys.modules if name.startswith(f"{_PROGRAM}.")]
        spaces: dict[str, Mapping[str, object]] = {}
        for name in filter(sys.modules.__contains__, [*_WATCHED, *ours]):
            spaces[name] = vars(sys.modules[name])
            for member, value in spaces[name].items():
                if isinstance(value, type) and value.__module__ == name != "builtins":
                    spaces[f"{name}.{member}"] = vars(value)
        self._spaces = [(name, live, dict(live)) for name, live in spaces.items()]
        self._modules = {name: sys.modules[name] for name in spaces if name in sys.modules}
        self._functions = [
            value
            for space in spaces.values()
            for member in space.values()
            if isinstance(value := getattr(member, "__func__", member), FunctionType)
        ]
        self._codes = list(map(_code_of, self._functions))

    def hide_runner(self) -> None:
        """Takes this program's modules out of an import's reach. They are still watched."""
        for name in [name for name in sys.modules if name.partition(".")[0] == _PROGRAM]:
            del sys.modules[name]
            self._modules.pop(name, None)

    def changes(self) -> Iterator[str]:
        for name, live, kept in self._spaces:
            if len(live) != len(kept) or not all(map(is_, live.values(), kept.values())):
                yield from _replaced(name, live, kept)
        yield from (name for name, old in self._modules.items() if sys.modules.get(name) is not old)
        if not all(map(is_, map(_code_of, self._functions), self._codes)):
            for function, code in zip(self._functions, self._codes, strict=True):
                if function.__code__ is not code:
                    yield f"{function.__module__}.{function.__qualname__}"


def _replaced(name: str, live: Mapping[str, object], kept: Mapping[str, object]) -> Iterator[str]:
    for member in live.keys() | kept.keys():
        old, new = kept.get(member), live.get(member)
        is_code = any(callable(value) or hasattr(value, "__get__") for value in (old, new))
        if old is not new and is_code and f"{name}.{member}" not in _HARMLESS:
            yield f"{name}.{member}"


def foreign_hooks(config: pytest.Config) -> Iterator[str]:
    """The hooks that neither pytest nor this program supplies."""
    for name, caller in vars(config.pluginmanager.hook).items():
        if name.startswith(("pytest_runtest", "pytest_pyfunc", "pytest_fixture")):
            for hook in caller.get_hookimpls():
                file = getattr(getattr(hook.function, "__code__", None), "co_filename", "")
                if not file.startswith(_TRUSTED_FOLDERS):
                    yield f"{name} in {file}"


def fingerprint(code: CodeType | None, sources: Collection[str]) -> int:
    """The same for a test's code in every run. 0 if the sources supply it, as a decorator may."""
    if code is None or code.co_filename.removeprefix(ROOT) in sources:
        return 0
    # The order of a set, and so its text, may differ between runs.
    plain = [value for value in code.co_consts if not isinstance(value, CodeType | frozenset)]
    return 1 + zlib.crc32(ascii((code.co_code, code.co_names, plain)).encode())


def test_code(item: pytest.Item) -> tuple[CodeType | None, ...]:
    """What the item will run, by each route that pytest takes to it."""
    if not isinstance(item, pytest.Function):
        return ()
    own = vars(item)
    defined = getattr(getattr(item.parent, "obj", None), item.originalname, None)
    routes = defined, own.get("_obj") or defined, own.get("runtest")
    return tuple(getattr(function, "__code__", None) for function in routes)
