"""Timesheet lines and weekly totals."""

from __future__ import annotations

import dataclasses
import datetime
import itertools
import re
from collections.abc import Iterable

MINUTES_PER_DAY = 24 * 60
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")


def _minutes_after_midnight(text: str) -> int:
    """Converts HH:MM to minutes."""
    if not (match := _CLOCK.fullmatch(text)):
        raise ValueError(f"not a time of day: {text!r}")
    hours, minutes = map(int, match.groups())
    return hours * 60 + minutes


def _monday(shift: Shift) -> datetime.date:
    return shift.day - datetime.timedelta(days=shift.day.weekday())


@dataclasses.dataclass(frozen=True)
class Shift:
    """One stretch of work.

    Attributes:
        day: Date the work began.
        start: Clock-in, in minutes after midnight.
        end: Clock-out, in minutes after midnight.
        unpaid_break: Break length in minutes.
    """

    day: datetime.date
    start: int
    end: int
    unpaid_break: int = 0

    def paid_minutes(self) -> int:
        """Returns the length of the shift without its unpaid break."""
        # A shift may run past midnight.
        return max((self.end - self.start) % MINUTES_PER_DAY - self.unpaid_break, 0)


def parse_shift(line: str) -> Shift:
    """Reads a line such as `2024-03-04 09:00-17:30 45`.

    Args:
        line: Timesheet row. The trailing break in minutes is optional.

    Returns:
        The parsed shift.
    """
    fields = line.split()
    if len(fields) not in (2, 3):
        raise ValueError(f"not a shift: {line!r}")
    day, times, pause = [*fields, "0"][:3]
    start, _, end = times.partition("-")
    return Shift(
        unpaid_break=int(pause),
        day=datetime.date.fromisoformat(day),
        start=_minutes_after_midnight(start),
        end=_minutes_after_midnight(end),
    )


def weekly_minutes(shifts: Iterable[Shift]) -> dict[datetime.date, int]:
    """Adds up paid time by the week in which each shift starts.

    Args:
        shifts: One employee's shifts.

    Returns:
        Paid minutes by the Monday of each week, earliest first.
    """
    weeks = itertools.groupby(sorted(shifts, key=_monday), key=_monday)
    return {monday: sum(s.paid_minutes() for s in week) for monday, week in weeks}


def format_duration(minutes: int) -> str:
    """Renders minutes as text such as `7h05`.

    Args:
        minutes: Duration in minutes.

    Returns:
        The formatted duration.
    """
    return f"{minutes // 60}h{minutes % 60:02d}"
