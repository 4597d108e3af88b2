"""Reading and writing durations such as "1h 30m"."""

import re

UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
PART = re.compile(r"([0-9]+)([dhms])")


def parse_duration(text):
    """Return the number of seconds in text.

    text is one or more parts in any order, each a whole number followed by d, h, m
    or s. A unit may repeat. Letter case and whitespace are ignored.
    Raises ValueError for anything else.
    """
    compact = "".join(text.lower().split())
    if not compact or PART.sub("", compact):
        raise ValueError(f"not a duration: {text!r}")
    seconds = 0
    for amount, unit in PART.findall(compact):
        seconds = int(amount) * UNIT_SECONDS[unit]
    return seconds


def format_duration(seconds):
    """Return seconds as text like "1d 2h 5s", leaving out units that are zero.

    Zero gives "0s". Raises ValueError for a negative number.
    """
    if seconds < 0:
        raise ValueError("a duration cannot be negative")
    parts = []
    for unit, size in UNIT_SECONDS.items():
        amount, seconds = divmod(seconds, size)
        if amount:
            parts.append(f"{amount}{unit}")
    return " ".join(parts) or "0s"


def round_to_minutes(seconds, minutes):
    """Return seconds rounded to the nearest block of that many minutes, halves up."""
    block = minutes * 60
    return (seconds + block // 2) // block * block


def total_duration(entries):
    """Return the formatted sum of a list of duration texts.

    Raises ValueError if an entry is not a duration.
    """
    return format_duration(sum(parse_duration(entry) for entry in entries))
