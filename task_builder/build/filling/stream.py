"""One source's tasks of one row. Attempts run side by side, and count in the order they began."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from task_builder.build.filling.admission import admit
from task_builder.build.filling.ledger import Ledger, Outcome
from task_builder.build.filling.solving import face_the_panel
from task_builder.build.generators.base import Attempt, RejectedError
from task_builder.build.generators.registry import generator_for
from task_builder.build.preparation.project import Project
from task_builder.policies import has_reference
from whetstone.errors import InfrastructureError
from whetstone.tasks import Task

_log = logging.getLogger(__name__)

PATIENCE = 50
"""A source has run out after this many rejections in a row."""
_DUPLICATE = "it duplicates an earlier task"


class _Result(NamedTuple):
    outcome: Outcome
    task: Task | None = None
    start: dict[str, str] | None = None


class Stream:
    def __init__(self, project: Project, ledger: Ledger, row: str, seed: int) -> None:
        self._project = project
        self._ledger = ledger
        self._row = row
        self._seed = seed
        self._outcomes = ledger.outcomes[row]
        self._keys = {key for outcome in ledger.admitted(row) for key in outcome.keys}
        self.admitted = len(ledger.admitted(row))

    def fill(self, quota: int, workers: Executor, width: int, done: Callable[[], None]) -> bool:
        """Returns whether the quota was met. `done` is called for each task admitted."""
        running: deque[Future[_Result]] = deque()
        while self.admitted < quota and not self._is_hopeless():
            # Never more than could be needed, so that no work is thrown away.
            room = min(width, quota - self.admitted) - len(running)
            running.extend(workers.submit(self._try, a) for a in islice(self._attempts, room))
            if not running:
                break
            result = running.popleft().result()
            if self._keys.intersection(result.outcome.keys):
                result = _Result(Outcome(rejection=_DUPLICATE))
            self._ledger.record(self._row, *result)
            if result.task:
                self._keys.update(result.outcome.keys)
                self.admitted += 1
                done()
        return self.admitted >= quota

    def _is_hopeless(self) -> bool:
        return sum(bool(outcome.rejection) for outcome in self._outcomes[-PATIENCE:]) == PATIENCE

    @cached_property
    def _attempts(self) -> Iterator[Attempt]:
        generator = generator_for(self._row)(self._project, self._seed)
        return islice(generator.attempts(), len(self._outcomes), None)

    def _try(self, attempt: Attempt) -> _Result:
        keys: list[str] = []
        try:
            candidate = attempt()
            task = candidate.task
            keys = [task.id, *candidate.keys]
            if self._keys.intersection(keys):
                raise RejectedError(_DUPLICATE)
            admit(task, self._project)
            scores = face_the_panel(task, self._project.services)
            start = self._project.services.start_notes(task)
        except RejectedError as error:
            return _Result(Outcome(keys=keys, rejection=error.reason, detail=error.detail))
        except InfrastructureError:
            raise
        except Exception as error:
            # Code that a generator did not foresee must not end a long build.
            _log.debug("an attempt failed", exc_info=True)
            return _Result(
                Outcome(rejection="the generator fails on this code", detail=repr(error))
            )
        outcome = Outcome(task.id, keys, verified=has_reference(task), solvers=scores)
        return _Result(outcome, task, start)
