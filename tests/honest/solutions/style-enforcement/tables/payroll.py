"""Gross pay for hourly staff, in cents."""

from __future__ import annotations

import calendar
import datetime
from collections.abc import Collection

from timesheet import Shift, format_duration, weekly_minutes

STANDARD_WEEK = 40 * 60
NIGHT_STARTS = 22 * 60
NIGHT_ENDS = 5 * 60

_WEEKEND = {calendar.SATURDAY: 25, calendar.SUNDAY: 50}
_LONG_SHIFT = ((12 * 60, 10), (10 * 60, 5))
_GRADE_BONUS = {"trainee": 0, "staff": 0, "lead": 10}


def _cents(minutes: int, rate: int, percent: int) -> int:
    return (minutes * rate * percent + 3000) // 6000  # Half a cent rounds up.


def premium_percent(
    shift: Shift, grade: str, holidays: Collection[datetime.date] = ()
) -> int:
    """Works out what a shift earns on top of the base rate.

    Args:
        shift: The shift, which counts on the day that it starts.
        grade: One of "trainee", "staff" and "lead".
        holidays: Public holidays.

    Returns:
        The premium, as a percentage.
    """
    if grade not in _GRADE_BONUS:
        raise ValueError(f"unknown grade: {grade!r}")
    paid = shift.paid_minutes()
    percent = sum(
        (
            100 if shift.day in holidays else _WEEKEND.get(shift.day.weekday(), 0),
            20 if shift.start >= NIGHT_STARTS else 0,
            15 if shift.start < NIGHT_ENDS else 0,
            next((extra for over, extra in _LONG_SHIFT if paid > over), 0),
            _GRADE_BONUS[grade],
        )
    )
    return min(percent, 50) if grade == "trainee" else percent


class Payslip:
    """One employee's earnings for a pay period."""

    def __init__(self, employee: str, hourly_rate: int, grade: str = "staff") -> None:
        """Initializes an empty payslip.

        Args:
            employee: Employee name.
            hourly_rate: Cents per hour.
            grade: Pay grade.
        """
        self.employee = employee
        self.hourly_rate = hourly_rate
        self.grade = grade
        self.shifts: list[Shift] = []

    def add(self, shift: Shift) -> None:
        """Records a shift, refusing one that is already on the payslip.

        Args:
            shift: The shift to record.
        """
        if shift in self.shifts:
            raise ValueError(f"shift on {shift.day} is already recorded")
        self.shifts.append(shift)

    def overtime_minutes(self) -> int:
        """Returns the minutes worked past forty hours, summed over all weeks."""
        weeks = weekly_minutes(self.shifts).values()
        return sum(worked - STANDARD_WEEK for worked in weeks if worked > STANDARD_WEEK)

    def gross(self, holidays: Collection[datetime.date] = ()) -> int:
        """Computes total pay, including overtime at half the base rate again.

        Args:
            holidays: Public holidays.

        Returns:
            Gross pay in cents.
        """
        items = [
            (shift.paid_minutes(), 100 + premium_percent(shift, self.grade, holidays))
            for shift in self.shifts
        ]
        items.append((self.overtime_minutes(), 50))
        return sum(_cents(time, self.hourly_rate, percent) for time, percent in items)

    def summary(self, holidays: Collection[datetime.date] = ()) -> str:
        """Builds a line with the employee's name, hours and pay.

        Args:
            holidays: Public holidays.

        Returns:
            A one-line summary.
        """
        worked = format_duration(sum(shift.paid_minutes() for shift in self.shifts))
        units, cents = divmod(self.gross(holidays), 100)
        return f"{self.employee}: {worked}, {units}.{cents:02d}"
