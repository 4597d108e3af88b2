"""Pairs flags with findings, one to one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from whetstone.tasks import Finding

LINE_TOLERANCE = 3
SEVERITY_WEIGHTS = {"critical": 0.5, "high": 0.4, "medium": 0.3, "low": 0.15, "info": 0.05}


@dataclass(frozen=True)
class Flag:
    file: str
    line: int
    category: str
    claimed_severity: int
    comment: str

    def fits(self, finding: Finding) -> bool:
        return (
            self.file in ("", finding.file)
            and abs(self.line - finding.line) <= LINE_TOLERANCE
            and self.category in finding.categories
        )


def weight(finding: Finding) -> float:
    return SEVERITY_WEIGHTS[finding.severity]


def match(flags: Sequence[Flag], findings: Sequence[Finding]) -> dict[int, int]:
    """A finding's index by its flag's: as many pairs as there can be, and the gravest such set.

    An augmenting path never unmatches a finding, so taking the gravest first achieves both, and
    the findings matched do not depend on the order of the flags.
    """
    fitting = [[i for i, flag in enumerate(flags) if flag.fits(finding)] for finding in findings]
    pairs: dict[int, int] = {}

    def place(finding: int, tried: set[int]) -> bool:
        for flag in sorted(fitting[finding], key=pairs.__contains__):
            if flag not in tried:
                tried.add(flag)
                if flag not in pairs or place(pairs[flag], tried):
                    pairs[flag] = finding
                    return True
        return False

    for finding in sorted(range(len(findings)), key=lambda i: -weight(findings[i])):
        place(finding, set())
    return pairs
