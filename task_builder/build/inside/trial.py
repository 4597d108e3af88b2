"""Runs some of a project's tests, and reports on each test function as a line of JSON."""

from __future__ import annotations

import base64
import dataclasses
import doctest  # noqa: F401  Imported before the fork, as pytest would in every run.
import json
import marshal
import os
import pdb  # noqa: F401
import random
import re
import sys
import tomllib  # noqa: F401
import unittest.mock  # noqa: F401
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import get_config

from . import bytecode
from .measures import ROOT, Calls, Measure, Reach, is_workable

_MAX_BYTECODE = 8 << 20
_OPTIONS = (f"--rootdir={ROOT}", "--tb=no", "-q", "--maxfail=0", "-o", "cache_dir=/tmp/.cache")

_config = get_config()
bytecode.install()


class Reporter:
    def __init__(self, request: dict[str, Any]) -> None:
        self._request = request
        self._file = os.fdopen(os.dup(3), "w")
        self._pid = os.getpid()
        self._message = ""
        self._outcomes: set[str] = set()
        self._test = ""
        measure = {"reach": Reach, "calls": Calls}.get(request["measure"])
        self._measure: Measure = measure(request["sources"]) if measure else Measure()

    def send(self, **record: object) -> None:
        if os.getpid() == self._pid:
            print(json.dumps(record), file=self._file, flush=True)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        report = yield
        if report.failed and (call := getattr(report, "call", None)) and call.excinfo:
            self.send(unloaded=report.nodeid, message=_describe(call.excinfo.value))
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items = [item for item in session.items if isinstance(item, pytest.Function)]
        items = [item for item in items if _function_id(item) not in self._request["without"]]
        if self._request["backwards"]:
            items.reverse()
        session.items[:] = items
        for item, following in zip(items, [*items[1:], None], strict=False):
            self._test, self._outcomes, self._message = _function_id(item), set(), ""
            if self._request["announce"]:
                self.send(started=self._test)
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            outcome = next((o for o in ("failed", "skipped") if o in self._outcomes), "passed")
            self.send(test=self._test, case=item.name, outcome=outcome, message=self._message)
        self._finish()
        return True

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Generator[None, Any, Any]:
        with self._measure.of(self._test, is_body=False):
            return (yield)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        with self._measure.of(self._test, is_body=True):
            return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if call.excinfo and not self._message:
            self._message = _describe(call.excinfo.value)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed or not isinstance(report, pytest.SubtestReport):
            self._outcomes.add("skipped" if hasattr(report, "wasxfail") else report.outcome)

    def _finish(self) -> None:
        ending = {"measured": self._measure.result()}
        if self._request["survey"]:
            compiled = marshal.dumps(dict(sorted(bytecode.known.items())))
            ending["bytecode"] = base64.b64encode(
                compiled * (len(compiled) < _MAX_BYTECODE)
            ).decode()
            ending["modules"] = [path for path in self._request["sources"] if is_workable(path)]
        self.send(ending=ending)
        os._exit(0)


def _function_id(item: pytest.Function) -> str:
    assert item.parent
    return f"{item.parent.nodeid}::{item.originalname}"


def _describe(error: BaseException) -> str:
    while isinstance(error, pytest.Collector.CollectError) and error.__cause__:
        error = error.__cause__
    try:
        text = str(error)[:600]
    except Exception:
        text = ""
    kind = "" if text.startswith("assert ") else f"{type(error).__name__}: "
    plain = f"{kind}{text}".rstrip(": ").encode(errors="backslashreplace").decode()
    return re.sub(r"0x[0-9a-f]{8,}", "0x...", plain)


def main(argv: list[str]) -> int:
    request = json.load(sys.stdin)
    if request["bytecode"]:
        bytecode.known.update(marshal.loads(Path(request["bytecode"]).read_bytes()))
    paths = [os.path.normpath(ROOT + path) for path in request["python_path"]] + ["/dependencies"]
    sys.path[:] = [*paths, *(path for path in sys.path if path != "/program")]
    sys.path_importer_cache.clear()
    sys.argv[:] = ["pytest"]
    os.environ.update(PYTHONPATH=os.pathsep.join(paths), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    random.seed(request["seed"])

    args = [*request["args"], *_OPTIONS]
    _config.invocation_params = dataclasses.replace(
        _config.invocation_params, args=tuple(args), dir=Path(ROOT)
    )
    reporter, plugins = Reporter(request), _config.pluginmanager
    plugins.consider_preparse(args, exclude_only=True)
    plugins.register(reporter)
    try:
        plugins.hook.pytest_cmdline_parse(pluginmanager=plugins, args=args)
        _config.hook.pytest_cmdline_main(config=_config)
    except Exception as error:
        reporter.send(
            unloaded="its configuration", message=_describe(getattr(error, "cause", error))
        )
    return 1
