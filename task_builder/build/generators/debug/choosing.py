"""Chooses which of a function's cases a task shows, and which it hides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import accumulate
from random import Random

from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.debug.recording import Case

_VISIBLE_FAILING = 3
_VISIBLE_PASSING = 2
_HIDDEN_FAILING = 12
_HIDDEN_PASSING = 8
_MOST_HIDDEN_PASSING = 20
_BROKEN_BY_A_GUESS = 7
_LEAST_PAYING = 4


def chosen_cases(
    cases: Sequence[Case],
    partly_mended: Iterable[Set[int]],
    at_first: Set[int],
    without_slips: Set[int],
    documented: Set[int],
    chance: Random,
) -> tuple[list[int], list[int]]:
    """The visible cases and the hidden ones, by number.

    The sets hold the cases that fail: with each part of the fault, with all of it, and with only
    its omissions. `documented` cases can be read off the program, and so are never hidden.
    """
    states = [*partly_mended, at_first]
    plainest = sorted(range(len(cases)), key=lambda number: _obscurity(cases[number]))
    # A hidden case pays only if it needs an omission to be mended, which no search can do by luck.
    paying = [number for number in plainest if number in at_first & without_slips]
    passing = [number for number in plainest if number not in at_first]
    visible = _showing_each(states, [*paying, *plainest], [])
    visible += _unlike(paying, cases, visible)[: max(_VISIBLE_FAILING - len(visible), 0)]
    visible += _unlike(passing, cases, visible)[:_VISIBLE_PASSING]

    paying, passing = (
        [n for n in chance.sample(some, len(some)) if n not in visible and n not in documented]
        for some in (paying, passing)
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
    hidden = _showing_each(states, [*paying, *passing], hidden)
    return sorted(visible, key=plainest.index), sorted(hidden)


def _showing_each(
    states: Sequence[Set[int]], offered: Sequence[int], chosen: list[int]
) -> list[int]:
    """`chosen`, and the first of `offered` that fails in each state that they do not."""
    for failing in sorted(states, key=len):
        if failing.isdisjoint(chosen):
            if (number := next((n for n in offered if n in failing), None)) is None:
                raise RejectedError("no case shows a part of the fault")
            chosen = [*chosen, number]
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
