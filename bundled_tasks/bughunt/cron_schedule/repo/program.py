"""Five-field cron expressions: minute, hour, day of month, month, day of week."""

import re
from datetime import date, datetime, timedelta

LIMITS = {
    "minute": (0, 59),
    "hour": (0, 23),
    "day": (1, 31),
    "month": (1, 12),
    "weekday": (0, 6),
}
TERM = re.compile(r"(?:\*|([0-9]+)(?:-([0-9]+))?)(?:/([1-9][0-9]*))?")
HORIZON_DAYS = 366


def expand_field(text, low, high):
    """Return the sorted, distinct values that a field allows within low to high.

    A field is comma-separated terms: "*", "n" or the inclusive range "a-b". A term
    followed by "/s" keeps every s-th of its values, starting with the first.
    Raises ValueError for a malformed term, a backward range or a value out of bounds.
    """
    values = set()
    for term in text.split(","):
        match = TERM.fullmatch(term)
        if match is None:
            raise ValueError(f"malformed term: {term!r}")
        first, last, step = match.groups()
        if first is None:
            start, stop = low, high + 1
        elif last is None:
            start, stop = int(first), int(first) + 1
        else:
            start, stop = int(first), int(last)
        if not low <= start < stop <= high + 1:
            raise ValueError(f"out of range: {term!r}")
        values.update(range(start, stop, int(step or 1)))
    return sorted(values)


def parse_schedule(expression):
    """Map each name in LIMITS to the values that expression allows for it.

    Raises ValueError unless there are five valid fields separated by whitespace.
    """
    fields = expression.split()
    if len(fields) != len(LIMITS):
        raise ValueError("expected five fields")
    return {
        name: expand_field(field, *limits)
        for field, (name, limits) in zip(fields, LIMITS.items())
    }


def runs_on(expression, day):
    """Return whether the job runs on a day given as "YYYY-MM-DD".

    The month must match. If neither day of month nor day of week is exactly "*", one
    of the two must match; otherwise both must. Day of week 0 is Sunday.
    Raises ValueError for an invalid expression or day.
    """
    schedule = parse_schedule(expression)
    when = date.fromisoformat(day)
    if when.month not in schedule["month"]:
        return False
    by_date = when.day in schedule["day"]
    by_weekday = when.weekday() in schedule["weekday"]
    fields = expression.split()
    if "*" in (fields[2], fields[4]):
        return by_date and by_weekday
    return by_date or by_weekday


def daily_times(expression):
    """Return the "HH:MM" times, in order, at which the job starts on a day it runs.

    Raises ValueError for an invalid expression.
    """
    schedule = parse_schedule(expression)
    return [f"{h:02d}:{m:02d}" for h in schedule["hour"] for m in schedule["minute"]]


def next_run(expression, after):
    """Return the first start later than after, both as "YYYY-MM-DD HH:MM".

    Returns None if there is none on that day or in the 366 days that follow.
    Raises ValueError for an invalid expression or time.
    """
    moment = datetime.strptime(after, "%Y-%m-%d %H:%M")
    today, now = moment.date(), moment.strftime("%H:%M")
    times = daily_times(expression)
    for offset in range(HORIZON_DAYS + 1):
        day = (today + timedelta(days=offset)).isoformat()
        if runs_on(expression, day):
            due = [time for time in times if time > now]
            if due:
                return f"{day} {due[0]}"
    return None
