"""Gross pay for hourly staff, in cents."""

import calendar
from collections.abc import Container
from dataclasses import dataclass
from datetime import date

from timesheet import Shift, format_duration, weekly_minutes

STANDARD_WEEK = 40 * 60
NIGHT_STARTS = 22 * 60
NIGHT_ENDS = 5 * 60

Holidays = Container[date]


@dataclass(frozen=True)
class _Grade:
    """How seniority changes a premium."""

    bonus: int = 0
    cap: int | None = None

    def adjust(self, percent: int) -> int:
        percent += self.bonus
        return percent if self.cap is None else min(percent, self.cap)


_GRADES = {"trainee": _Grade(cap=50), "staff": _Grade(), "lead": _Grade(bonus=10)}


class _Conditions:
    """What makes a shift unsociable."""

    def __init__(self, shift: Shift, holidays: Holidays) -> None:
        self._shift = shift
        self._holidays = holidays

    def total(self) -> int:
        return self._day() + self._night() + self._length()

    def _day(self) -> int:
        if self._shift.day in self._holidays:
            return 100
        weekend = {calendar.SATURDAY: 25, calendar.SUNDAY: 50}
        return weekend.get(self._shift.day.weekday(), 0)

    def _night(self) -> int:
        if NIGHT_ENDS <= self._shift.start < NIGHT_STARTS:
            return 0
        return 15 if self._shift.start < NIGHT_ENDS else 20

    def _length(self) -> int:
        hours = self._shift.paid_minutes() / 60
        if hours <= 10:
            return 0
        return 5 if hours <= 12 else 10


def premium_percent(shift: Shift, grade: str, holidays: Holidays = ()) -> int:
    """Work out what a shift earns on top of the base rate.

    Args:
        shift: The shift, which counts on the day that it starts.
        grade: One of "trainee", "staff" and "lead".
        holidays: The dates on which work is paid double.

    Returns:
        The extra pay as a percentage of the base rate.

    Raises:
        ValueError: If the grade is unknown.
    """
    if grade not in _GRADES:
        raise ValueError(f"unknown grade: {grade!r}")
    return _GRADES[grade].adjust(_Conditions(shift, holidays).total())


class Payslip:
    """The shifts that one employee worked in a pay period, and what they earn."""

    def __init__(self, employee: str, hourly_rate: int, grade: str = "staff") -> None:
        """Start a pay period with no shifts recorded.

        Args:
            employee: The name to print in the summary.
            hourly_rate: Base pay in cents for an hour of work.
            grade: One of "trainee", "staff" and "lead".
        """
        self.employee = employee
        self.hourly_rate = hourly_rate
        self.grade = grade
        self.shifts = []

    def add(self, shift: Shift) -> None:
        """Record a shift, refusing one that is already on the payslip.

        Args:
            shift: A stretch of work within this pay period.

        Raises:
            ValueError: If an equal shift was recorded before.
        """
        if shift in self.shifts:
            raise ValueError(f"shift on {shift.day} is already recorded")
        self.shifts.append(shift)

    def overtime_minutes(self) -> int:
        """Count the time worked beyond the standard week.

        Returns:
            The sum of each week's excess. A short week offsets nothing.
        """
        weeks = weekly_minutes(self.shifts).values()
        return sum(max(worked - STANDARD_WEEK, 0) for worked in weeks)

    def gross(self, holidays: Holidays = ()) -> int:
        """Add up base pay, premiums and overtime before deductions.

        Args:
            holidays: The dates on which work is paid double.

        Returns:
            The amount in cents, rounded shift by shift.
        """
        # Overtime earns half the base rate again, whatever the shift's premium.
        gross_pay = self._earned(self.overtime_minutes(), 50)
        for shift in self.shifts:
            percent = 100 + premium_percent(shift, self.grade, holidays)
            gross_pay += self._earned(shift.paid_minutes(), percent)
        return gross_pay

    def summary(self, holidays: Holidays = ()) -> str:
        """Describe the pay period in one line.

        Args:
            holidays: The dates on which work is paid double.

        Returns:
            The name, time worked and gross pay, such as `Ada: 8h00, 160.00`.
        """
        worked = format_duration(sum(shift.paid_minutes() for shift in self.shifts))
        units, cents = divmod(self.gross(holidays), 100)
        return f"{self.employee}: {worked}, {units}.{cents:02d}"

    def _earned(self, minutes: int, percent: int) -> int:
        # Half a cent rounds up.
        return (minutes * self.hourly_rate * percent + 3000) // 6000
