from datetime import date, timedelta


def working_days(first, last, holidays):
    """Count the working days from first to last, both included.

    All dates are "YYYY-MM-DD" strings. Working days are Monday to Friday,
    except those in holidays. Raise ValueError if last is before first.
    """
    start = date.fromisoformat(first)
    end = date.fromisoformat(last)
    if end < start:
        raise ValueError("last is before first")
    closed = {date.fromisoformat(holiday) for holiday in holidays}
    count = 0
    for offset in range((end - start).days + 1):
        day = start + timedelta(days=offset)
        if day.weekday() < 5 and day not in closed:
            count += 1
    return count
