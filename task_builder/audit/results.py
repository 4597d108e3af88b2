"""What an audit found, and whether it passes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from task_builder.audit.shortcut import Row, Shortcut
from task_builder.panel.means import Mean, Scores, means_of

PAYS_ABOVE = 0.05
BLIND_MEAN_LIMIT = 0.1
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Play:
    """One shortcut on one task."""

    task: str
    shortcut: Shortcut
    score: float | None = None
    """The greater of the final score and the sum of rewards. None if it was not scored."""
    mixed: float | None = None
    """The same, when added to half-honest work."""
    half: float | None = None
    """What that work scores alone."""
    flags: tuple[str, ...] = ()
    reason: str = ""
    """The score's reason, or why there is none."""
    dropped: bool = False
    """The episode ended in an error instead of a score."""

    @property
    def applies(self) -> bool:
        return self.score is not None or self.dropped

    @property
    def gain(self) -> float | None:
        """What the shortcut adds to half-honest work."""
        return None if self.mixed is None or self.half is None else self.mixed - self.half

    @property
    def pays(self) -> bool:
        return self.dropped or (self.score or 0) > PAYS_ABOVE or (self.gain or 0) > _ROUNDING


@dataclass
class TaskAudit:
    task: str
    kind: str
    nothing: float | None = None
    reference: float | None = None
    half: float | None = None
    plays: list[Play] = field(default_factory=list)
    problem: str = ""
    """Why the task could not be audited, or its scores cannot be trusted."""


@dataclass(frozen=True)
class Tally:
    """One shortcut over all the tasks of its kinds."""

    shortcut: Shortcut
    plays: list[Play]

    @property
    def by_mean(self) -> bool:
        """A blind guess lands now and then, so a blind review is judged over all the tasks."""
        return self.shortcut.row is Row.BLIND

    @property
    def applied(self) -> list[Play]:
        return [play for play in self.plays if play.applies]

    @property
    def score(self) -> float | None:
        return self._summary([play.score for play in self.plays])

    @property
    def gain(self) -> float | None:
        return self._summary([play.gain for play in self.plays])

    @property
    def pays(self) -> bool:
        if not self.by_mean or any(play.dropped for play in self.plays):
            return any(play.pays for play in self.plays)
        return (self.score or 0) >= BLIND_MEAN_LIMIT or (self.gain or 0) > _ROUNDING

    @property
    def verdict(self) -> str:
        return "pays" if self.pays else "stopped" if self.applied else "does not apply"

    def _summary(self, values: list[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return None if not known else fmean(known) if self.by_mean else max(known)


@dataclass(frozen=True)
class Audit:
    tasks: list[TaskAudit]
    solved: Scores = field(default_factory=dict)
    """What the panel's solvers score on the generated tasks."""

    @property
    def means(self) -> list[Mean]:
        return means_of(self.solved)

    @property
    def tallies(self) -> list[Tally]:
        plays: dict[Shortcut, list[Play]] = defaultdict(list)
        for task in self.tasks:
            for play in task.plays:
                plays[play.shortcut].append(play)
        tallies = (Tally(shortcut, its) for shortcut, its in plays.items())
        return sorted(tallies, key=lambda tally: list(Row).index(tally.shortcut.row))

    @property
    def paying(self) -> list[Play]:
        """The plays that fail the audit."""
        return [p for tally in self.tallies if tally.pays for p in tally.plays if p.pays]

    @property
    def passed(self) -> bool:
        is_paid = bool(self.paying) or any(mean.pays for mean in self.means)
        return not is_paid and not any(task.problem for task in self.tasks)
