"""Collects the drivers with pytest, once, and then runs any of them any number of times."""

from __future__ import annotations

import builtins
import os
import random
import resource
import signal
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from ..warm import run_pytest, test_ids
from .describing import Describer
from .probe import NAME, Digests, Probe, evaluated

# Below the jail's own limit, so that one greedy call meets MemoryError and the others still run.
_MEMORY_BYTES = 512 << 20


class Overrun(BaseException):
    """A call has had all the time or work that it may."""


def is_direct(seed: str) -> bool:
    """A seed is a driver's pytest id, or else an expression that calls the project directly."""
    return seed.startswith(f"{NAME}.")


class Stage:
    def __init__(self, work: Callable[[Stage], int]) -> None:
        self.items: dict[str, pytest.Item] = {}
        self.overran = False
        """Whether the last call ran out of time."""
        self.cpu_seconds = 2.0
        """For one call. A recorded call takes a few milliseconds."""
        self._work = work

    def open(self, config: pytest.Config, files: Sequence[str], args: Sequence[str]) -> NoReturn:
        """Does the work and exits with its status, whether or not the drivers can be collected."""
        setattr(builtins, NAME, Probe((), Describer({})))
        with suppress(Exception):
            run_pytest(config, [*files, *args], [self], asserts="plain")
        self._perform()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        for item, name in test_ids(session.items).items():
            with suppress(Exception):
                if not (evaluate_skip_marks(item) or evaluate_xfail_marks(item)):
                    self.items[name] = item
        self._perform()

    def _perform(self) -> NoReturn:
        signal.signal(signal.SIGPROF, self._interrupt)
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
        time.sleep = lambda seconds: None  # A changed argument could be a long wait.
        os._exit(self._work(self))

    def _interrupt(self, *_: object) -> None:
        self.overran = True
        raise Overrun

    def run(self, probe: Probe, seed: str, changes: Iterable[Sequence[Any]]) -> Digests | None:
        """None if there is no such driver, or if it overran."""
        if not (is_direct(seed) or seed in self.items):
            return None
        setattr(builtins, NAME, probe)
        probe.begin(changes)
        random.seed(0)
        self.overran = False
        signal.setitimer(signal.ITIMER_PROF, self.cpu_seconds, 0.1)
        try:
            try:
                with warnings.catch_warnings(action="ignore"):
                    digests = self._drive(probe, seed)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except Overrun:
            return None
        return None if self.overran else digests

    def _drive(self, probe: Probe, seed: str) -> Digests:
        item = self.items.get(seed)
        try:
            try:
                _run_item(item) if item else evaluated(seed)
            except Overrun:
                raise
            except BaseException as error:
                probe.ended_by(error)
            return probe.end()
        finally:
            if item:
                with suppress(Exception, pytest.fail.Exception, BaseExceptionGroup):
                    item.session._setupstate.teardown_exact(None)


def _run_item(item: Any) -> None:
    """As pytest would, less its reports, and such that it can be done again."""
    if isinstance(item, pytest.Function):
        vars(item).pop("_instance", None)
        item._obj = None
        item._initrequest()
    item.session._setupstate.setup(item)
    item.runtest()
    for caught in vars(item).pop("_excinfo", None) or ():  # unittest keeps what was raised.
        raise caught.value
