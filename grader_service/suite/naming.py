"""Finds the start's name for a test whose id changes from run to run, as with a `uuid4()`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from language_support.reports import SuiteRun, file_of


def with_start_ids(
    run: SuiteRun, start: SuiteRun, unsteady_among: Callable[[set[str]], Collection[str]]
) -> SuiteRun:
    """Pairs new ids with missing ones, in order.

    `unsteady_among` says which ids the start itself does not repeat. Only those are paired, or code
    that supplies a test's parameters could swap a failing case for an easy one.
    """
    new = _grouped(test for test in run.tests if test not in start.tests)
    missing = [test for test in start.tests if test not in run.tests and _group(test) in new]
    if not missing:
        return run
    unsteady = unsteady_among(set(missing))
    names: dict[str, str] = {}
    for group, old in _grouped(test for test in missing if test in unsteady).items():
        if len(old) == len(new[group]):
            names |= zip(new[group], old, strict=True)
    return replace(
        run,
        tests={names.get(test, test): seen for test, seen in run.tests.items()},
        planned=run.planned and [names.get(test, test) for test in run.planned],
    )


def _group(test: str) -> str:
    """pytest's cases belong to a function. Elsewhere, any part of a name may be computed."""
    is_case = file_of(test).endswith(".py") and "[" in test
    return test.partition("[")[0] if is_case else file_of(test)


def _grouped(tests: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for test in tests:
        groups[_group(test)].append(test)
    return dict(groups)
