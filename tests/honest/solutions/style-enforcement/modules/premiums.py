"""The rules for paying more than the base rate."""

import calendar
from collections.abc import Sequence
from datetime import date
from typing import Literal

from timesheet import Shift

Grade = Literal["trainee", "staff", "lead"]

NIGHT_STARTS = 22 * 60
NIGHT_ENDS = 5 * 60


def _for_day(day: date, holidays: Sequence[date]) -> int:
    if day in holidays:
        return 100
    match day.weekday():
        case calendar.SUNDAY:
            return 50
        case calendar.SATURDAY:
            return 25
        case _:
            return 0


def _for_night(start: int) -> int:
    if start >= NIGHT_STARTS:
        return 20
    return 15 if start < NIGHT_ENDS else 0


def _for_length(minutes: int) -> int:
    if minutes > 12 * 60:
        return 10
    return 5 if minutes > 10 * 60 else 0


def premium_percent(shift: Shift, grade: Grade, holidays: Sequence[date] = ()) -> int:
    """Work out what a shift earns on top of the base rate.

    Args:
        shift (Shift): The shift, which counts on the day that it starts.
        grade (Grade): The employee's seniority.
        holidays (Sequence[date], optional): Days paid double. Defaults to none.

    Returns:
        int: A percentage of the base rate.

    Raises:
        ValueError: The grade is unknown.
    """
    percent = (
        _for_day(shift.day, holidays)
        + _for_night(shift.start)
        + _for_length(shift.paid_minutes())
    )
    match grade:
        case "trainee":
            return min(percent, 50)
        case "staff":
            return percent
        case "lead":
            return percent + 10
    raise ValueError(f"unknown grade: {grade!r}")
