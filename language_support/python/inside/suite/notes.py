"""What the run of a task's start leaves for later runs: bytecode, and which test reaches what."""

from __future__ import annotations

import marshal
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from .outline import Outline

SHARED = 1
"""In a set of tests, this bit stands for imports and shared fixtures. Test n has bit n + 1."""

_MAX_BYTES = 10 << 20


@dataclass
class Notes:
    code: dict[tuple[str, bool], tuple[bytes, bytes]] = field(default_factory=dict)
    """As `Bytecode.known`."""
    outlines: dict[str, bytes] = field(default_factory=dict)
    reach: dict[str, list[list[int]]] = field(default_factory=dict)
    """For each statement of an outline, the set of tests that ran it."""
    tests: list[tuple[str, str, str]] = field(default_factory=list)
    """Each test's id, its absolute path, and its top-level name in that file."""
    fingerprints: dict[str, int] = field(default_factory=dict)
    """Of each test's code, by its id."""
    untraceable: int = 0
    """The tests that start processes or read the sources."""

    @staticmethod
    def load(data: bytes) -> Notes:
        return Notes(**marshal.loads(data))

    def dump(self) -> bytes:
        """Drops what only saves time, if it would not fit in a report."""
        choices: tuple[dict[str, object], ...] = ({}, {"code": {}}, {"code": {}, "reach": {}})
        for dropped in choices:
            if len(data := marshal.dumps(vars(self) | dropped)) <= _MAX_BYTES:
                return data
        return marshal.dumps({})

    def outline(self, path: str) -> Outline | None:
        return Outline(*marshal.loads(self.outlines[path])) if path in self.outlines else None

    def keep_outline(self, path: str, outline: Outline) -> None:
        self.outlines[path] = marshal.dumps(tuple(outline))

    def tests_reaching(self, changed: dict[str, Outline]) -> int | None:
        """The set of tests that these changes can affect, or None if any may be."""
        tests = self.untraceable
        for path, new in changed.items():
            old = self.outline(path)
            if not old or path not in self.reach or old.hashes[0] != new.hashes[0]:
                return None
            for before, after, reach in zip(old.hashes, new.hashes, self.reach[path], strict=True):
                if before != after:
                    # A body with no statements, such as `...`, leaves no trace when it is called.
                    tests = reduce(or_, reach or [SHARED], tests)
        return None if tests & SHARED else tests
