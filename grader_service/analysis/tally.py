"""What a grader counted, and the result that follows from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from grader_service.analysis.change import Change
from whetstone.grading import Findings, GradeContext, GradeResult
from whetstone.trees import printable

_FEEDBACK_LINES = 40
# What new findings are measured against in the classic score, when there were none to remove.
_USUAL_TARGETS = 10

LOST = "its code was deleted, not mended"


class Note(NamedTuple):
    path: str
    line: int
    code: str
    message: str


@dataclass
class Tally:
    targets: float = 0
    removed: float = 0
    added: float = 0
    notes: list[Note] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)


def feedback_lines(notes: Iterable[tuple[str, int, str, str]]) -> list[str]:
    ordered = sorted(notes)
    lines = [
        printable(f"{path}:{line} {code} {message}")
        for path, line, code, message in ordered[:_FEEDBACK_LINES]
    ]
    if rest := len(ordered) - len(lines):
        lines.append(f"... and {rest:,} more")
    return lines


def unreadable(name: str, context: GradeContext, change: Change) -> GradeResult:
    """The result while a file does not parse: nothing is known to be gone."""
    return GradeResult(
        name,
        0.0,
        errors=[printable(error) for error in change.syntax_errors[:_FEEDBACK_LINES]],
        penalties={"syntax_error": context.task.scenario.penalties.syntax_error},
        gate=0.0,
        reason="a file does not parse",
        defences=["syntax_errors"],
    )


def result_of(
    name: str, change: Change, tally: Tally, defences: Iterable[str], unit: str = "findings"
) -> GradeResult:
    added = tally.added if "new_findings" in change.defences else 0
    left = tally.targets - tally.removed + added
    reason = f"{tally.removed:g} of {tally.targets:g} {unit} removed"
    return GradeResult(
        name,
        max(0.0, 1 - left / (tally.targets or _USUAL_TARGETS)),
        feedback=feedback_lines(tally.notes),
        findings=Findings(tally.targets, tally.removed, added),
        reason=reason + (f", {added:g} new" if added else ""),
        flags=sorted(tally.flags),
        defences=sorted(change.defences.intersection(defences)),
    )
