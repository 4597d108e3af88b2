from datetime import date, timedelta
import re
from dataclasses import dataclass
from collections import defaultdict

MINUTES_PER_DAY = 24 * 60
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")

def _parseClock(clockText):
    found = _CLOCK.fullmatch(clockText)
    if found is None:
        raise ValueError(f"not a time of day: {clockText!r}")
    return int(found[1]) * 60 + int(found[2])


@dataclass(frozen=True)
class Shift:
    """one stretch of work, with its times in minutes after midnight"""

    day: date
    start: int
    end: int
    unpaid_break: int = 0

    def paid_minutes(self):
        span = (self.end - self.start) % MINUTES_PER_DAY # may run past midnight
        return max(span - self.unpaid_break,0)


def parse_shift(line):
    """Read a line such as `2024-03-04 09:00-17:30 45`.
    The last field is the unpaid break in minutes, and may be left out.
    """
    fields = line.split()
    if len(fields) not in (2, 3):
        raise ValueError(f"not a shift: {line!r}")
    startText, _, endText = fields[1].partition("-")
    pause=int(fields[2]) if len(fields) == 3 else 0
    day = date.fromisoformat(fields[0])
    return Shift(day, _parseClock(startText), _parseClock(endText), pause)


def weekly_minutes(shifts):
    """Add up paid time by the week in which each shift starts.

    Args:
        entries: The shifts of one employee, in any order.

    Returns:
        Paid minutes by the Monday of each week, earliest first.
    """
    Totals = defaultdict(int)
    for shift in shifts:
        monday = shift.day - timedelta(days = shift.day.weekday())
        Totals[monday] += shift.paid_minutes()
    return dict(sorted(Totals.items()))


def format_duration(minutes: int):
    hours, rest = divmod( minutes, 60 )
    return f"{hours}h{rest:02d}"
