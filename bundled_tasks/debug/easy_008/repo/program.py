UNITS = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))


def format_duration(seconds):
    """Write a whole number of seconds as text such as "1d 2h 5s".

    Use the largest units possible, largest first, and leave out those whose
    count is zero. Zero seconds is "0s". Raise ValueError for a negative number.
    """
    if seconds < 0:
        raise ValueError("duration cannot be negative")
    parts = []
    for suffix, length in UNITS:
        if seconds > length:
            count, seconds = divmod(seconds, length)
            parts.append(f"{count}{suffix}")
    return " ".join(parts) or "0s"
