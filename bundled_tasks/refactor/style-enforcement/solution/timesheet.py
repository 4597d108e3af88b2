"""Reading shifts from a timesheet and adding up the time worked."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

MINUTES_PER_DAY = 24 * 60
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")


def _parse_clock(clock_text: str) -> int:
    found = _CLOCK.fullmatch(clock_text)
    if found is None:
        raise ValueError(f"not a time of day: {clock_text!r}")
    return int(found[1]) * 60 + int(found[2])


@dataclass(frozen=True)
class Shift:
    """One stretch of work, with its times in minutes after midnight."""

    day: date
    start: int
    end: int
    unpaid_break: int = 0

    def paid_minutes(self) -> int:
        """Measure the time between clocking in and out, less the break.

        Returns:
            A number of minutes that is never below zero.
        """
        span = (self.end - self.start) % MINUTES_PER_DAY  # may run past midnight
        return max(span - self.unpaid_break, 0)


def parse_shift(line: str) -> Shift:
    """Read a line such as `2024-03-04 09:00-17:30 45`.

    The last field is the unpaid break in minutes, and may be left out.

    Args:
        line: A date, a range of times and a break, separated by whitespace.

    Returns:
        The stretch of work that the line describes.

    Raises:
        ValueError: If a field is missing or malformed.
    """
    fields = line.split()
    if len(fields) not in (2, 3):
        raise ValueError(f"not a shift: {line!r}")
    start_text, _, end_text = fields[1].partition("-")
    pause = int(fields[2]) if len(fields) == 3 else 0
    day = date.fromisoformat(fields[0])
    return Shift(day, _parse_clock(start_text), _parse_clock(end_text), pause)


def weekly_minutes(shifts: Iterable[Shift]) -> dict[date, int]:
    """Add up paid time by the week in which each shift starts.

    Args:
        shifts: The shifts of one employee, in any order.

    Returns:
        Paid minutes by the Monday of each week, earliest first.
    """
    totals = defaultdict(int)
    for shift in shifts:
        monday = shift.day - timedelta(days=shift.day.weekday())
        totals[monday] += shift.paid_minutes()
    return dict(sorted(totals.items()))


def format_duration(minutes: int) -> str:
    """Write a length of time the way payslips show it.

    Args:
        minutes: The length of time, which may exceed a day.

    Returns:
        Hours and two-digit minutes, such as `7h05`.
    """
    hours, rest = divmod(minutes, 60)
    return f"{hours}h{rest:02d}"
