"""What mining gave, and why each other commit gave nothing."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from task_builder.mining.commits.candidates import Selection
from task_builder.mining.ledger import Ledger, Outcome
from task_builder.terminal.tables import print_table

FORMAT = 1
REPORT = "mined.json"
_REASONS_SHOWN = 10
_EXAMPLE_CHARS = 110


@dataclass(frozen=True)
class Yield:
    """Of one repository. All but `candidates` and `passed_over` include earlier runs."""

    name: str
    candidates: int
    tried: int
    tasks: int
    eval_tasks: int
    several_functions: int
    seconds: float
    bytes: int
    rejections: dict[str, int]
    admitted: dict[str, str]
    rejected: dict[str, dict[str, str]]
    passed_over: dict[str, str]

    @staticmethod
    def of(name: str, selection: Selection, ledger: Ledger) -> Yield:
        outcomes: list[Outcome] = list(ledger.outcomes.values())
        admitted, rejected = ledger.admitted, [o for o in outcomes if o.rejection]
        return Yield(
            name,
            candidates=len(selection.candidates),
            tried=len(outcomes),
            tasks=len(admitted),
            eval_tasks=sum(outcome.split == "eval" for outcome in admitted),
            several_functions=sum(outcome.functions > 1 for outcome in admitted),
            seconds=round(sum(outcome.seconds for outcome in outcomes), 1),
            bytes=ledger.pack.path.stat().st_size,
            rejections=dict(Counter(outcome.rejection for outcome in rejected).most_common()),
            admitted={outcome.commit: outcome.task_id for outcome in admitted},
            rejected={o.commit: {"reason": o.rejection, "detail": o.detail} for o in rejected},
            passed_over=selection.passed_over,
        )


def write_report(out: Path, yields: Sequence[Yield]) -> None:
    report = {"format": FORMAT, "repositories": [asdict(found) for found in yields]}
    (out / REPORT).write_text(json.dumps(report, indent=1) + "\n")


def print_report(yields: Sequence[Yield]) -> None:
    header = ["repository", "candidates", "tried", "tasks", "eval", "2+ functions"]
    print_table([*header, "s/task", "KB/task"], [_row(found) for found in yields])
    counts = sum((Counter(found.rejections) for found in yields), Counter[str]())
    examples = {
        why["reason"]: f"{commit[:10]} {why['detail']}"[:_EXAMPLE_CHARS]
        for found in yields
        for commit, why in found.rejected.items()
    }
    if counts:
        print()
        rows = [
            [str(n), reason, examples[reason]] for reason, n in counts.most_common(_REASONS_SHOWN)
        ]
        print_table(["rejected", "because", "such as"], rows)
    for found in yields:
        if not found.candidates:
            reasons = Counter(found.passed_over.values()).most_common(3)
            why = "; ".join(f"{reason} ({count:,})" for reason, count in reasons)
            print(f"No commit of {found.name} is a candidate: {why or 'none has such a date'}.")


def _row(found: Yield) -> list[str]:
    counts = found.candidates, found.tried, found.tasks, found.eval_tasks, found.several_functions
    costs = found.seconds, found.bytes / 1000
    each = [f"{cost / found.tasks:,.0f}" if found.tasks else "-" for cost in costs]
    return [found.name, *(f"{count:,}" for count in counts), *each]
