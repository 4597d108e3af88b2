"""A whole build: prepare each source, fill each row, audit a sample, and report."""

from __future__ import annotations

import fcntl
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from task_builder.build.filling.ledger import Ledger
from task_builder.build.filling.quotas import quotas
from task_builder.build.filling.solving import face_the_training_set
from task_builder.build.filling.stream import Stream
from task_builder.build.generators.registry import ROWS
from task_builder.build.preparation.preparing import prepare
from task_builder.build.preparation.project import TEST_BUDGET_MS, Project
from task_builder.build.reporting.auditing import audit_samples
from task_builder.build.reporting.report import Report, make_report
from task_builder.build.services import Services
from task_builder.projects.files import WORK_FOLDER
from task_builder.projects.releases import Source
from task_builder.terminal.progress import progress
from whetstone.errors import BrokenTaskError, InvalidRequestError

_PLENTIFUL = ("repair", "debug", "review")
_OTHERS_FOR_A_REVIEW = 4


@dataclass(frozen=True)
class Plan:
    sources: Sequence[Source]
    out: Path
    targets: Mapping[str, int]
    """How many tasks of each row."""
    tops_up: bool = False
    """The plentiful rows make up for what the others lack."""
    is_whole: bool = False
    """No row was named."""
    seed: int = 0
    jobs: int = 2
    test_budget_ms: float = TEST_BUDGET_MS
    audit: int = 1
    names_tests: bool = False


def run_build(plan: Plan, services: Services) -> Report:
    with claimed(plan.out), ExitStack() as packs:
        ledgers = {}
        # With few sources under way at once, the sandbox keeps their runners and files warm.
        at_once = 2 + plan.jobs // 6
        with threads(at_once, services) as drivers, threads(plan.jobs, services) as workers:
            projects, unusable = _prepared(plan, services, workers)
            for name, project in projects.items():
                ledgers[name] = Ledger(plan.out, project, plan.seed)
                packs.enter_context(ledgers[name].pack)

            def fill(row: str, target: int) -> int:
                streams = {n: Stream(projects[n], ledgers[n], row, plan.seed) for n in projects}
                _fill_row(plan, row, target, streams, drivers, workers)
                return min(target, sum(stream.admitted for stream in streams.values()))

            _fill_rows(plan, fill)
        face_the_training_set(ledgers, services)
        if plan.audit:
            with progress("audit", plan.audit * len(ledgers)) as advance:
                audit_samples(ledgers, plan.audit, advance)
        return make_report(projects, ledgers, unusable)


def _fill_rows(plan: Plan, fill: Callable[[str, int], int]) -> None:
    """In a whole build, reviews are at most a fifth, however short the others fall."""
    made: dict[str, int] = {}

    def allowed(row: str, wanted: int) -> int:
        others = sum(count for name, count in made.items() if name != row)
        is_capped = plan.is_whole and row == "review"
        return min(wanted, others // _OTHERS_FOR_A_REVIEW) if is_capped else wanted

    for row in sorted(filter(plan.targets.__contains__, ROWS), key="review".__eq__):
        made[row] = fill(row, allowed(row, plan.targets[row]))
    for row in _PLENTIFUL if plan.tops_up else ():
        lacking = sum(plan.targets.values()) - sum(made.values())
        if lacking and row in made:
            made[row] = fill(row, allowed(row, made[row] + lacking))


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    if out.exists() and not out.is_dir():
        raise InvalidRequestError(f"--out: {out} is not a folder")
    (out / WORK_FOLDER).mkdir(parents=True, exist_ok=True)
    with (out / WORK_FOLDER / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InvalidRequestError(f"another build is writing to {out}") from None
        yield


@contextmanager
def threads(count: int, services: Services) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(count)
    try:
        yield pool
    except KeyboardInterrupt:
        services.close()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _prepared(
    plan: Plan, services: Services, pool: Executor
) -> tuple[dict[str, Project], dict[str, str]]:
    """The projects, and why each other source cannot be one."""
    projects, unusable = {}, {}
    kept = plan.out / WORK_FOLDER
    jobs = {s.name: pool.submit(prepare, s, services, kept) for s in plan.sources}
    with progress("sources", len(jobs)) as advance:
        for name, job in jobs.items():
            try:
                projects[name] = replace(
                    job.result(),
                    test_budget_ms=plan.test_budget_ms,
                    names_tests=plan.names_tests,
                    reviews_rewrites=not plan.is_whole,
                )
            except (InvalidRequestError, BrokenTaskError) as error:
                unusable[name] = str(error)
            advance()
    reasons = [f"cannot make tasks of {name}: {why}" for name, why in unusable.items()]
    if not projects:
        raise InvalidRequestError("\n".join(reasons))
    for reason in reasons:
        print(reason, file=sys.stderr)
    return projects, unusable


def _fill_row(
    plan: Plan,
    row: str,
    target: int,
    streams: Mapping[str, Stream],
    drivers: Executor,
    workers: Executor,
) -> None:
    """What one source cannot give is shared among the rest."""
    weights = {source.name: source.weight for source in plan.sources if source.name in streams}
    limits: dict[str, int] = {}
    with progress(row, target, sum(stream.admitted for stream in streams.values())) as advance:
        while True:
            filling = {
                name: drivers.submit(streams[name].fill, quota, workers, 2 * plan.jobs, advance)
                for name, quota in quotas(target, weights, limits).items()
                if streams[name].admitted < quota
            }
            short = [name for name, filled in filling.items() if not filled.result()]
            if not short:
                return
            limits |= {name: streams[name].admitted for name in short}
