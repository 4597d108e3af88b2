"""As much of pytest's start-up as needs nothing from the task, done before the fork."""

from __future__ import annotations

import dataclasses
import importlib
import os
import sys
from collections import Counter
from collections.abc import Generator, Iterable
from importlib.util import find_spec
from pathlib import Path

import pytest
from _pytest.config import ConftestImportFailure, get_config

from .shell.listing import list_less
from .workspace import ROOT, repeatable

# pytest and most suites import these on first use.
_LAZY_IMPORTS = (
    *("doctest", "unittest.mock", "pdb", "tomllib", "difflib", "decimal", "fractions", "pickle"),
    *("getpass", "faulthandler", "datetime", "_strptime", "importlib.readers", "encodings.ascii"),
)
_OVERRIDES = (
    *(f"--rootdir={ROOT}", "--tb=no", "--color=no", "--maxfail=0"),
    "--override-ini=cache_dir=/tmp/.pytest_cache",
)
_ON_THE_SERVERS_PYTHON = sys.prefix == "/runtime"
# A runtime's plug-ins load as usual, but these would reorder the tests, move them or trace them.
_SWITCHES = {
    "pytest_cov": "--no-cov",
    "pytest_randomly": "-pno:randomly",
    "xdist": "--numprocesses=0",
}
_SWITCHED_OFF = [switch for plugin, switch in _SWITCHES.items() if find_spec(plugin)]
_IDLE_PLUGINS = ("lfplugin", "nfplugin")


def blank_config() -> pytest.Config:
    """A configuration with pytest's own plugins registered, and no arguments read."""
    for name in _LAZY_IMPORTS:
        importlib.import_module(name)
    config = get_config()
    list_less(config)
    return config


def run_pytest(
    config: pytest.Config, args: list[str], plugins: list[object], asserts: str = "rewrite"
) -> None:
    os.environ["PYTEST_VERSION"] = pytest.__version__
    if _ON_THE_SERVERS_PYTHON:
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    args = [*args, *_OVERRIDES, *_SWITCHED_OFF, f"--assert={asserts}"]
    config.invocation_params = dataclasses.replace(
        config.invocation_params, args=tuple(args), dir=Path(ROOT)
    )
    manager = config.pluginmanager
    manager.consider_preparse(args, exclude_only=True)
    for plugin in [*plugins, _Quiet()]:
        manager.register(plugin)
    try:
        manager.hook.pytest_cmdline_parse(pluginmanager=manager, args=args)
        config.hook.pytest_cmdline_main(config=config)
    finally:
        config._ensure_unconfigure()


def test_ids(items: Iterable[pytest.Item]) -> dict[pytest.Item, str]:
    """Node ids that are the same in every run, and unique."""
    seen: Counter[str] = Counter()
    ids = {}
    for item in items:
        name = repeatable(item.nodeid)
        seen[name] += 1
        ids[item] = name if seen[name] == 1 else f"{name} #{seen[name]}"
    return ids


def is_subtest(report: pytest.TestReport) -> bool:
    """Before pytest 9, such reports come from a plug-in."""
    return type(report).__name__.lower() == "subtestreport"


def cause_of(error: BaseException) -> BaseException:
    """What a conftest.py raised, if that is why pytest failed."""
    return (error.__cause__ or error) if isinstance(error, ConftestImportFailure) else error


def function_id(item: pytest.Item) -> str:
    """The id that all of a test function's cases share."""
    if isinstance(item, pytest.Function) and item.parent:
        return f"{item.parent.nodeid}::{item.originalname}"
    return item.nodeid


class _Quiet:
    """Nobody reads the terminal or the cache, and both cost time on every test."""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> Generator[None, None, None]:
        manager = session.config.pluginmanager
        for name in filter(manager.has_plugin, _IDLE_PLUGINS):
            manager.unregister(name=name)
        if reporter := manager.get_plugin("terminalreporter"):
            manager.unregister(reporter)
            manager.register(_WithoutHooks(reporter), "terminalreporter")
        return (yield)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        # Even with `--tb=no`, pytest would sift each failure's traceback.
        vars(item)["_traceback_filter"] = _whole_traceback


def _whole_traceback(error: pytest.ExceptionInfo[BaseException]) -> object:
    return error.traceback


class _WithoutHooks:
    """Stands in for a plugin that others look up by name."""

    def __init__(self, plugin: object) -> None:
        self._plugin = plugin

    def __getattr__(self, name: str) -> object:
        return getattr(self._plugin, name)

    def __dir__(self) -> list[str]:
        return []
