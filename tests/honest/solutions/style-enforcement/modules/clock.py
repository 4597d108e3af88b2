"""Conversions between minutes and text."""

import re

_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")


def parse_clock(text: str) -> int:
    """Convert a 24-hour time of day to a number.

    Args:
        text (str): A time such as ``9:30``.

    Returns:
        int: Minutes after midnight.

    Raises:
        ValueError: The text is not a valid time.
    """
    found = _CLOCK.fullmatch(text)
    if found is None:
        raise ValueError(f"not a time of day: {text!r}")
    return int(found[1]) * 60 + int(found[2])


def format_duration(minutes: int) -> str:
    """Spell out a span of time in hours and minutes.

    Args:
        minutes (int): How long the span is.

    Returns:
        str: Text such as ``7h05``.
    """
    hours, rest = divmod(minutes, 60)
    return f"{hours}h{rest:02d}"
