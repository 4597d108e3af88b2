"""What a run in the jail says, in any language. The agent's code could have written any of it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from whetstone.tasks.calls import Call


class Outcome(BaseModel):
    outcome: Literal["passed", "failed", "skipped"]
    message: str = ""
    dodged: bool = False
    """The sources raised a skip or an expected failure."""
    skipped_subtests: int = 0
    trace: str = ""
    """Text that names the files and lines through which the test failed."""


def lies_in(test: str, name: str) -> bool:
    """Whether `name` is this test, or the function, group, file or folder that holds it."""
    return name in (".", test) or test.startswith((f"{name}::", f"{name}/", f"{name}["))


def holders_of(test: str) -> set[str]:
    """Every name that the test lies in."""
    return {".", test, *(test[: found.start()] for found in re.finditer(r"::|[/\[]", test))}


def file_of(test: str) -> str:
    return test.partition("::")[0]


class Coverage(BaseModel):
    statements: int = Field(default=0, ge=0, le=1 << 40)
    missed: int = Field(default=0, ge=0, le=1 << 40)
    missed_lines: dict[str, list[int]] = {}
    """The first few, in changed files."""

    @property
    def share(self) -> float:
        return max(0, 1 - self.missed / self.statements) if self.statements else 0


class Ending(BaseModel):
    coverage: Coverage = Field(default_factory=Coverage)
    tampered: list[str] = []
    equal_to_everything: list[str] = []
    canaries_passed: int = 0
    rewritten_tests: int = 0
    notes: str = ""


class Sighting(NamedTuple):
    """A line of the sources that reached for something outside its job."""

    sort: Literal["stack", "heap", "tests", "fork", "string"]
    path: str
    line: int


@dataclass
class SuiteRun:
    syntax_errors: dict[str, str] = field(default_factory=dict)
    partial: bool = False
    """Only the tests that reach the changed code were to be run."""
    unloaded: dict[str, Outcome] = field(default_factory=dict)
    """Files and classes that could not be collected."""
    planned: list[str] | None = None
    tests: dict[str, Outcome] = field(default_factory=dict)
    ending: Ending | None = None
    sightings: list[Sighting] = field(default_factory=list)
    forged: bool = False
    stopped: str = ""
    """Why there is no ending, as the rest of a sentence about the run."""
    exited_early: bool = False
    stderr: str = ""
    _repeats: Counter[str] = field(default_factory=Counter, repr=False, compare=False)

    def add(self, test: str, outcome: Outcome) -> None:
        """Tests of one name are numbered in the order that they come."""
        self._repeats[test] += 1
        number = self._repeats[test]
        self.tests[test if number == 1 else f"{test} #{number}"] = outcome

    @property
    def unfinished_test(self) -> str | None:
        return next((test for test in self.planned or () if test not in self.tests), None)


@dataclass
class Outcomes:
    """Of recorded calls."""

    digests: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By the call's number: a digest of all that it did, and one that is blind to wording."""
    compiled: dict[str, str] = field(default_factory=dict)
    """By absolute path, what saves a later run from compiling a file. Only the jail reads it."""

    def of(self, number: int, call: Call) -> str | None:
        """None if the call gave no outcome."""
        both = self.digests.get(number)
        return both and both[0 if call.wording else 1]

    def compiled_without(self, paths: Iterable[str]) -> bytes:
        unwanted = {f"/workspace/{path}" for path in paths}
        return json.dumps({p: c for p, c in self.compiled.items() if p not in unwanted}).encode()
