"""Grades a review against the task's findings. It needs no jail: no code is run."""

from __future__ import annotations

from grader_service.classic.review import breakdown, last_action_reward
from grader_service.defences import OF_REVIEWS
from grader_service.review.scoring import score_review
from grader_service.review.sheets import fill_sheets
from whetstone.grading import BaseGrader, GradeContext, GradeResult


class ReviewGrader(BaseGrader):
    def grade(self, context: GradeContext) -> GradeResult:
        task, actions = context.task, list(context.review.actions)
        sheets = fill_sheets(task, actions)
        defences = context.defences
        score, classic = score_review(sheets, defences), breakdown(sheets)
        weights = task.scenario.classic_weights.model_dump()
        repeated = any(
            flag.fits(finding)
            for sheet in sheets
            for flag in sheet.false_flags
            for finding in sheet.truth.findings
        )
        return GradeResult(
            "review",
            min(1.0, sum(weights[name] * share for name, share in classic.items())),
            progress=min(score.value, 1),
            reason=score.reason,
            components=score.components | {f"classic_{n}": v for n, v in classic.items()},
            flags=["repeated_flag"] if repeated else [],
            defences=sorted(defences.intersection(OF_REVIEWS)),
            marks=[mark for sheet in sheets for mark in sheet.marks()] if context.final else [],
            last_action=last_action_reward(task, actions, sheets) if actions else None,
        )
