from datetime import date

import pytest

from payroll import Payslip, premium_percent
from timesheet import parse_shift

HOLIDAYS = [date(2025, 1, 1), date(2025, 4, 20)]


def payslip(*lines, rate=1800, grade="staff"):
    slip = Payslip(employee="Bo", hourly_rate=rate, grade=grade)
    for line in lines:
        slip.add(parse_shift(line))
    return slip


@pytest.mark.parametrize(
    ("line", "grade", "percent"),
    [
        ("2025-01-07 21:59-23:00", "staff", 0),
        ("2025-01-07 22:00-23:00", "staff", 20),
        ("2025-01-07 00:00-06:00", "staff", 15),
        ("2025-01-07 04:59-06:00", "staff", 15),
        ("2025-01-07 05:00-15:00", "staff", 0),
        ("2025-01-07 05:00-15:01", "staff", 5),
        ("2025-01-07 05:00-17:30 30", "staff", 5),
        ("2025-01-07 05:00-17:01", "staff", 10),
        ("2025-01-10 20:00-04:00", "staff", 0),
        ("2025-04-20 10:00-12:00", "staff", 100),
        ("2025-01-01 22:30-11:00", "lead", 140),
        ("2025-01-11 23:00-10:00", "lead", 60),
        ("2025-01-11 02:00-08:00", "trainee", 40),
        ("2025-01-12 02:00-08:00", "trainee", 50),
    ],
)
def test_premiums_add_up_from_their_boundaries(line, grade, percent):
    assert premium_percent(parse_shift(line), grade, holidays=HOLIDAYS) == percent


def test_grades_are_case_sensitive():
    with pytest.raises(ValueError, match="unknown grade: 'Lead'"):
        payslip("2025-01-07 09:00-10:00", grade="Lead").gross()


def test_an_empty_payslip_pays_nothing():
    assert payslip().summary() == "Bo: 0h00, 0.00"


def test_half_a_cent_rounds_up_in_each_shift():
    lines = ("2025-01-07 09:00-09:01", "2025-01-07 10:00-10:01")
    assert payslip(*lines, rate=1830).gross() == 62
    assert payslip(*lines, rate=1829).gross() == 60


def test_a_short_week_does_not_offset_overtime():
    lines = [f"2025-01-{day} 07:00-18:00" for day in (13, 14, 15, 16, 20)]
    slip = payslip(*lines, grade="lead")
    assert slip.overtime_minutes() == 240
    assert slip.gross() == 117450


def test_holidays_reach_the_summary():
    slip = payslip("2025-01-01 09:00-12:05")
    assert slip.summary(holidays=HOLIDAYS) == "Bo: 3h05, 111.00"
    assert slip.summary() == "Bo: 3h05, 55.50"


def test_a_refused_shift_is_not_kept():
    slip = payslip("2025-01-07 09:00-10:00")
    with pytest.raises(ValueError, match="shift on 2025-01-07 is already recorded"):
        slip.add(shift=parse_shift("2025-01-07 9:00-10:00 0"))
    assert len(slip.shifts) == 1
    assert payslip().shifts == []
