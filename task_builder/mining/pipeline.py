"""A whole run: read each history, try its candidates from the newest back, and keep the results."""

from __future__ import annotations

import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from task_builder.build.filling.quotas import quotas
from task_builder.build.pipeline import claimed, threads
from task_builder.build.services import Services
from task_builder.mining.commits.candidates import Candidate, select
from task_builder.mining.commits.repository import Repository, is_url
from task_builder.mining.ledger import Ledger, Outcome
from task_builder.mining.miner import Find, Miner, Write
from task_builder.mining.rejection import RejectedError
from task_builder.mining.report import Yield, write_report
from task_builder.mining.splits import TRAIN, choose_splits, given_away, split_by_age
from task_builder.mining.trials.proving import SUITE_SECONDS
from task_builder.projects.files import WORK_FOLDER
from task_builder.terminal.progress import progress
from whetstone.errors import InvalidRequestError

_WAITING_PER_JOB = 3


@dataclass(frozen=True)
class Plan:
    sources: Sequence[str]
    """Folders or URLs."""
    out: Path
    count: int | None = None
    since: date = date.min
    until: date = date.max
    jobs: int = 2
    suite_seconds: float = SUITE_SECONDS
    retry: bool = False
    write: Write | None = None


def run_mining(plan: Plan, services: Services) -> list[Yield]:
    """The report is written however the run ends."""
    with claimed(plan.out), ExitStack() as stack:
        seams = {}
        for name, repository in _repositories(plan).items():
            ledger = Ledger(plan.out, repository.full_name)
            stack.enter_context(ledger.pack)
            seams[name] = _Seam(plan, repository, ledger, services)
        choose_splits({name: seam.ledger for name, seam in seams.items()})
        try:
            with threads(plan.jobs, services) as drivers, threads(plan.jobs, services) as workers:
                _dig(plan, seams, drivers, workers)
        finally:
            yields = [Yield.of(name, seam.selection, seam.ledger) for name, seam in seams.items()]
            write_report(plan.out, yields)
        return yields


def _repositories(plan: Plan) -> dict[str, Repository]:
    found: dict[str, Repository] = {}
    for source in plan.sources:
        if is_url(source):
            repository = Repository.cloned(source, plan.out / WORK_FOLDER / "clones")
        else:
            repository = Repository(Path(source).expanduser())
        if repository.name in found:
            raise InvalidRequestError(
                f"two repositories are named {repository.name}. Mine them into different folders."
            )
        if repository.is_shallow:
            advice = "`git fetch --unshallow` brings the rest of its history"
            print(f"{repository.name} is a shallow clone: {advice}.", file=sys.stderr)
        found[repository.name] = repository
    return found


def _dig(plan: Plan, seams: dict[str, _Seam], drivers: Executor, workers: Executor) -> None:
    """With a count, progress is shown in tasks, and otherwise in commits tried."""
    if plan.count is None:
        for name, seam in seams.items():
            total = len(seam.selection.candidates)
            with progress(name, total, total - len(seam.untried)) as advance:
                seam.dig(None, workers, advance)
        return
    had = sum(len(seam.ledger.admitted) for seam in seams.values())
    with progress("tasks", plan.count, min(had, plan.count)) as advance:
        # What one repository cannot give is shared among the rest.
        while giving := {name: 1.0 for name, seam in seams.items() if seam.untried}:
            lacking = plan.count - sum(len(seam.ledger.admitted) for seam in seams.values())
            if lacking <= 0:
                break
            shares = [(seams[name], more) for name, more in quotas(lacking, giving, {}).items()]
            for digging in [
                drivers.submit(seam.dig, len(seam.ledger.admitted) + more, workers, advance)
                for seam, more in shares
            ]:
                digging.result()


class _Seam:
    """One repository. Outcomes are recorded in the candidates' order, whatever `jobs` is."""

    def __init__(
        self, plan: Plan, repository: Repository, ledger: Ledger, services: Services
    ) -> None:
        self._plan, self.ledger, self._services = plan, ledger, services
        self.selection = select(repository, plan.since, plan.until)
        authors = self.selection.authors
        self._miner = Miner(repository, services, authors, plan.suite_seconds, plan.write)
        admitted = {outcome.commit for outcome in ledger.admitted}
        if ledger.split == "" and (lost := admitted - self.selection.ages.keys()):
            raise InvalidRequestError(
                f"{ledger.pack.path} has a task from {min(lost)[:10]}, which is not on this branch,"
                " so new tasks cannot be split by age. Choose another --out."
            )
        self.untried = deque(
            candidate
            for candidate in self.selection.candidates
            if not (candidate.id in admitted if plan.retry else ledger.is_settled(candidate.id))
        )

    def dig(self, target: int | None, workers: Executor, advance: Callable[[], None]) -> None:
        waiting: deque[tuple[Candidate, Future[tuple[Find | RejectedError, float]]]] = deque()
        while True:
            room = _WAITING_PER_JOB * self._plan.jobs
            if target is not None:
                room = min(room, target - len(self.ledger.admitted))
            while self.untried and len(waiting) < room:
                candidate = self.untried.popleft()
                waiting.append((candidate, workers.submit(self._try, candidate)))
            if not waiting:
                return
            candidate, attempt = waiting.popleft()
            if self._record(candidate, *attempt.result()) or target is None:
                advance()

    def _try(self, candidate: Candidate) -> tuple[Find | RejectedError, float]:
        started = time.monotonic()
        result: Find | RejectedError
        try:
            result = self._miner.mine(candidate)
        except RejectedError as error:
            result = error
        return result, round(time.monotonic() - started, 2)

    def _record(self, candidate: Candidate, result: Find | RejectedError, seconds: float) -> bool:
        outcome = Outcome(candidate.id, seconds)
        try:
            if isinstance(result, RejectedError):
                raise result
            self._admit(outcome, result)
        except RejectedError as error:
            why = error.reason, error.detail, error.lasting
            self.ledger.record(Outcome(candidate.id, seconds, *why))
            return False
        return True

    def _admit(self, outcome: Outcome, find: Find) -> None:
        ledger, parts = self.ledger, find.draft.parts
        admitted = ledger.admitted
        if twins := [other.commit for other in admitted if other.fingerprint == parts.fingerprint]:
            raise RejectedError("another task makes the same change", twins[0])
        likely = len(self.selection.candidates) // 2
        expected = min(self._plan.count or likely, likely)
        split = ledger.split or split_by_age(
            outcome.commit, admitted, self.selection.ages, expected
        )
        for leaked in given_away(parts.solved, admitted) if split == TRAIN else ():
            ledger.withdraw(leaked, "an older training task holds its fix", outcome.commit)
        task = find.task(split)
        about = replace(
            outcome,
            task_id=task.id,
            split=split,
            functions=parts.changed_functions,
            fingerprint=parts.fingerprint,
            marks=parts.marks,
        )
        ledger.record(about, task, self._services.start_notes(task, find.start))
