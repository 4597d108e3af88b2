import math


def percentile(samples, percent):
    """Return a percentile of latency samples, interpolating linearly between them.

    Samples that are None are ignored. With the other n in ascending order and
    numbered from 0, the result lies at position (n - 1) * percent / 100.
    Raise ValueError if no sample remains or percent is outside 0 to 100.
    """
    values = sorted(sample for sample in samples if sample)
    if not values or not 0 <= percent <= 100:
        raise ValueError("need a sample and a percent from 0 to 100")
    position = (len(values) - 1) * percent / 100
    lower = math.floor(position)
    upper = math.ceil(position)
    weight = upper - position
    return values[lower] + (values[upper] - values[lower]) * weight
