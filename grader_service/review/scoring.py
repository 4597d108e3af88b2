"""The training score of a review."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean

from grader_service.review.matching import weight
from grader_service.review.sheets import Sheet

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


def score_review(sheets: list[Sheet]) -> ReviewScore:
    total = sum(weight(finding) for sheet in sheets for finding in sheet.truth.findings)
    found = sum(weight(finding) for sheet in sheets for finding in sheet.found)
    false_flags = sum(len(sheet.false_flags) for sheet in sheets)
    claimed = found + FALSE_FLAG_WEIGHT * false_flags
    # On a faulty pull request, a verdict or a route counts only beside a finding.
    backed = [sheet.pairs or not sheet.truth.findings for sheet in sheets]
    verdicts = [bool(b) and s.verdict_is_right for s, b in zip(sheets, backed, strict=True)]
    routes = [bool(b) and s.role_is_right for s, b in zip(sheets, backed, strict=True)]
    if total:
        f_score = 2 * found / (total + claimed)
    else:  # With nothing to find, the work is approving without raising false alarms.
        f_score = sum(verdicts) / (len(sheets) + false_flags)
    handling = VERDICTS_SHARE * fmean(verdicts) + ROUTING_SHARE * fmean(routes)
    return ReviewScore(
        f_score * (FINDINGS_SHARE + handling),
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
        f" {sum(verdicts)} earn the verdict and {sum(routes)} the routing",
    )
