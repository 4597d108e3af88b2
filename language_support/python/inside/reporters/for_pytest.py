"""A plugin for old and new releases of pytest. It writes a JSON line for each test."""

import json
import os
from typing import Any, Dict, List

# Runs of pytest that the tests start, and xdist's workers, must not report too.
os.environ.pop("PYTEST_PLUGINS", None)
_REPORT = os.environ.pop("WHETSTONE_REPORT", os.devnull)
_ROOT = os.environ.pop("WHETSTONE_ROOT", ".")


def pytest_configure(config: Any) -> None:
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True
    config.pluginmanager.register(_Reporter(str(config.rootdir)))


class _Reporter:
    def __init__(self, rootdir: str) -> None:
        self._rootdir = rootdir
        self._file = open(_REPORT, "a", buffering=1)  # noqa: SIM115
        self._encode = json.JSONEncoder().encode
        self._pid = os.getpid()
        self._running: Dict[str, Dict[str, Any]] = {}
        self._paths: Dict[str, str] = {}
        with open(os.path.join(os.path.dirname(__file__), "ignored.json")) as file:
            self._ignored = set(json.load(file))

    def pytest_collection_modifyitems(self, items: List[Any]) -> None:
        items[:] = [item for item in items if not self._is_ignored(item)]

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._send(unloaded=self._id(report.nodeid), outcome=report.outcome, **_failure(report))

    def pytest_runtest_logreport(self, report: Any) -> None:
        seen = self._running.setdefault(report.nodeid, {"skipped_subtests": 0})
        if report.failed:
            if seen.get("outcome") != "failed":
                seen.update(_failure(report), outcome="failed")
        elif type(report).__name__.lower() == "subtestreport":
            seen["skipped_subtests"] += not report.passed
        elif report.skipped or hasattr(report, "wasxfail"):
            seen.setdefault("outcome", "skipped")
        elif report.when == "call" and report.passed:
            seen.setdefault("outcome", "passed")
        if report.when == "teardown":
            self._send(test=self._id(report.nodeid), **self._running.pop(report.nodeid))

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        passed, failed, nothing_collected = 0, 1, 5
        if exitstatus in (passed, failed, nothing_collected):
            self._send(end=True)

    def _is_ignored(self, item: Any) -> bool:
        names = [self._id(node.nodeid) for node in item.listchain()]
        return not self._ignored.isdisjoint([*names, names[-1].partition("[")[0]])

    def _id(self, nodeid: str) -> str:
        """From the project's root, wherever pytest's own is, and without pytest 3's `::()`."""
        path, separator, names = nodeid.replace("::()", "").partition("::")
        if path not in self._paths:
            self._paths[path] = os.path.relpath(os.path.join(self._rootdir, path), _ROOT)
        return self._paths[path] + separator + names

    def _send(self, **record: Any) -> None:
        if os.getpid() == self._pid:  # A forked child may run on through the suite.
            self._file.write(_printable(self._encode(record)) + "\n")


def _printable(line: str) -> str:
    """A lone surrogate is not valid JSON to every reader."""
    if "\\ud" not in line:
        return line
    text = json.dumps(json.loads(line), ensure_ascii=False)
    return json.dumps(json.loads(text.encode("utf-8", "replace").decode()))


def _failure(report: Any) -> Dict[str, str]:
    text = str(report.longrepr)
    crash = getattr(report.longrepr, "reprcrash", None)
    message = crash.message if crash else text.strip().rpartition("\n")[2].lstrip("E ")
    places = [line[:300] for line in text.splitlines() if ".py:" in line or '.py", line' in line]
    return {"message": message[:600], "trace": "\n".join(places[:30])}
