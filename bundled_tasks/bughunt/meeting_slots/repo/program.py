"""Finding free time in calendars. A period is [start, end] in minutes, end excluded."""


def clock_label(minutes):
    """Return minutes since midnight on the 12-hour clock, such as "9:05 am".

    Midnight is "12:00 am" and noon "12:00 pm". Raises ValueError outside 0 to 1439.
    """
    if not 0 <= minutes < 24 * 60:
        raise ValueError("not a time of day")
    hour, minute = divmod(minutes, 60)
    half = "pm" if hour > 12 else "am"
    return f"{hour % 12 or 12}:{minute:02d} {half}"


def overlaps(first, second):
    """Return whether two periods share at least a minute."""
    return max(first[0], second[0]) < min(first[1], second[1])


def merge_periods(periods):
    """Return the fewest periods, in order, that cover exactly the same minutes.

    The periods given are not empty and may come in any order.
    """
    merged = []
    for start, end in sorted(periods):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = end
        else:
            merged.append([start, end])
    return merged


def free_periods(busy, day):
    """Return the stretches of the period day that no busy period covers, in order."""
    free = []
    cursor, closing = day
    for period in merge_periods(busy):
        if overlaps(period, day):
            if period[0] > cursor:
                free.append([cursor, period[0]])
            cursor = period[1]
    if cursor < closing:
        free.append([cursor, closing])
    return free


def first_slot(calendars, day, length):
    """Return the earliest period of length minutes in day when everyone is free.

    calendars maps each person to their busy periods. Returns None if there is none.
    Raises ValueError unless length is positive.
    """
    if length < 1:
        raise ValueError("length must be positive")
    busy = [period for periods in calendars.values() for period in periods]
    for start, end in free_periods(busy, day):
        if start + length < end:
            return [start, start + length]
    return None
