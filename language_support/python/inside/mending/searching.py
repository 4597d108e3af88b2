"""Ranks lines by the checks that run them, and keeps each edit that makes the checks fare better.

Work is counted in lines compiled and lines run, which unlike time are the same on every machine.
"""

from __future__ import annotations

import json
import math
import os
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from types import FrameType
from typing import Any, TypedDict

from .drafts import Edit, Subject, rewritten, subjects_in
from .edits import expression_edits, statement_edits, token_edits

_REPORT = 3
_LINES_SEARCHED = 60
_CHECKS_TRIED_FIRST = 2
_WORK_TO_COMPILE_A_LINE = 20
_WORK_FOR_A_HANG = 100_000
_ROUNDS = 3


class Verdict(IntEnum):
    HANGS = -1
    CRASHES = 0
    FAILS = 1
    PASSES = 4


class Settings(TypedDict):
    work: int
    thorough: bool
    """Whether it tries more than single tokens, and goes on from an edit that helps."""
    values: list[str]
    """Literals that the task shows."""


Check = Callable[[], Verdict]
Place = tuple[Subject, int]


class Search:
    def __init__(
        self, sources: Mapping[str, str], checks: Sequence[Check], overhead: int, settings: Settings
    ) -> None:
        """`overhead` is the work of a check, apart from the lines of the sources that it runs."""
        self._sources, self._checks, self._settings = sources, checks, settings
        self._overhead = overhead
        warnings.simplefilter("ignore")
        self._verdicts = [check() for check in checks]  # This also loads what is imported late.
        subjects = subjects_in(sources)
        self._subjects = {s.label: s for s in subjects if s.install()}
        self._costs = [overhead] * len(checks)
        self._spent = 0

    def run(self) -> None:
        """Reports the changed files after each edit that it keeps, in case it is cut short."""
        rounds, changed = _ROUNDS if self._settings["thorough"] else 1, {}
        for left in range(rounds, 0, -1):
            # A round that finds nothing ends the search, so it may use all that is left.
            enough = self._spent + (self._settings["work"] - self._spent) // left
            if _are_passing(self._verdicts) or not (best := self._best_edit(enough)):
                return
            subject, edit = best
            subject.keep(edit)
            changed[subject.label] = subject
            with os.fdopen(os.dup(_REPORT), "w") as report:
                print(json.dumps(rewritten(self._sources, [*changed.values()])), file=report)

    def _best_edit(self, enough: int) -> tuple[Subject, Edit] | None:
        reach = self._traced()
        best, best_verdicts = None, self._verdicts
        for subject, edit in self._edits(reach):
            if self._spent > (enough if best else self._settings["work"]):
                break
            self._spent += _WORK_TO_COMPILE_A_LINE * (len(subject.draft.lines) + 5)
            with subject.trying(edit) as is_installed:
                verdicts = self._tried(reach[subject, edit.line]) if is_installed else []
            if sum(verdicts) > sum(best_verdicts):
                best, best_verdicts = (subject, edit), verdicts
                if _are_passing(verdicts):
                    break
        self._verdicts = best_verdicts
        return best

    def _tried(self, reaching: Sequence[int]) -> list[Verdict]:
        """Every check's verdict, or none if the first few are no better or any is worse."""
        before, verdicts = self._verdicts, list(self._verdicts)
        failing = [number for number in reaching if before[number] != Verdict.PASSES]
        first = sorted(failing, key=self._costs.__getitem__)[:_CHECKS_TRIED_FIRST]
        for numbers in (first, [number for number in reaching if number not in first]):
            for number in numbers:
                verdicts[number] = verdict = self._checks[number]()
                self._spent += self._costs[number] + _WORK_FOR_A_HANG * (verdict == Verdict.HANGS)
                if verdict < before[number]:
                    return []
            if verdicts == before:
                return []
        return verdicts

    def _traced(self) -> dict[Place, list[int]]:
        """The checks that run each line."""
        reach: dict[Place, list[int]] = defaultdict(list)
        lines: dict[Place, None] = {}
        count = 0

        def follow(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal count
            if subject := self._subjects.get(frame.f_code.co_filename):
                count += 1
                lines[subject, frame.f_lineno] = None
                return follow
            return None

        for number, check in enumerate(self._checks):
            sys.settrace(follow)
            check()
            sys.settrace(None)
            self._costs[number], count = self._overhead + count, 0
            for place in lines:
                reach[place].append(number)
            lines.clear()
        return reach

    def _edits(self, reach: Mapping[Place, Sequence[int]]) -> Iterator[tuple[Subject, Edit]]:
        """Those on the most suspect lines come first, and the small before the large."""

        def suspicion(place: Place) -> float:
            failing = sum(self._verdicts[number] != Verdict.PASSES for number in reach[place])
            return failing / math.sqrt(len(reach[place]))

        places = sorted(filter(suspicion, reach), key=suspicion, reverse=True)[:_LINES_SEARCHED]
        ranks = {place: rank for rank, place in enumerate(places, 1)}
        queue = []
        for subject in dict.fromkeys(subject for subject, _ in places):
            for size, edits in self._sorts(subject):
                turns: Counter[int] = Counter()
                for edit in edits:
                    if rank := ranks.get((subject, edit.line)):
                        turns[edit.line] += 1
                        queue.append((size * (rank + 5) * (turns[edit.line] + 30), subject, edit))
        queue.sort(key=lambda item: item[0])
        return ((subject, edit) for _, subject, edit in queue)

    def _sorts(self, subject: Subject) -> Iterator[tuple[int, Iterator[Edit]]]:
        yield 1, token_edits(subject.draft)
        if self._settings["thorough"]:
            donors = [s.draft for s in self._subjects.values() if s.path == subject.path]
            yield 3, expression_edits(subject.draft)
            yield 3, statement_edits(subject.draft, donors, self._settings["values"])


def _are_passing(verdicts: Sequence[Verdict]) -> bool:
    return all(verdict == Verdict.PASSES for verdict in verdicts)
