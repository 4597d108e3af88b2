from datetime import date

import pytest

from payroll import Payslip, premium_percent
from timesheet import parse_shift


@pytest.mark.parametrize(
    ("line", "grade", "percent"),
    [
        ("2024-03-04 09:00-17:00", "staff", 0),
        ("2024-03-09 09:00-17:00", "staff", 25),
        ("2024-03-10 09:00-17:00", "staff", 50),
        ("2024-03-29 09:00-17:00", "staff", 100),
        ("2024-03-04 23:00-05:00", "staff", 20),
        ("2024-03-04 03:00-09:00", "staff", 15),
        ("2024-03-04 08:00-19:00", "staff", 5),
        ("2024-03-04 08:00-21:00", "staff", 10),
        ("2024-03-04 09:00-17:00", "lead", 10),
        ("2024-03-29 09:00-17:00", "trainee", 50),
    ],
)
def test_premiums(line, grade, percent):
    assert premium_percent(parse_shift(line), grade, {date(2024, 3, 29)}) == percent


def test_the_grade_must_be_known():
    with pytest.raises(ValueError, match="unknown grade"):
        premium_percent(parse_shift("2024-03-04 09:00-17:00"), "intern")


def test_a_shift_is_recorded_once():
    slip = Payslip("Ada", 2000)
    slip.add(parse_shift("2024-03-04 09:00-17:00"))
    with pytest.raises(ValueError, match="already recorded"):
        slip.add(parse_shift("2024-03-04 09:00-17:00"))


def test_overtime_earns_half_as_much_again():
    slip = Payslip("Ada", 2000)
    for day in range(4, 9):
        slip.add(parse_shift(f"2024-03-0{day} 08:00-17:00"))
    assert slip.overtime_minutes() == 300
    assert slip.gross() == 95000
    assert slip.summary() == "Ada: 45h00, 950.00"
