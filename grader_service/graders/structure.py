"""Pays for stated changes of structure: moves, new signatures, and functions that must go."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from grader_service.analysis.change import read_change
from grader_service.analysis.tally import feedback_lines, unreadable
from grader_service.structure.changes import growth, progress_of
from grader_service.structure.options import StatedChange, options_in
from grader_service.structure.survey import survey
from grader_service.suite.comparison import compare_with_start
from grader_service.text import counted, some_of
from whetstone.grading import BaseGrader, GradeContext, GradeResult

# The most that is earned while a step is left. It is short of a pass.
_UNFINISHED = 0.9


class _Tally(NamedTuple):
    change: StatedChange
    done: int
    steps: int


def _mean(tallies: Sequence[_Tally], scale: float = 1) -> float:
    earned = 0.0
    for change, done, steps in tallies:
        earned += change.weight * done / steps * (scale if change.scaled_by_others else 1)
    return earned / math.fsum(each.change.weight for each in tallies)


class StructureGrader(BaseGrader):
    version = "1"

    def grade(self, context: GradeContext) -> GradeResult:
        options, edit = options_in(context.config), read_change(context)
        if edit.syntax_errors:
            return unreadable("structure", context, edit)
        names = {name for change in options.changes for name in change.names}
        start, now = survey(context.start, names), survey(context, names)
        suite = compare_with_start(context)
        tallies, notes, feedback = [], [], []
        for change in options.changes:
            progress = progress_of(change, start, now)
            # A step does not run the hidden ones.
            known = suite.baseline.run.tests | suite.baseline.run.unloaded
            tests = [test for test in change.tests if context.final or test in known]
            failing = [test for test in tests if not suite.passes(test)]
            tallies.append(_Tally(change, 0 if failing else progress.done, progress.steps))
            notes += progress.obstacles or progress.left
            feedback += suite.describe(failing, "must pass")
        steps, done = sum(each.steps for each in tallies), sum(each.done for each in tallies)
        leading = _mean([each for each in tallies if not each.change.scaled_by_others])
        share = 1 if done == steps else min(_mean(tallies, leading), _UNFINISHED)
        reason, flags = f"{done} of {counted(steps, 'step')} of the change done", []
        if done < steps and any(change.scaled_by_others for change in options.changes):
            parts = (f"{each.change.sort}: {each.done} of {each.steps}" for each in tallies)
            reason += f" ({', '.join(parts)})"
        if (grown := growth(start, now)).total() > options.max_growth:
            share, flags = 0, ["old_form_kept"]
            reason = "the edit adds far more code than the change needs"
            feedback.append(
                f"Too much code is added, in {some_of([s for s, _ in grown.most_common()], 3)}."
                f" It has {grown.total()} more calls, operations, constants and branches, and may"
                f" have {options.max_growth}."
                " Do not keep a copy of the old code under another name, or in its callers."
            )
        return GradeResult(
            "structure",
            share,
            [*feedback_lines(notes), *feedback],
            progress=share,
            reason=reason,
            components={"steps": steps, "done": done, "growth": grown.total()},
            flags=flags,
        )
