"""Runs some of a project's tests, and reports on each test function as a line of JSON."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Generator
from typing import Any

import pytest

from ..bytecode import Bytecode
from ..warm import blank_config, cause_of, function_id, is_subtest, run_pytest
from ..workspace import ROOT, prepare_process, repeatable
from .measures import Calls, Measure, Reach, is_workable

_config = blank_config()
_bytecode = Bytecode()
_bytecode.install()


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
        # Doctests in the sources are the agent's to rewrite, so the graders leave them out.
        sources = {ROOT + path for path in self._request["sources"]}
        items = [item for item in session.items if str(item.path) not in sources]
        items = [item for item in items if function_id(item) not in self._request["without"]]
        if self._request["backwards"]:
            items.reverse()
        session.items[:] = items
        for item, following in zip(items, [*items[1:], None], strict=False):
            self._test, self._outcomes, self._message = function_id(item), set(), ""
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
        if report.failed or not is_subtest(report):
            self._outcomes.add("skipped" if hasattr(report, "wasxfail") else report.outcome)

    def _finish(self) -> None:
        ending: dict[str, object] = {"measured": self._measure.result()}
        if self._request["survey"]:
            ending["bytecode"] = _bytecode.dump()
            ending["modules"] = [path for path in self._request["sources"] if is_workable(path)]
        self.send(ending=ending)
        os._exit(0)


def _describe(error: BaseException) -> str:
    while isinstance(error, pytest.Collector.CollectError) and error.__cause__:
        error = error.__cause__
    try:
        text = str(error)[:600]
    except Exception:
        text = ""
    kind = "" if text.startswith("assert ") else f"{type(error).__name__}: "
    return repeatable(f"{kind}{text}".rstrip(": "))


def main(argv: list[str]) -> int:
    request = json.load(sys.stdin)
    _bytecode.load(request["bytecode"])
    prepare_process(request["python_path"], request["seed"])
    reporter = Reporter(request)
    try:
        run_pytest(_config, request["args"], [reporter])
    except Exception as error:
        reporter.send(unloaded="its configuration", message=_describe(cause_of(error)))
    return 1
