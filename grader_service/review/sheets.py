"""Sorts a review's actions by pull request, beside the truth about each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grader_service.review.matching import Flag, match
from whetstone.enums import short_names
from whetstone.tasks import Finding, PullRequestTruth, Task
from whetstone.v1 import actions_pb2 as actions
from whetstone.v1.review_pb2 import MarkKind, ReviewMark

VERDICTS = ("approve", "request_changes", "skip")
SUBSTANTIVE_CHARS = 20


@dataclass
class Sheet:
    """What the agent did about one pull request."""

    pr_id: str
    truth: PullRequestTruth
    flags: list[Flag] = field(default_factory=list)
    role: str = ""
    roles_named: set[str] = field(default_factory=set)
    verdict: str = ""
    commented: bool = False

    @cached_property
    def pairs(self) -> dict[int, int]:
        return match(self.flags, self.truth.findings)

    @property
    def found(self) -> list[Finding]:
        return [self.truth.findings[index] for index in sorted(self.pairs.values())]

    @property
    def false_flags(self) -> list[Flag]:
        return [flag for index, flag in enumerate(self.flags) if index not in self.pairs]

    @property
    def verdict_is_right(self) -> bool:
        return self.verdict == self.truth.verdict

    @property
    def role_is_right(self) -> bool:
        return self.role in self.truth.roles

    def marks(self) -> Iterator[ReviewMark]:
        flag_of = {finding: self.flags[flag] for flag, finding in self.pairs.items()}
        for index, finding in enumerate(self.truth.findings):
            flag = flag_of.get(index)
            yield ReviewMark(
                kind=MarkKind.MARK_KIND_FOUND if flag else MarkKind.MARK_KIND_MISSED,
                pr_id=self.pr_id,
                file=finding.file,
                line=finding.line,
                category=flag.category if flag else finding.categories[0],
                severity=actions.Severity.Value(f"SEVERITY_{finding.severity.upper()}"),
                explanation=finding.explanation,
            )
        for flag in self.false_flags:
            yield ReviewMark(
                kind=MarkKind.MARK_KIND_FALSE_FLAG,
                pr_id=self.pr_id,
                file=flag.file,
                line=flag.line,
                category=flag.category,
                severity=actions.Severity.ValueType(flag.claimed_severity),
                explanation=flag.comment,
            )


def fill_sheets(task: Task, review: Sequence[actions.Action]) -> list[Sheet]:
    pulls = task.scenario.pull_requests
    sheets = [Sheet(pull.pr_id, task.truth.pull_requests[pull.pr_id]) for pull in pulls]
    remaining = iter(review)
    for sheet in sheets:
        for action in remaining:
            _enter(sheet, action)
            if sheet.verdict:
                break
    return sheets


def _enter(sheet: Sheet, action: actions.Action) -> None:
    name = action.WhichOneof("action")
    if name == "flag_bug":
        category = short_names(actions.BugCategory.DESCRIPTOR).get(action.flag_bug.bug_category)
        sheet.flags.append(_flag(action.flag_bug, category))
    elif name == "flag_security":
        names = short_names(actions.SecurityCategory.DESCRIPTOR)
        category = names.get(action.flag_security.security_category)
        sheet.flags.append(_flag(action.flag_security, category))
    elif name == "assign_reviewer":
        roles = short_names(actions.ReviewerRole.DESCRIPTOR)
        sheet.role = roles.get(action.assign_reviewer.reviewer_role, "")
        sheet.roles_named.add(sheet.role)
    elif name == "add_comment":
        sheet.commented |= len(action.add_comment.comment.strip()) >= SUBSTANTIVE_CHARS
    elif name in VERDICTS:
        sheet.verdict = name


def _flag(raised: actions.FlagBug | actions.FlagSecurity, category: str | None) -> Flag:
    return Flag(raised.file, raised.line_number, category or "", raised.severity, raised.comment)
