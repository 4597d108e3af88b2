"""Runs a call under the tracer, and says what is known of it afterwards."""

from __future__ import annotations

import sys
from dataclasses import dataclass

from ..calls.probe import Change, Digests
from ..calls.stage import Stage
from .scouting import Scout, Slot
from .tracing import Target, Tracer

# What pytest and the probe spend on any call, in the tracer's units.
_OVERHEAD = 200


@dataclass(eq=False)
class Trial:
    seed: str
    changes: tuple[Change, ...]
    digests: Digests
    accidents: set[tuple[int, str]]
    paths: set[int]
    lines: set[int]
    work: int
    slots: list[Slot]
    lets_through: bool


class Bench:
    def __init__(self, stage: Stage, target: Target, sources: frozenset[str]) -> None:
        self.stage = stage
        self.sources = sources
        self.tracer = Tracer(target, sources)
        self.scout = Scout(self.tracer, sources)
        self.spent = 0

    def trial(
        self, seed: str, changes: tuple[Change, ...] = (), *, with_slots: bool = False
    ) -> Trial | None:
        """None if it does too much work, or never reaches the target."""
        tracer, scout = self.tracer, self.scout
        tracer.reset()
        scout.finds_slots = with_slots
        sys.settrace(tracer)
        try:
            digests = self.stage.run(scout, seed, changes)
        except BaseException:
            if not tracer.overran:
                raise
            digests = None
        finally:
            sys.settrace(None)
            scout.finds_slots = False
        work = tracer.work + _OVERHEAD
        self.spent += work
        if not digests or tracer.overran or not tracer.paths:
            return None
        return Trial(
            seed,
            changes,
            digests,
            scout.accidents,
            tracer.paths,
            tracer.lines,
            work,
            scout.slots,
            tracer.lets_through,
        )

    def repeat(self, trial: Trial) -> Digests | None:
        self.spent += trial.work // 2  # Untraced, it is quicker.
        return self.stage.run(self.scout, trial.seed, trial.changes)
