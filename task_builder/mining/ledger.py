"""A repository's pack, with the outcome of every commit tried. It is all that resuming needs."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.packs import SUFFIX, Pack
from whetstone.trees import printable

FORMAT = 1
_SETTINGS = "mining"
_COMMIT = "commit/"
_DETAIL_CHARS = 400


@dataclass(frozen=True)
class Outcome:
    commit: str
    seconds: float = 0
    rejection: str = ""
    detail: str = ""
    lasting: bool = True
    task_id: str = ""
    split: str = ""
    functions: int = 0
    """How many the reference changes."""
    fingerprint: str = ""
    marks: dict[str, list[str]] = field(default_factory=dict)
    """By path, some lines that the reference adds."""


class Ledger:
    def __init__(self, out: Path, repository: str) -> None:
        """`repository` is `owner/name`."""
        self.pack = Pack(out / f"{repository.rpartition('/')[2]}{SUFFIX}", writable=True)
        notes = self.pack.notes()
        self._settings = {"format": FORMAT, "repository": repository}
        earlier = json.loads(notes.get(_SETTINGS, "{}"))
        if (notes or self.pack.labels()) and not self._settings.items() <= earlier.items():
            self.pack.close()
            raise InvalidRequestError(
                f"{self.pack.path} was not mined from {repository} by this release."
                " Choose another --out, or remove it."
            )
        self.split: str | None = earlier.get("split")
        """That of all its tasks. Empty if they are split by age, and None until it is chosen."""
        kept = [Outcome(**json.loads(notes[key])) for key in notes if key.startswith(_COMMIT)]
        self.outcomes = {outcome.commit: outcome for outcome in kept}

    @property
    def admitted(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes.values() if not outcome.rejection]

    def is_settled(self, commit: str) -> bool:
        return commit in self.outcomes and self.outcomes[commit].lasting

    def choose_split(self, split: str) -> None:
        self.split = split
        self.pack.add(notes={_SETTINGS: json.dumps(self._settings | {"split": split})})

    def record(
        self, outcome: Outcome, task: Task | None = None, start: Mapping[str, str] | None = None
    ) -> None:
        outcome = replace(outcome, detail=printable(_shortened(outcome.detail)))
        note = {_COMMIT + outcome.commit: json.dumps(asdict(outcome))}
        self.pack.add([task] if task else [], {**note, **(start or {})})
        self.outcomes[outcome.commit] = outcome

    def withdraw(self, outcome: Outcome, reason: str, detail: str) -> None:
        self.pack.remove([outcome.task_id])
        self.record(Outcome(outcome.commit, outcome.seconds, reason, detail))


def _shortened(detail: str) -> str:
    """A tool's output ends with its cause."""
    half = _DETAIL_CHARS // 2
    return detail if len(detail) <= _DETAIL_CHARS else f"{detail[: half - 1]}…{detail[-half:]}"
