"""A source's pack, with the outcome of every attempt so far. It is all that resuming needs."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from task_builder.build.preparation.project import Project
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.packs import SUFFIX, Pack

FORMAT = 3
_DETAIL_CHARS = 300


@dataclass(frozen=True)
class Outcome:
    task_id: str = ""
    keys: list[str] = field(default_factory=list)
    rejection: str = ""
    detail: str = ""
    verified: bool = True
    solvers: dict[str, float] = field(default_factory=dict)
    """What each solver of the panel scores on the task."""


class Ledger:
    def __init__(self, out: Path, project: Project, seed: int) -> None:
        self.pack = Pack(out / f"{project.name}{SUFFIX}", writable=True)
        self.outcomes: dict[str, list[Outcome]] = defaultdict(list)
        """By row, in the order of its attempts."""
        notes = self.pack.notes()
        try:
            self._claim(notes.get("build"), _settings(project, seed))
        except InvalidRequestError:
            self.pack.close()
            raise
        for key in sorted(notes):
            if key.startswith("attempt/"):
                self.outcomes[key.split("/")[1]].append(Outcome(**json.loads(notes[key])))

    def admitted(self, row: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes[row] if not outcome.rejection]

    def record(
        self,
        row: str,
        outcome: Outcome,
        task: Task | None = None,
        start: Mapping[str, str] | None = None,
    ) -> None:
        note = _note(row, len(self.outcomes[row]), outcome)
        self.pack.add([task] if task else [], {**note, **(start or {})})
        self.outcomes[row].append(outcome)

    def withdraw(self, task_id: str, reason: str, detail: str) -> None:
        self.pack.remove([task_id])
        self._amend(task_id, lambda outcome: replace(outcome, rejection=reason, detail=detail))

    def add_scores(self, task_id: str, scores: dict[str, float]) -> None:
        if scores:
            self._amend(task_id, lambda outcome: replace(outcome, solvers=outcome.solvers | scores))

    def _amend(self, task_id: str, change: Callable[[Outcome], Outcome]) -> None:
        for row, outcomes in self.outcomes.items():
            for number, outcome in enumerate(outcomes):
                if outcome.task_id == task_id:
                    outcomes[number] = change(outcome)
                    self.pack.add(notes=_note(row, number, outcomes[number]))

    def _claim(self, note: str | None, settings: dict[str, object]) -> None:
        if note is None and not self.pack.labels():
            self.pack.add(notes={"build": json.dumps(settings)})
            return
        earlier = json.loads(note or "{}")
        if differing := [key for key in settings if settings[key] != earlier.get(key)]:
            raise InvalidRequestError(
                f"{self.pack.path} comes from another build: it differs in"
                f" {', '.join(differing)}. Choose another --out, or remove it."
            )


def _note(row: str, number: int, outcome: Outcome) -> dict[str, str]:
    note = asdict(replace(outcome, detail=outcome.detail[:_DETAIL_CHARS]))
    return {f"attempt/{row}/{number:07}": json.dumps(note)}


def _settings(project: Project, seed: int) -> dict[str, object]:
    suite = project.source_paths, project.python_path, project.pytest_args, project.tests
    return {
        "format": FORMAT,
        "seed": seed,
        "split": project.split,
        "test budget": float(project.test_budget_ms),
        "--name-tests": project.names_tests,
        "history": project.history and project.history.tip,
        "files": project.files.digest.hex(),
        "dependencies": project.suite.runtime_digest or project.dependencies.digest.hex(),
        "tests": hashlib.sha256(repr(suite).encode()).hexdigest(),
    }
