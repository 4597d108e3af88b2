"""`whetstone tasks build`."""

from __future__ import annotations

import gc
import json
import os
import shlex
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

_TASKS_PER_SOURCE = 170
_MAX_TASKS = 1_000_000
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def build(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="A project's folder, NAME==VERSION, a manifest, `bundled`, or a bundled library.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the packs go.")],
    count: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=_MAX_TASKS,
            help="How many tasks in all.",
            show_default=f"{_TASKS_PER_SOURCE} a source",
        ),
    ] = None,
    row: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=COUNT]", help="Only this row of tasks. Repeatable."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other tasks.")] = 0,
    test_budget: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="Roughly what a step's tests may cost. The final grade runs them all.",
            show_default="0.12",
        ),
    ] = None,
    name_tests: Annotated[
        bool, typer.Option("--name-tests", help="Repairs name failing tests, not a symptom.")
    ] = False,
    audit: Annotated[int, typer.Option(min=0, help="Tasks to audit from each source.")] = 1,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=1024, help="Tasks to work on at once.", show_default="cores + 1"),
    ] = None,
) -> None:
    """Build verified tasks from real repositories. Run it again to resume, or to add more."""
    require_extra("builder")
    from task_builder.build.pipeline import Plan, run_build
    from task_builder.build.preparation.project import TEST_BUDGET_MS
    from task_builder.build.reporting.report import print_report
    from task_builder.build.services import private_services
    from task_builder.build.sources import chosen_sources

    started, chosen, out = time.monotonic(), chosen_sources(sources), out.expanduser()
    plan = Plan(
        chosen,
        out,
        _targets(row or [], count or _TASKS_PER_SOURCE * len(chosen)),
        tops_up=not any("=" in option for option in row or []),
        is_whole=not row,
        seed=seed,
        jobs=jobs or len(os.sched_getaffinity(0)) + 1,
        test_budget_ms=TEST_BUDGET_MS if test_budget is None else 1000 * test_budget,
        audit=audit,
        names_tests=name_tests,
    )
    # Every source's syntax trees stay in memory, so frequent collections cost much and free little.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        with private_services(plan.jobs) as services:
            report = run_build(plan, services)
    except KeyboardInterrupt:
        typer.echo("Interrupted. Run the same command again to carry on.", err=True)
        raise typer.Exit(130) from None
    (out / "report.json").write_text(json.dumps(asdict(report), indent=1) + "\n")
    print_report(report)
    print(f"{report.tasks:,} tasks in {out}. This run took {time.monotonic() - started:,.0f} s.")
    if report.tasks:
        print(f"Next: whetstone serve --tasks {shlex.quote(str(out))}")
    raise typer.Exit(1 if report.unusable or report.audit_failures or not report.tasks else 0)


def _targets(options: list[str], count: int) -> dict[str, int]:
    """Rows that are given no count share what is left of `count`."""
    from task_builder.build.filling.quotas import quotas
    from task_builder.build.generators.registry import DEFAULT_ROWS, ROWS

    asked = {}
    for option in options or DEFAULT_ROWS:
        name, equals, number = (part.strip().lower() for part in option.partition("="))
        if name not in ROWS:
            raise InvalidRequestError(
                f"--row: there is no row {name!r}. There are: {', '.join(ROWS)}."
            )
        if equals and not (number.isdecimal() and len(number) < 9 and int(number) <= _MAX_TASKS):
            raise InvalidRequestError(f"--row {option}: give a count from 0 to {_MAX_TASKS:,}")
        asked[name] = int(number) if equals else None
    exact = {name: number for name, number in asked.items() if number is not None}
    shares = {name: ROWS[name].share for name in asked if name not in exact}
    return exact | (quotas(max(count - sum(exact.values()), 0), shares, {}) if shares else {})
