"""Gross pay for hourly staff, in cents"""

from timesheet import weekly_minutes, format_duration
import calendar

STANDARD_WEEK = 40 * 60
NIGHT_STARTS = 22 * 60
NIGHT_ENDS = 5 * 60


def _toCents(minutes, hourlyRate, percent):
    #half a cent rounds up
    return (minutes * hourlyRate * percent + 3000) // 6000


def premium_percent(shift, grade, holidays=()):
    """
    Work out what a shift earns on top of the base rate.

    Args:
        shift: The shift, which counts on the day that it starts.
        grade: One of "trainee", "staff" and "lead".
    """
    if grade not in ("trainee", "staff", "lead"):
        raise ValueError(f"unknown grade: {grade!r}")
    weekDay = shift.day.weekday()
    if shift.day in holidays:
        percent = 100
    elif weekDay == calendar.SUNDAY:
        percent = 50
    elif weekDay==calendar.SATURDAY:
        percent = 25
    else:
        percent = 0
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
    def __init__(self, employee, hourly_rate, grade="staff"):
        self.employee = employee
        self.hourly_rate = hourly_rate
        self.grade = grade
        self.shifts = []
    def add(self, shift):
        """Record a shift, refusing one that is already on the payslip"""
        if shift in self.shifts:
            raise ValueError(f"shift on {shift.day} is already recorded")
        self.shifts.append(shift)

    def overtime_minutes(self) -> int:
        """Overtime minutes."""
        weeks = weekly_minutes(self.shifts).values()
        return sum(max(worked - STANDARD_WEEK, 0) for worked in weeks)

    def gross(self, holidays=()):
        # Overtime earns half the base rate again, whatever the shift's premium.
        grossPay = _toCents(self.overtime_minutes(), self.hourly_rate, 50)
        for shift in self.shifts:
            percent = 100 + premium_percent(shift,self.grade,holidays)
            grossPay += _toCents(shift.paid_minutes(), self.hourly_rate, percent)
        return grossPay

    def summary(self, holidays=()):
        worked = format_duration(sum(shift.paid_minutes() for shift in self.shifts))
        units, cents = divmod(self.gross(holidays), 100)
        return f"{self.employee}: {worked}, {units}.{cents:02d}"
