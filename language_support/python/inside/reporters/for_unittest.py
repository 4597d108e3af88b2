"""Loaded as `sitecustomize`. It writes a JSON line for each test that unittest's runner runs."""

import json
import os
import re
import sys
import traceback
import unittest
from typing import Any, Dict

# Runners that the tests start must not report too.
_REPORT = os.environ.pop("WHETSTONE_REPORT", "")
_ROOT = os.environ.pop("WHETSTONE_ROOT", ".")
_HERE = os.path.dirname(os.path.abspath(__file__))
_FIXTURE = re.compile(r"(?:setUp|tearDown)(Class|Module) \((.+)\)")
_EVENTS = {
    "addSuccess": "passed",
    "addError": "failed",
    "addFailure": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


class _Reporter:
    def __init__(self, result: Any) -> None:
        self._file = open(_REPORT, "a", buffering=1)  # noqa: SIM115
        self._encode = json.JSONEncoder().encode
        self._pid = os.getpid()
        self._seen: Dict[str, Any] = {}
        self._paths: Dict[str, str] = {}
        result.failfast = False
        for name in (*_EVENTS, "addSubTest", "stopTest"):
            setattr(result, name, self._watching(name, getattr(result, name)))

    def send(self, **record: Any) -> None:
        if os.getpid() == self._pid:  # A forked child may run on through the suite.
            self._file.write(self._encode(record) + "\n")

    def _watching(self, event: str, method: Any) -> Any:
        def watched(test: Any, *details: Any) -> Any:
            self._note(event, test, details[-1] if details else None)
            return method(test, *details)

        return watched

    def _note(self, event: str, test: Any, detail: Any) -> None:
        seen = self._seen
        if event == "stopTest":
            self._finish(test)
        elif event == "addSkip" and hasattr(test, "test_case"):
            seen["skipped_subtests"] = seen.get("skipped_subtests", 0) + 1
        elif _EVENTS.get(event) == "failed" or (event == "addSubTest" and detail):
            if seen.get("outcome") != "failed":
                seen.update(_failure(detail), outcome="failed")
        elif event in _EVENTS:
            seen.setdefault("outcome", _EVENTS[event])
        if not isinstance(test, unittest.TestCase):  # A class's or a module's fixture.
            self._finish(test)

    def _finish(self, test: Any) -> None:
        seen, self._seen = self._seen, {}
        if seen.get("skipped_subtests"):
            seen.setdefault("outcome", "passed")
        kind, fixture = type(test), _FIXTURE.fullmatch(test.id())
        if fixture and fixture.group(1) == "Class":
            module, _, name = fixture.group(2).rpartition(".")
            self.send(unloaded=self._path(module) + "::" + name, **seen)
        elif fixture:
            self.send(unloaded=self._path(fixture.group(2)), **seen)
        elif kind.__module__ == "unittest.loader":
            self.send(unloaded=self._path(test._testMethodName), **seen)
        elif kind.__module__ in ("doctest", "unittest.case"):
            self.send(test=test.id(), **seen)
        else:
            names = self._path(kind.__module__), kind.__name__, test._testMethodName
            self.send(test="::".join(names), **seen)

    def _path(self, module: str) -> str:
        if module not in self._paths:
            self._paths[module] = _path_of(module)
        return self._paths[module]


def _path_of(module: str) -> str:
    """A module that failed to load may be named without its packages."""
    file = getattr(sys.modules.get(module), "__file__", None)
    stems = [os.path.join(root or ".", *module.split(".")) for root in sys.path]
    for path in [file] if file else [stem + end for stem in stems for end in (".py", "")]:
        if os.path.exists(path) and os.path.abspath(path).startswith(_ROOT + os.sep):
            return os.path.relpath(path, _ROOT)
    return module


def _failure(error: Any) -> Dict[str, str]:
    if not error:
        return {"message": "it was expected to fail"}
    message = "".join(traceback.format_exception_only(*error[:2])).strip()
    if "Failed to import test module" in message:
        message = message.rpartition("\n")[2]
    frames = traceback.walk_tb(error[2]) if hasattr(error[2], "tb_frame") else ()
    trace = "\n".join("{}:{}".format(frame.f_code.co_filename, line) for frame, line in frames)
    return {"message": message[:600].encode("utf-8", "replace").decode(), "trace": trace[:3000]}


def _install() -> None:
    runner_class: Any = unittest.TextTestRunner
    run = runner_class.run

    def reporting_run(runner: Any, tests: Any) -> Any:
        runner_class.run = run
        result = runner._makeResult()
        reporter = _Reporter(result)
        runner._makeResult, runner.failfast = lambda: result, False
        try:
            outcome = run(runner, tests)
        finally:
            runner_class.run = reporting_run
        reporter.send(end=True)
        return outcome

    runner_class.run = reporting_run


if _REPORT:
    others = [path for path in os.environ["PYTHONPATH"].split(os.pathsep) if path != _HERE]
    os.environ["PYTHONPATH"] = os.pathsep.join(others)
    _install()
