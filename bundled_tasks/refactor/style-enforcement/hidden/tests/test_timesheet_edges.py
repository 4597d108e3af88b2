from datetime import date

import pytest

from timesheet import Shift, format_duration, parse_shift, weekly_minutes


def test_spacing_and_leading_zeros_are_free():
    shift = parse_shift(line="  2023-12-31\t0:05-23:59  ")
    assert shift == Shift(day=date(2023, 12, 31), start=5, end=1439, unpaid_break=0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "not a shift: ''"),
        ("2025-01-06 9:00-10:00 5 x", "not a shift: '2025-01-06 9:00-10:00 5 x'"),
        ("2025-01-06 24:00-10:00", "not a time of day: '24:00'"),
        ("2025-01-06 09:00-10:60", "not a time of day: '10:60'"),
        ("2025-01-06 09:00-10:000", "not a time of day: '10:000'"),
        ("2025-01-06 09:00", "not a time of day: ''"),
    ],
)
def test_errors_quote_what_was_wrong(line, message):
    with pytest.raises(ValueError) as caught:
        parse_shift(line)
    assert str(caught.value) == message


@pytest.mark.parametrize("line", ["2025-02-30 9:00-10:00", "2025-02-03 9:00-10:00 x"])
def test_bad_dates_and_breaks_are_refused(line):
    with pytest.raises(ValueError):
        parse_shift(line)


@pytest.mark.parametrize(
    ("start", "end", "pause", "paid"),
    [(600, 600, 0, 0), (600, 620, 30, 0), (1439, 0, 0, 1), (1200, 240, 25, 455)],
)
def test_paid_time_is_never_negative(start, end, pause, paid):
    assert Shift(date(2025, 1, 6), start, end, pause).paid_minutes() == paid


def test_weeks_start_on_monday_and_come_in_order():
    days = [date(2025, 1, 6), date(2025, 1, 5), date(2024, 12, 30)]
    weeks = weekly_minutes(shifts=(Shift(day, 1380, 60, 10) for day in days))
    assert list(weeks.items()) == [(date(2024, 12, 30), 220), (date(2025, 1, 6), 110)]
    assert weekly_minutes([]) == {}


@pytest.mark.parametrize(
    ("minutes", "text"), [(0, "0h00"), (59, "0h59"), (60, "1h00"), (6001, "100h01")]
)
def test_durations_do_not_wrap(minutes, text):
    assert format_duration(minutes) == text
