"""`whetstone tasks mine`."""

from __future__ import annotations

import os
import shlex
import time
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

if TYPE_CHECKING:
    from task_builder.mining.statements.model import Writer

_MAX_TASKS = 1_000_000


def _day(text: str) -> Any:
    formats = ["%Y-%m-%d", "%Y/%m/%d"]
    return typer.Option(formats=formats, metavar="YYYY-MM-DD", help=text)


def mine(
    repositories: Annotated[
        list[str], typer.Argument(metavar="REPO...", help="A git repository's folder or URL.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the packs go.")],
    count: Annotated[
        int | None,
        typer.Option(min=1, max=_MAX_TASKS, help="How many tasks in all.", show_default="no limit"),
    ] = None,
    since: Annotated[datetime | None, _day("Only commits from this day on.")] = None,
    until: Annotated[datetime | None, _day("Only commits up to and including this day.")] = None,
    suite_seconds: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=200,
            help="A suite that needs more CPU time is cut to the tests nearest the change.",
            show_default="20",
        ),
    ] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try rejected commits again.")] = False,
    model: Annotated[
        str | None, typer.Option(help="Have this model write each statement as an issue.")
    ] = None,
    base_url: Annotated[
        str | None,
        typer.Option(help="Its endpoint, up to /v1.", envvar=["API_BASE_URL", "OPENAI_BASE_URL"]),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=1024, help="Commits to work on at once.", show_default="cores"),
    ] = None,
) -> None:
    """Make verified repair tasks from real commits. Run it again to resume, or to add more."""
    require_extra("runtimes")
    from task_builder.build.services import private_services
    from task_builder.mining.pipeline import Plan, run_mining
    from task_builder.mining.report import REPORT, print_report
    from task_builder.mining.trials.proving import SUITE_SECONDS

    if since and until and since > until:
        raise InvalidRequestError("--since is later than --until")
    started, out = time.monotonic(), out.expanduser()
    plan = Plan(
        [repository.strip() for repository in repositories],
        out,
        count,
        since.date() if since else date.min,
        until.date() if until else date.max,
        jobs or len(os.sched_getaffinity(0)),
        SUITE_SECONDS if suite_seconds is None else suite_seconds,
        retry,
        _writer(model.strip(), base_url).statement if model else None,
    )
    try:
        with private_services(plan.jobs) as services:
            yields = run_mining(plan, services)
    except KeyboardInterrupt:
        typer.echo("Interrupted. Run the same command again to carry on.", err=True)
        raise typer.Exit(130) from None
    print_report(yields)
    tasks = sum(found.tasks for found in yields)
    print(f"\n{tasks:,} task{'s' * (tasks != 1)} in {out}.", end=" ")
    print(f"This run took {time.monotonic() - started:,.0f} s. {REPORT} covers every commit.")
    if tasks:
        print(f"Next: whetstone serve --tasks {shlex.quote(str(out))}")
    raise typer.Exit(0 if tasks else 1)


def _writer(model: str, base_url: str | None) -> Writer:
    require_extra("eval")
    from task_builder.mining.statements.model import Writer
    from whetstone.evaluation.endpoint import api_key, checked_url

    url = checked_url(base_url)
    writer = Writer(url, model, api_key(url, os.environ))
    writer.check()
    return writer
