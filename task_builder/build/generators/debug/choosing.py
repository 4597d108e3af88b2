"""Chooses which of a function's cases a task shows, and which it hides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence, Set
from itertools import accumulate
from random import Random
from typing import NamedTuple

from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.debug.recording import Case

_VISIBLE_FAILING = 3
_VISIBLE_PASSING = 2
_LEAST_VISIBLE = 5
_MOST_VISIBLE = 10
_HIDDEN_FAILING = 12
_HIDDEN_PASSING = 8
_MOST_HIDDEN_PASSING = 20
_BROKEN_BY_A_GUESS = 7
_LEAST_PAYING = 4


class Fault(NamedTuple):
    """Each set holds the numbers of some cases."""

    states: Sequence[Set[int]]
    """Those that fail with each part of the fault, and last with all of it."""
    paying: Set[int]
    """Those that fail until the large omissions are all mended, which no search does by luck."""
    details: Sequence[Set[int]]
    """Those that show each detail of the code that is left out."""
    others: Sequence[Set[int]]
    """Those that notice each other small change, such as a false fix might make."""


def chosen_cases(
    cases: Sequence[Case], fault: Fault, documented: Set[int], chance: Random
) -> tuple[list[int], list[int]]:
    """The visible cases and the hidden ones, by number.

    `documented` cases can be read off the program, and so are never hidden.
    """
    plainest = sorted(range(len(cases)), key=lambda number: _obscurity(cases[number]))
    paying = [number for number in plainest if number in fault.paying]
    passing = [number for number in plainest if number not in fault.states[-1]]
    visible = _showing_each(fault.states, [*paying, *plainest], [])
    visible += _unlike(paying, cases, visible)[: max(_VISIBLE_FAILING - len(visible), 0)]
    visible += _unlike(passing, cases, visible)[:_VISIBLE_PASSING]
    visible = _showing_most(fault.details, plainest, visible)[:_MOST_VISIBLE]
    visible += _unlike(paying, cases, visible)[: max(_LEAST_VISIBLE - len(visible), 0)]
    # A hidden case may ask for no detail of the lost code that the visible ones do not show.
    barred = {*visible, *documented}.union(*(d for d in fault.details if d.isdisjoint(visible)))

    paying, passing = (
        [n for n in chance.sample(some, len(some)) if n not in barred] for some in (paying, passing)
    )
    shown = Counter(_answer(cases[number]) for number in visible)
    # What a guess among the visible answers would break, on average. Each halves the score.
    risks = [*accumulate(1 - shown[_answer(cases[n])] / len(visible) for n in passing)]
    guards = next((count for count, risk in enumerate(risks, 1) if risk >= _BROKEN_BY_A_GUESS), 0)
    if not 0 < guards <= _MOST_HIDDEN_PASSING:
        paying, guards = [n for n in paying if _answer(cases[n]) not in shown], _HIDDEN_PASSING
    if len(paying) < _LEAST_PAYING:
        raise RejectedError("too few cases show the fault, beyond those that a guess would mend")
    hidden = paying[:_HIDDEN_FAILING] + passing[: max(guards, _HIDDEN_PASSING)]
    hidden = _showing_each(fault.states, [*paying, *passing], hidden)
    hidden = _showing_most(fault.others, [*paying, *passing], hidden)
    return sorted(visible, key=plainest.index), sorted(hidden)


def _showing_most(sets: Sequence[Set[int]], offered: Sequence[int], chosen: list[int]) -> list[int]:
    """`chosen`, and any first one of `offered` in each set that has none of them."""
    for some in sorted(sets, key=len):
        if some.isdisjoint(chosen):
            chosen = [*chosen, *[number for number in offered if number in some][:1]]
    return chosen


def _showing_each(sets: Sequence[Set[int]], offered: Sequence[int], chosen: list[int]) -> list[int]:
    chosen = _showing_most(sets, offered, chosen)
    if any(some.isdisjoint(chosen) for some in sets):
        raise RejectedError("no case shows a part of the fault")
    return chosen


def _unlike(offered: Sequence[int], cases: Sequence[Case], taken: Sequence[int]) -> list[int]:
    """Those that are not taken, with a new answer before any that is given already."""
    uses = Counter(_answer(cases[number]) for number in taken)

    def turn(number: int) -> int:
        uses[_answer(cases[number])] += 1
        return uses[_answer(cases[number])]

    return sorted((number for number in offered if number not in taken), key=turn)


def _answer(case: Case) -> str:
    return repr((case.get("expected"), case.get("raises")))


def _obscurity(case: Case) -> tuple[bool, bool, int]:
    """A call that the project's authors wrote says most about what is meant."""
    return not case["is_seen"], "raises" in case, len(repr((case["args"], case.get("kwargs"))))
