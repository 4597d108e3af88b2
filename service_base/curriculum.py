"""The rule by which a run moves from easy tasks to hard ones."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

LEVELS = ("easy", "medium", "hard")
WINDOW = 5
PROMOTION_SCORE = 0.8


class Standing(NamedTuple):
    level: str = LEVELS[0]
    recent_scores: Sequence[float] = ()

    def after(self, level: str, score: float) -> Standing:
        """The standing once a task of `level` has earned `score`."""
        if level != self.level:
            return self
        recent = (*self.recent_scores, score)[-WINDOW:]
        # Rounded, or scores that average exactly 0.8 could promote by a float's last bit.
        earned = len(recent) == WINDOW and round(fmean(recent), 9) > PROMOTION_SCORE
        if earned and level != LEVELS[-1]:
            return Standing(LEVELS[LEVELS.index(level) + 1])
        return Standing(level, recent)
