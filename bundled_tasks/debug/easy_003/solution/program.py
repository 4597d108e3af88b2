from collections import deque


def moving_average(readings, size):
    """Return the trailing mean at each position of a series of readings.

    Each mean covers the current reading and those just before it, size
    readings in all. Near the start it covers only as many as exist.
    Raise ValueError if size is below 1.
    """
    if size < 1:
        raise ValueError("size must be positive")
    window = deque()
    total = 0
    means = []
    for reading in readings:
        window.append(reading)
        total += reading
        if len(window) > size:
            total -= window.popleft()
        means.append(total / len(window))
    return means
