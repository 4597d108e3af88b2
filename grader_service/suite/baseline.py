"""What the suite does before any edit, and so what a submission must keep and mend."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from language_support.reports import Ending, SuiteRun, holders_of
from whetstone.tasks.scenario import Tests
from whetstone.trees import Entry


@dataclass(frozen=True)
class Baseline:
    run: SuiteRun
    ending: Ending
    stated: Tests
    final: bool
    by_command: bool
    notes: bytes = b""
    """For the warm program alone to read."""
    concealed: tuple[str, ...] = ()
    """The hidden files to take off the disk, unless the suite turns out to need them there."""

    @functools.cached_property
    def passing(self) -> list[str]:
        return [test for test, seen in self.run.tests.items() if seen.outcome == "passed"]

    @functools.cached_property
    def required(self) -> list[str]:
        """A step has only some of the tests, and perhaps in an older form."""
        stated = self.stated
        if stated.must_keep is None:
            changing = set(() if self.final else stated.must_mend)
            return [test for test in self.passing if test not in changing]
        if self.final:
            is_mended = set(stated.must_mend).intersection(self.passing)
            return list(dict.fromkeys([*stated.must_keep, *sorted(is_mended)]))
        kept = set(stated.must_keep)
        return [test for test in self.passing if test in kept]

    @functools.cached_property
    def failing(self) -> list[str]:
        """Test ids, and the files, folders and groups that could not be loaded."""
        outcomes = self.run.unloaded | self.run.tests
        failed = [name for name, seen in outcomes.items() if seen.outcome == "failed"]
        if not self.stated.must_mend:
            return failed
        wanted = dict.fromkeys(self.stated.must_mend)
        if self.final:
            passing = set(self.passing)
            return [test for test in wanted if test not in passing]
        holders = {holder for test in wanted for holder in holders_of(test)}
        return [n for n in failed if n in wanted or (n in holders and n in self.run.unloaded)]

    @functools.cached_property
    def notes_file(self) -> Entry:
        return Entry.file(self.notes)

    def passes(self, test: str, run: SuiteRun) -> bool:
        now, before = run.tests.get(test), self.run.tests.get(test)
        if now is None or now.outcome != "passed":
            return False
        return before is None or now.skipped_subtests <= before.skipped_subtests
