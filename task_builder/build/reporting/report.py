"""What a build made, what it rejected and why."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from task_builder.build.filling.ledger import Ledger, Outcome
from task_builder.build.filling.quotas import MAX_SHARE
from task_builder.build.generators.registry import ROWS
from task_builder.build.preparation.project import Project
from task_builder.build.reporting.auditing import audit_results
from task_builder.panel.means import Mean, means_of, print_means
from task_builder.terminal.tables import print_table
from whetstone.limits import MIB


@dataclass
class RowReport:
    attempts: int = 0
    admitted: int = 0
    unverified: int = 0
    difficulty: dict[str, int] = field(default_factory=dict)
    rejected: dict[str, int] = field(default_factory=dict)


@dataclass
class SourceReport:
    version: str
    tasks: int
    splits: dict[str, int]
    pack_bytes: int
    tests: int
    tests_left_out: Mapping[str, str]
    audited: dict[str, Any]


@dataclass
class Report:
    rows: dict[str, RowReport]
    sources: dict[str, SourceReport]
    unusable: Mapping[str, str]
    solvers: list[Mean] = field(default_factory=list)
    """Over the admitted tasks."""
    without_commits: list[str] = field(default_factory=list)
    """The sources that were asked for reviews, and have no history."""
    format: int = 1

    @property
    def tasks(self) -> int:
        return sum(source.tasks for source in self.sources.values())

    @property
    def audit_failures(self) -> dict[str, str]:
        audited = (item for source in self.sources.values() for item in source.audited.items())
        return {task: result["failure"] for task, result in audited if result["failure"]}


def make_report(
    projects: Mapping[str, Project], ledgers: Mapping[str, Ledger], unusable: Mapping[str, str]
) -> Report:
    labels = {name: ledger.pack.labels() for name, ledger in ledgers.items()}
    difficulty = {label.id: label.difficulty for some in labels.values() for label in some}
    by_row: dict[str, list[Outcome]] = defaultdict(list)
    for ledger in ledgers.values():
        for row, outcomes in ledger.outcomes.items():
            by_row[row] += outcomes
    rows = {}
    for row in filter(by_row.get, ROWS):
        admitted = [outcome for outcome in by_row[row] if not outcome.rejection]
        rows[row] = RowReport(
            len(by_row[row]),
            len(admitted),
            sum(not outcome.verified for outcome in admitted),
            dict(Counter(difficulty.get(outcome.task_id, "") for outcome in admitted)),
            dict(Counter(o.rejection for o in by_row[row] if o.rejection).most_common()),
        )
    sources = {
        name: SourceReport(
            project.version,
            len(labels[name]),
            dict(Counter(label.split for label in labels[name])),
            ledgers[name].pack.path.stat().st_size,
            len(project.tests),
            project.survey.left_out,
            audit_results(ledgers[name]),
        )
        for name, project in projects.items()
    }
    scores = {o.task_id: o.solvers for some in by_row.values() for o in some if not o.rejection}
    asked = (name for name in projects if "review" in ledgers[name].outcomes)
    without_commits = [name for name in asked if not projects[name].history]
    return Report(rows, sources, unusable, means_of(scores), without_commits)


def print_report(report: Report) -> None:
    levels = "easy", "medium", "hard"
    _table(
        ["row", "attempts", "admitted", "yield", "unverified", *levels],
        [
            [
                *(name, row.attempts, row.admitted, f"{row.admitted / row.attempts:.0%}"),
                *(row.unverified, *(row.difficulty.get(level, 0) for level in levels)),
            ]
            for name, row in report.rows.items()
        ],
    )
    _table(
        ["row", "rejected", "because"],
        [[name, n, why] for name, row in report.rows.items() for why, n in row.rejected.items()],
    )
    print_means(report.solvers)
    total = max(report.tasks, 1)
    _table(
        ["source", "tasks", "share", "train", "eval", "tests", "left out", "audited", "MiB"],
        [
            [
                *(f"{name} {s.version}", s.tasks, f"{s.tasks / total:.1%}"),
                *(s.splits.get("train", 0), s.splits.get("eval", 0), s.tests),
                *(len(s.tests_left_out), len(s.audited), f"{s.pack_bytes / MIB:.1f}"),
            ]
            for name, s in report.sources.items()
        ],
    )
    for name, source in report.sources.items():
        is_large = source.tasks > max(total * MAX_SHARE, len(ROWS))
        if is_large and len(report.sources) * MAX_SHARE >= 1:
            print(f"{name} has over {MAX_SHARE:.0%} of the tasks. Add sources, or ask for fewer.")
    if report.tasks and not any(s.splits.get("eval") for s in report.sources.values()):
        print(
            "No task is in the `eval` split. Each task shows the code that the other tasks of its"
            " source ask for, so only a whole source can be held out. Build several sources"
            " together, or give one `split: eval` in a manifest."
        )
    if named := [
        name for name, row in report.rows.items() if ROWS[name].is_scriptable and row.admitted
    ]:
        print(f"A script can earn the score of these rows: {', '.join(named)}.")
    if report.without_commits:
        print(
            f"There is no history to review in {', '.join(report.without_commits)}. Build from a"
            " checkout, or give `history` in a manifest. Without one, only `--row review` makes"
            " reviews, of rewrites in which a script can find the faults."
        )
    for task, failure in report.audit_failures.items():
        print(f"{task} failed the audit and was removed; its like may too: {failure}")


def _table(header: list[str], rows: list[list[object]]) -> None:
    if rows:
        print_table(header, [[str(cell) for cell in row] for row in rows])
        print()
