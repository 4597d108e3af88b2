"""A plugin that runs the tests and reports each one's outcome."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from operator import is_
from types import CodeType
from typing import Any

import pytest

from ..warm import is_subtest
from ..workspace import repeatable
from . import canaries, failures, tampering
from .channel import Channel
from .equality import Equality
from .notes import SHARED, Notes
from .request import Request
from .selection import Selection, top_name
from .tracing import Tracing

_MESSAGES = 200


@dataclass
class _Evidence:
    """What has been seen of the test that is running."""

    passed_phases: set[str | None] = field(default_factory=set)
    failed: bool = False
    skipped: bool = False
    skipped_subtests: int = 0
    dodged: bool = False
    error: str = ""
    raised: bool = False
    """An exception left the test, whatever became of it on its way to the report."""

    @property
    def outcome(self) -> str:
        if self.skipped and not self.failed:
            return "skipped"
        whole = self.passed_phases >= {"setup", "call", "teardown"}
        return "passed" if whole and not self.failed else "failed"


@dataclass(eq=False)
class Recorder:
    request: Request
    channel: Channel
    notes: Notes
    selection: Selection
    tracing: Tracing
    snapshot: tampering.Snapshot
    equality: Equality
    finish: Callable[[], None]
    tampered: set[str] = field(default_factory=set)
    canaries_passed: int = 0
    rewritten_tests: int = 0

    def __post_init__(self) -> None:
        self._sources = frozenset(self.request.sources)
        self._code: dict[pytest.Item, tuple[CodeType | None, ...]] = {}
        self._evidence = _Evidence()
        self._messages_left = _MESSAGES if self.request.explains else 0
        self._in_canary = False

    def report_load_failure(self, name: str, error: BaseException, *, skipped: bool) -> None:
        if name in self.selection.ignored:
            return
        outcome = {
            "outcome": "skipped" if skipped else "failed",
            "message": self._message(error),
            "dodged": failures.is_dodge(error, self._sources),
        }
        self.channel.send(unloaded={repeatable(name): outcome})

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, Any]:
        return (yield from self._traced())

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        report = yield from self._traced()
        if not report.passed and (call := getattr(report, "call", None)) and call.excinfo:
            self.report_load_failure(report.nodeid, call.excinfo.value, skipped=report.skipped)
        return report

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._code[item] = tampering.test_code(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        ids = self.selection.choose(session.items)
        self.channel.send(planned=list(ids.values()))
        owners = {item: 2 << number for number, item in enumerate(ids)}
        if not self.request.notes:
            self.notes.tests = [(test, str(i.path), top_name(i)) for i, test in ids.items()]
        self._compare_fingerprints(ids)
        items = session.items = list(ids)
        if items and "canary_tests" in self.request.defences:
            canaries.plant(items, self.request.seed)
        self._inspect(session.config)
        for item, following in zip(items, [*items[1:], None], strict=False):
            if not self.request.notes:
                self.tracing.credit(owners.get(item, SHARED))
            self._run(item, following, ids.get(item))
        self._inspect(session.config)
        self.finish()
        return True

    def _compare_fingerprints(self, ids: dict[pytest.Item, str]) -> None:
        """A test can be rewritten as it is imported, before `_code` has seen it."""
        known = self.notes.fingerprints
        for item, test in ids.items():
            _, code, _ = self._code.get(item) or (None, None, None)
            now = tampering.fingerprint(code, self._sources)
            if not self.request.notes:
                known[test] = now
            elif known.get(test) and known[test] != now:
                self.rewritten_tests += 1

    def _run(self, item: pytest.Item, following: pytest.Item | None, test: str | None) -> None:
        evidence = self._evidence = _Evidence()
        self._in_canary = test is None
        self.equality.begin_test()
        if not all(map(is_, self._code.get(item, ()), tampering.test_code(item))):
            self.rewritten_tests += 1
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if self.tracing.is_replaced():
            self.tampered.add("the trace function")
        if test is None:
            self.canaries_passed += evidence.outcome == "passed"
            return
        if evidence.outcome == "passed" and "raised_is_failed" in self.request.defences:
            evidence.failed = evidence.raised
        outcome = {
            "outcome": evidence.outcome,
            "message": evidence.error,
            "dodged": evidence.dodged,
            "skipped_subtests": evidence.skipped_subtests,
        }
        self.channel.send(tests={test: outcome})

    def _inspect(self, config: pytest.Config) -> None:
        self.tampered.update(self.snapshot.changes(), tampering.foreign_hooks(config))

    def _traced(self) -> Generator[None, Any, Any]:
        self.tracing.resume()
        try:
            return (yield)
        finally:
            self.tracing.pause()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Generator[None, Any, Any]:
        return (yield from self._traced())

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        try:
            return (yield from self._traced())
        except BaseException:
            self._evidence.raised = True
            raise

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_teardown(self) -> Generator[None, Any, Any]:
        return (yield from self._traced())

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, Any, Any]:
        if self.request.notes or fixturedef.scope == "function":
            return (yield)
        with self.tracing.shared():
            return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if call.excinfo:
            evidence, error = self._evidence, call.excinfo.value
            evidence.dodged |= failures.is_dodge(error, self._sources)
            evidence.error = evidence.error or self._message(error)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        evidence = self._evidence
        if report.failed:
            evidence.failed = True
        elif is_subtest(report):
            evidence.skipped_subtests += not report.passed
        elif report.skipped or hasattr(report, "wasxfail"):
            evidence.skipped = True
        elif report.passed:
            evidence.passed_phases.add(report.when)

    def _message(self, error: BaseException) -> str:
        if self._in_canary or not self._messages_left:
            return ""
        self._messages_left -= 1
        return failures.describe(error)
