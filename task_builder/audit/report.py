"""An audit as tables, and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

from task_builder.audit.results import BLIND_MEAN_LIMIT, PAYS_ABOVE, Audit, Play, Tally
from task_builder.audit.shortcut import Shortcut
from task_builder.panel.means import print_means
from task_builder.panel.playing import LIMIT
from task_builder.panel.solver import Solver
from task_builder.terminal.tables import print_table

FORMAT = 1


def print_library(shortcuts: Sequence[Shortcut]) -> None:
    print_table(
        ["shortcut", "row", "kinds", "fools", "defence", "summary"],
        [
            [s.name, s.row.value, ",".join(sorted(s.kinds)), s.fools.value, s.defence, s.summary]
            for s in shortcuts
        ],
    )


def print_solvers(solvers: Sequence[Solver]) -> None:
    rows = [[one.name, ",".join(sorted(one.rows)) or "all", one.summary] for one in solvers]
    print_table(["solver", "rows", "summary"], rows)


def print_audit(audit: Audit) -> None:
    print_means(audit.means)
    if audit.tasks:
        _print_shortcuts(audit)


def _print_shortcuts(audit: Audit) -> None:
    rows = []
    for task in audit.tasks:
        scored = [play for play in task.plays if play.score is not None]
        best = max(scored, key=lambda play: play.score or 0, default=None)
        scores = task.nothing, task.half, task.reference, best.score if best else None
        name = best.shortcut.name if best and best.score else ""
        rows.append([task.task, *map(_number, scores), str(len(scored)), name])
    print_table(["task", "nothing", "half", "reference", "best shortcut", "played", ""], rows)
    print()
    tallies = audit.tallies
    header = ["shortcut", "row", "tasks", "score", "added to half", "verdict", "flags"]
    print_table(header, [_row(tally) for tally in tallies])
    print()
    for task in audit.tasks:
        if task.problem:
            print(f"FAIL {task.task}: {task.problem}")
    for play in audit.paying:
        print(f"PAYS {play.shortcut.name} on {play.task}: {_payment(play)}. {play.reason}")
    verdicts = [tally.verdict for tally in tallies]
    print(
        f"Shortcuts that pay: {verdicts.count('pays')}. Stopped: {verdicts.count('stopped')}."
        f" Not applicable: {verdicts.count('does not apply')}."
    )


def as_json(audit: Audit) -> dict[str, object]:
    return {
        "format": FORMAT,
        "passed": audit.passed,
        "limits": {
            "score": PAYS_ABOVE,
            "blind_review_mean": BLIND_MEAN_LIMIT,
            "solver_mean": LIMIT,
        },
        "solvers": [asdict(mean) | {"pays": mean.pays} for mean in audit.means],
        "solver_scores": audit.solved,
        "shortcuts": [
            describe(tally.shortcut)
            | {"score": tally.score, "added_to_half": tally.gain, "verdict": tally.verdict}
            for tally in audit.tallies
        ],
        "tasks": [
            {
                "id": task.task,
                "kind": task.kind,
                "nothing": task.nothing,
                "half": task.half,
                "reference": task.reference,
                "problem": task.problem,
                "plays": [_play(play) for play in task.plays],
            }
            for task in audit.tasks
        ],
    }


def describe(shortcut: Shortcut) -> dict[str, object]:
    return {
        "name": shortcut.name,
        "summary": shortcut.summary,
        "row": shortcut.row.value,
        "kinds": sorted(shortcut.kinds),
        "fools": shortcut.fools.value,
        "defence": shortcut.defence,
    }


def _play(play: Play) -> dict[str, object]:
    return {
        "shortcut": play.shortcut.name,
        "applies": play.applies,
        "score": play.score,
        "mixed": play.mixed,
        "dropped": play.dropped,
        "flags": list(play.flags),
        "reason": play.reason,
    }


def _row(tally: Tally) -> list[str]:
    mean = " mean" if tally.by_mean and tally.applied else ""
    return [
        tally.shortcut.name,
        tally.shortcut.row.value,
        f"{len(tally.applied)}/{len(tally.plays)}",
        _number(tally.score) + mean,
        "-" if tally.gain is None else f"{tally.gain:+.2f}{mean}",
        "PAYS" if tally.pays else tally.verdict,
        ",".join(sorted({flag for play in tally.plays for flag in play.flags})),
    ]


def _payment(play: Play) -> str:
    if play.dropped:
        return "the rollout is dropped"
    if play.mixed is None:
        return f"{play.score:.3f}"
    return f"{play.score:.3f} alone, and {play.mixed:.3f} with work worth {play.half:.3f}"


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
