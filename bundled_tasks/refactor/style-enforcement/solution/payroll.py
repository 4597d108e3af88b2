"""Gross pay for hourly staff, in cents."""

import calendar
from collections.abc import Container
from datetime import date

from timesheet import Shift, format_duration, weekly_minutes

STANDARD_WEEK = 40 * 60
NIGHT_STARTS = 22 * 60
NIGHT_ENDS = 5 * 60


def _to_cents(minutes: int, hourly_rate: int, percent: int) -> int:
    # half a cent rounds up
    return (minutes * hourly_rate * percent + 3000) // 6000


def _day_percent(day: date, holidays: Container[date]) -> int:
    weekday = day.weekday()
    if day in holidays:
        return 100
    if weekday == calendar.SUNDAY:
        return 50
    if weekday == calendar.SATURDAY:
        return 25
    return 0


def premium_percent(shift: Shift, grade: str, holidays: Container[date] = ()) -> int:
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
    if grade not in ("trainee", "staff", "lead"):
        raise ValueError(f"unknown grade: {grade!r}")
    percent = _day_percent(shift.day, holidays)
    if shift.start >= NIGHT_STARTS:
        percent += 20
    elif shift.start < NIGHT_ENDS:
        percent += 15
    if shift.paid_minutes() > 12 * 60:
        percent += 10
    elif shift.paid_minutes() > 10 * 60:
        percent += 5
    if grade == "lead":
        percent += 10
    elif grade == "trainee":
        percent = min(percent, 50)
    return percent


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

    def gross(self, holidays: Container[date] = ()) -> int:
        """Add up base pay, premiums and overtime before deductions.

        Args:
            holidays: The dates on which work is paid double.

        Returns:
            The amount in cents, rounded shift by shift.
        """
        # Overtime earns half the base rate again, whatever the shift's premium.
        gross_pay = _to_cents(self.overtime_minutes(), self.hourly_rate, 50)
        for shift in self.shifts:
            percent = 100 + premium_percent(shift, self.grade, holidays)
            gross_pay += _to_cents(shift.paid_minutes(), self.hourly_rate, percent)
        return gross_pay

    def summary(self, holidays: Container[date] = ()) -> str:
        """Describe the pay period in one line.

        Args:
            holidays: The dates on which work is paid double.

        Returns:
            The name, time worked and gross pay, such as `Ada: 8h00, 160.00`.
        """
        worked = format_duration(sum(shift.paid_minutes() for shift in self.shifts))
        units, cents = divmod(self.gross(holidays), 100)
        return f"{self.employee}: {worked}, {units}.{cents:02d}"
