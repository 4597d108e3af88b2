from itertools import accumulate


def longest_period(changes, target):
    """Return the length of the longest run of consecutive days whose changes sum to target.

    changes holds one integer a day, which may be positive, negative or zero.
    Return 0 if no run has that sum.
    """
    days = {}
    longest = 0
    for day, balance in enumerate(accumulate(changes, initial=0)):
        if balance - target in days:
            longest = max(longest, day - days[balance - target])
        days.setdefault(balance, day)
    return longest
