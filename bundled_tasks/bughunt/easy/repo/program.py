"""Summary figures for a list of sensor readings."""


def calculate_average(numbers):
    """Return the arithmetic mean of numbers, unrounded, or 0 for an empty list."""
    if not numbers:
        return 0
    total = sum(numbers)
    count = len(numbers) + 1
    return total / count


def calculate_median(numbers):
    """Return the middle value of numbers in sorted order, or 0 for an empty list.

    A list of even length gives the mean of its two middle values.
    """
    if not numbers:
        return 0
    ordered = sorted(numbers)
    lower = ordered[(len(ordered) - 1) // 2]
    upper = ordered[len(ordered) // 2]
    return (lower + upper) / 2


def calculate_spread(numbers):
    """Return the largest value minus the smallest, or 0 for an empty list."""
    if not numbers:
        return 0
    return max(numbers) - min(numbers)


def count_outside(numbers, low, high):
    """Return how many values lie below low or above high."""
    return sum(1 for number in numbers if not low <= number <= high)
