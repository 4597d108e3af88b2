"""Timing, and the rows of the report."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    baseline: str
    result: str
    target: str
    met: bool

    def __str__(self) -> str:
        cells = [self.work, self.measured, self.baseline, self.result, self.target]
        return f"| {' | '.join(cells)} | {'yes' if self.met else 'no'} |"


HEADING = "| Work | Measured | Baseline | Result | Target | Met |\n|---|---|---|---|---|---|"


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of the whole machine, since daemons and the kernel's own threads do a part of the work."""
    began = _busy_seconds()
    work()
    return _busy_seconds() - began


def _busy_seconds() -> float:
    user, nice, system, _, _, interrupts, soft = Path("/proc/stat").read_text().split()[1:8]
    return sum(map(int, (user, nice, system, interrupts, soft))) / os.sysconf("SC_CLK_TCK")


def medians(rounds: int, *samples: Callable[[], float], burst: int = 1) -> list[float]:
    """Samples take turns, so that a noisy moment affects both sides of a ratio."""
    taken: list[list[float]] = [[] for _ in samples]
    for _ in range(rounds + 1):
        for times, sample in zip(taken, samples, strict=True):
            times += [sample() for _ in range(burst)]
    return [statistics.median(times[burst:]) for times in taken]


def shown(time_taken: float) -> str:
    milliseconds = time_taken * 1000
    return f"{milliseconds:,.0f} ms" if milliseconds >= 100 else f"{milliseconds:.3g} ms"


def faster(work: str, ours: float, name: str, theirs: float, target: float) -> Row:
    ratio = theirs / ours
    baseline = f"{name}: {shown(theirs)}"
    return Row(work, shown(ours), baseline, f"{ratio:.1f}× faster", f"{target}×", ratio >= target)


def within(work: str, ours: float, name: str, theirs: float, target: float) -> Row:
    ratio = ours / theirs
    baseline = f"{name}: {shown(theirs)}"
    return Row(work, shown(ours), baseline, f"{ratio:.2f}×", f"within {target}×", ratio <= target)
