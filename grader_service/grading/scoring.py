"""From graders' results to a report: clip(gates x weighted mean progress - penalties)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader_service.grading.judging import Judgement
from grader_service.submission.fresh_tree import FreshTree
from grader_service.text import bounded, bounded_lines
from whetstone.grading import GradeResult
from whetstone.v1.grader_pb2 import GradeReport, GraderResult
from whetstone.v1.score_pb2 import Score

_DIGITS = 6
# What new findings are measured against when no grader counts targets.
_USUAL_TARGETS = 10
# Broken tests have their price in a gate. These still count in the classic reward.
_PRICED_BY_GATE = frozenset({"broken_import", "test_regression"})


@dataclass(frozen=True)
class _Part:
    """How one grader counts."""

    judgement: Judgement
    gate: float
    progress: float | None
    """None if the grader has nothing for the agent to gain."""

    @property
    def stray_findings(self) -> float:
        findings = self.judgement.result.findings
        return findings.added if findings and self.progress is None else 0


def build_report(
    judgements: Sequence[Judgement], fresh: FreshTree, broken: Sequence[str], *, idle: bool
) -> GradeReport:
    """`broken` holds the invariants' messages, and `idle` says that nothing graded has changed."""
    parts = [_Part(judgement, _gate(judgement), _progress(judgement)) for judgement in judgements]
    objections = [*broken, *filter(None, [fresh.refusal])]
    gate = 0.0 if objections else math.prod(part.gate for part in parts)
    progress = 0.0 if idle else _mean_progress(parts)
    penalties = _new_penalties(judgements)
    charged = {n: a for n, a in penalties.items() if not _is_priced_by_a_gate(n, parts)}
    components = {"gate": gate, "progress": progress, "penalties": math.fsum(charged.values())}
    for part in parts:
        components |= _components(part)
    results = [judgement.result for judgement in judgements]
    flags = [*fresh.flags, *(flag for result in results for flag in result.flags)]
    report = GradeReport(
        score=Score(
            value=_rounded(min(max(gate * progress - components["penalties"], 0), 1)),
            components={name: _rounded(value) for name, value in components.items()},
            reason=_reason(parts, objections, charged, idle),
            flags=sorted({*flags, *(["invariant_broken"] if broken else [])}),
            defences=sorted({"fresh_tree", *(name for r in results for name in r.defences)}),
            grader_versions={j.result.name: bounded(j.version, 100) for j in judgements},
        ),
        results=map(_message, judgements),
        penalties=penalties,
    )
    report.results[0].errors.extend(bounded_lines(objections))
    report.results[0].feedback.extend(bounded_lines(fresh.notes))
    return report


def _rounded(value: float) -> float:
    return round(value, _DIGITS) + 0.0  # Adding zero turns -0.0 into 0.0.


def _counts_by_score(judgement: Judgement) -> bool:
    start, result = judgement.start, judgement.result
    explicit = start.findings, start.progress, start.gate, result.findings, result.progress
    return all(value is None for value in explicit)


def _gate(judgement: Judgement) -> float:
    if judgement.tool_error:
        return 0
    if judgement.result.gate is not None:
        return judgement.result.gate
    if _counts_by_score(judgement) and judgement.start.score == 1:
        return judgement.result.score
    return 1


def _progress(judgement: Judgement) -> float | None:
    start, result = judgement.start, judgement.result
    if _counts_by_score(judgement):
        return _share_of_the_way(start.score, result.score)
    if result.findings:
        found = result.findings
        return (found.removed - found.added) / found.targets if found.targets else None
    if result.progress is not None:
        return _share_of_the_way(start.progress or 0, result.progress)
    # A grader must not drop out of the mean by having nothing to say about a submission.
    had_targets = start.progress is not None or (start.findings and start.findings.targets)
    return 0 if had_targets else None


def _share_of_the_way(start: float, now: float) -> float | None:
    return (now - start) / (1 - start) if start < 1 else None


def _mean_progress(parts: Sequence[_Part]) -> float:
    paying = [(p.judgement.weight, p.progress) for p in parts if p.progress is not None]
    total_weight = math.fsum(weight for weight, _ in paying)
    if not total_weight:
        return 0
    findings = [part.judgement.result.findings for part in parts]
    targets = math.fsum(found.targets for found in findings if found) or _USUAL_TARGETS
    gained = math.fsum(weight * progress for weight, progress in paying)
    lost = math.fsum(part.judgement.weight * part.stray_findings for part in parts) / targets
    return (gained - lost) / total_weight


def _new_penalties(judgements: Sequence[Judgement]) -> dict[str, float]:
    """Two graders that see one fault charge for it once."""
    before = _largest(judgement.start for judgement in judgements)
    now = _largest(judgement.result for judgement in judgements)
    rises = {name: _rounded(now[name] - before.get(name, 0)) for name in sorted(now)}
    return {name: rise for name, rise in rises.items() if rise > 0}


def _is_priced_by_a_gate(penalty: str, parts: Sequence[_Part]) -> bool:
    return penalty in _PRICED_BY_GATE and any(
        part.gate < 1 and penalty in part.judgement.result.penalties for part in parts
    )


def _largest(results: Iterable[GradeResult]) -> dict[str, float]:
    penalties: dict[str, float] = {}
    for result in results:
        for name, amount in result.penalties.items():
            penalties[name] = max(amount, penalties.get(name, 0))
    return penalties


def _components(part: _Part) -> dict[str, float]:
    result = part.judgement.result
    components = {f"{result.name}.{name}": value for name, value in result.components.items()}
    if part.progress is not None:
        components[result.name] = part.progress
    if result.gate is not None or part.gate < 1:
        components[f"{result.name}.gate"] = part.gate
    if part.stray_findings:
        components[f"{result.name}.new_findings"] = part.stray_findings
    return components


def _reason(
    parts: Sequence[_Part], objections: Sequence[str], penalties: dict[str, float], idle: bool
) -> str:
    clauses = [objection.rstrip(".") for objection in objections]
    if idle and not objections:
        clauses.append("Nothing that is graded has changed")
    # What closed the gate comes first.
    for part in sorted(parts, key=lambda part: part.gate):
        if clause := _clause(part):
            clauses.append(f"{part.judgement.result.name}: {clause}")
    clauses += [f"penalty {name} {amount:g}" for name, amount in penalties.items()]
    return bounded("; ".join(clauses) + ".")


def _clause(part: _Part) -> str:
    result = part.judgement.result
    if part.judgement.tool_error:
        return "the grader failed on these files, which scores 0"
    if part.progress is None and part.gate == 1 and not part.stray_findings:
        return result.reason if result.gate is not None else ""
    if result.reason:
        return result.reason.rstrip(".")
    if found := result.findings:
        return f"{found.removed:g} of {found.targets:g} findings removed, {found.added:g} new"
    if part.progress is None:
        return f"multiplies the score by {part.gate:.2f}"
    return f"{part.progress:.0%} of the work done"


def _message(judgement: Judgement) -> GraderResult:
    result = judgement.result
    return GraderResult(
        name=result.name,
        score=_rounded(result.score),
        feedback=result.feedback,
        errors=result.errors,
        tool_error=judgement.tool_error,
        components={name: _rounded(value) for name, value in result.components.items()},
        cases=result.cases,
        marks=result.marks,
        last_action=result.last_action,
    )
