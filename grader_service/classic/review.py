"""The classic rewards of a review: one for each action, and a grade for the whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from grader_service.review.matching import weight
from grader_service.review.sheets import Sheet, fill_sheets
from whetstone.enums import short_names
from whetstone.tasks import Finding, Task
from whetstone.v1.actions_pb2 import Action, SecurityCategory
from whetstone.v1.score_pb2 import Score

STEP_COST = -0.02


def last_action_reward(task: Task, review: Sequence[Action], sheets: list[Sheet]) -> Score:
    """`sheets` are those of the whole review."""
    parts, reason = {"step": STEP_COST}, "Only the cost of a step."
    earlier = fill_sheets(task, review[:-1])
    current = next(((a, b) for a, b in zip(earlier, sheets, strict=True) if not a.verdict), None)
    if current and (earned := _earned(review[-1].WhichOneof("action"), *current)):
        name, parts[name], reason = earned
    return Score(value=round(sum(parts.values()), 10), components=parts, reason=reason)


def _earned(action: str | None, before: Sheet, after: Sheet) -> tuple[str, float, str] | None:
    if action in ("flag_bug", "flag_security"):
        for finding in Counter(after.found) - Counter(before.found):
            return "true_flag", weight(finding), f"A real finding of {finding.severity} severity."
        return "false_flag", -0.2, "The flag matches no unclaimed finding."
    if action == "assign_reviewer":
        if after.role_is_right:
            return "reviewer", 0.1, "A suitable reviewer."
        return "reviewer", -0.05, "Not a suitable reviewer."
    if after.commented and not before.commented:
        return "comment", 0.05, "A substantive comment."
    if after.verdict_is_right:
        return "verdict", 0.15, "The right verdict."
    return {
        "approve": ("verdict", -0.15, "Approved a faulty pull request."),
        "request_changes": ("verdict", -0.1, "Rejected a sound pull request."),
        "skip": ("skip", -0.05, "Skipped a pull request."),
    }.get(after.verdict)


def breakdown(sheets: list[Sheet]) -> dict[str, float]:
    """The share, from 0 to 1, behind each of a task's `classic_weights`."""
    findings = Counter(_is_security(f) for sheet in sheets for f in sheet.truth.findings)
    found = Counter(_is_security(f) for sheet in sheets for f in sheet.found)
    flags = sum(len(sheet.flags) for sheet in sheets)
    return {
        "bug_recall": found[False] / findings[False] if findings[False] else 1.0,
        "vuln_recall": found[True] / findings[True] if findings[True] else 1.0,
        "precision": found.total() / max(flags, 1),
        "reviewer_correct": fmean(sheet.role_is_right for sheet in sheets),
        "final_action": fmean(sheet.verdict_is_right for sheet in sheets),
        "comment_quality": fmean(sheet.commented for sheet in sheets),
    }


def _is_security(finding: Finding) -> bool:
    return finding.categories[0] in short_names(SecurityCategory.DESCRIPTOR).values()
