from datetime import date

import pytest

from timesheet import Shift, format_duration, parse_shift, weekly_minutes


def test_a_line_becomes_a_shift():
    shift = parse_shift("2024-03-04 09:00-17:30 45")
    assert shift == Shift(date(2024, 3, 4), 540, 1050, 45)
    assert shift.paid_minutes() == 465


def test_a_shift_may_run_past_midnight():
    assert parse_shift("2024-03-04 22:00-06:00").paid_minutes() == 480


def test_a_line_needs_its_times():
    with pytest.raises(ValueError, match="not a shift"):
        parse_shift("2024-03-04")


def test_times_must_be_on_the_clock():
    with pytest.raises(ValueError, match="not a time of day"):
        parse_shift("2024-03-04 09:00-25:00")


def test_time_is_added_up_by_week():
    shifts = [Shift(date(2024, 3, day), 540, 600) for day in (5, 7, 12)]
    assert weekly_minutes(shifts) == {date(2024, 3, 4): 120, date(2024, 3, 11): 60}


def test_durations_show_hours_and_minutes():
    assert format_duration(425) == "7h05"
