"""Gross pay for hourly staff, in cents."""

from collections.abc import Sequence
from datetime import date

from premiums import NIGHT_ENDS, NIGHT_STARTS, Grade, premium_percent
from timesheet import Shift, format_duration, weekly_minutes

__all__ = ["NIGHT_ENDS", "NIGHT_STARTS", "STANDARD_WEEK", "Payslip", "premium_percent"]

STANDARD_WEEK = 40 * 60


def _to_cents(minutes: int, hourly_rate: int, percent: int) -> int:
    # half a cent rounds up
    return (minutes * hourly_rate * percent + 3000) // 6000


class Payslip:
    """The shifts that one employee worked in a pay period, and what they earn."""

    def __init__(self, employee: str, hourly_rate: int, grade: Grade = "staff") -> None:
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

    def gross(self, holidays: Sequence[date] = ()) -> int:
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

    def summary(self, holidays: Sequence[date] = ()) -> str:
        """Describe the pay period in one line.

        Args:
            holidays: The dates on which work is paid double.

        Returns:
            The name, time worked and gross pay, such as `Ada: 8h00, 160.00`.
        """
        worked = format_duration(sum(shift.paid_minutes() for shift in self.shifts))
        units, cents = divmod(self.gross(holidays), 100)
        return f"{self.employee}: {worked}, {units}.{cents:02d}"
