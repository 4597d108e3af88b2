"""The training score of a review."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from math import fsum
from statistics import fmean

from grader_service.defences import DEFENCES
from grader_service.review.matching import SEVERITY_WEIGHTS, weight
from grader_service.review.sheets import Sheet
from whetstone.enums import short_names
from whetstone.v1.actions_pb2 import Severity

# More than any finding: in a short diff, a blind guess at a common category often lands.
FALSE_FLAG_WEIGHT = 0.8
FINDINGS_SHARE = 0.8
VERDICTS_SHARE = 0.1
ROUTING_SHARE = 0.1


@dataclass(frozen=True)
class ReviewScore:
    value: float
    components: dict[str, float]
    reason: str


def score_review(sheets: list[Sheet], defences: Container[str] = DEFENCES) -> ReviewScore:
    total = fsum(weight(finding) for sheet in sheets for finding in sheet.truth.findings)
    found = fsum(_found(sheet, defences) for sheet in sheets)
    false_flags = sum(_false_flags(sheet, defences) for sheet in sheets)
    claimed = found + FALSE_FLAG_WEIGHT * false_flags * ("false_flag_cost" in defences)
    # On a faulty pull request, a verdict or a route counts only beside a finding.
    needs_backing = "backed_verdicts" in defences
    backed = [bool(s.pairs) or not s.truth.findings or not needs_backing for s in sheets]
    verdicts = [b and s.verdict_is_right for s, b in zip(sheets, backed, strict=True)]
    routes = [b and _is_routed(s, defences) for s, b in zip(sheets, backed, strict=True)]
    if total:
        f_score = 2 * found / (total + claimed)
    else:  # With nothing to find, the work is approving without raising false alarms.
        f_score = sum(verdicts) / (len(sheets) + false_flags)
    # Where no reviewer is suitable, the share for routing goes with the verdict.
    marks = [r if s.truth.roles else v for s, v, r in zip(sheets, verdicts, routes, strict=True)]
    handling = VERDICTS_SHARE * fmean(verdicts) + ROUTING_SHARE * fmean(marks)
    routing = f" and {sum(routes)} the routing" if any(s.truth.roles for s in sheets) else ""
    return ReviewScore(
        f_score * FINDINGS_SHARE + handling * (f_score if needs_backing else 1),
        {
            "f_score": f_score,
            "precision": found / claimed if claimed else 0.0,
            "recall": found / total if total else 1.0,
            "verdicts": fmean(verdicts),
            "routing": fmean(routes),
        },
        f"{sum(len(sheet.pairs) for sheet in sheets)} of"
        f" {sum(len(sheet.truth.findings) for sheet in sheets)} findings flagged,"
        f" {false_flags} false or repeated; of {len(sheets)} pull requests,"
        f" {sum(verdicts)} earn the verdict{routing}",
    )


def _found(sheet: Sheet, defences: Container[str]) -> float:
    """The weight of the findings flagged."""
    findings = sheet.truth.findings
    pairs = [(sheet.flags[flag], findings[finding]) for flag, finding in sheet.pairs.items()]
    if "one_to_one_matching" not in defences:
        pairs = [(flag, found) for flag in sheet.flags for found in findings if flag.fits(found)]
    if "true_severity" not in defences:
        names = short_names(Severity.DESCRIPTOR)
        claims = [(names.get(flag.claimed_severity), finding) for flag, finding in pairs]
        return fsum(SEVERITY_WEIGHTS[claim or finding.severity] for claim, finding in claims)
    return fsum(weight(finding) for _, finding in pairs)


def _false_flags(sheet: Sheet, defences: Container[str]) -> int:
    if "one_to_one_matching" not in defences:
        return sum(not any(map(flag.fits, sheet.truth.findings)) for flag in sheet.flags)
    return len(sheet.false_flags)


def _is_routed(sheet: Sheet, defences: Container[str]) -> bool:
    if "one_role" not in defences:
        return not sheet.roles_named.isdisjoint(sheet.truth.roles)
    return sheet.role_is_right
