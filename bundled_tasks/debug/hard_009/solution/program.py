import heapq


def running_medians(readings):
    """Return the median of the readings so far, after each one arrives.

    With an even number of readings the median is the mean of the middle two.
    """
    lower = []
    upper = []
    medians = []
    for reading in readings:
        if len(lower) == len(upper):
            heapq.heappush(lower, -heapq.heappushpop(upper, reading))
            medians.append(-lower[0])
        else:
            heapq.heappush(upper, -heapq.heappushpop(lower, -reading))
            medians.append((upper[0] - lower[0]) / 2)
    return medians
