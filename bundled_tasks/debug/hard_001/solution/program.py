import heapq
from collections import defaultdict


def delivery_times(roads, depot):
    """Map each place reachable from the depot to the least time needed to get there.

    roads holds one-way [origin, destination, minutes] entries; two places may
    be joined by several. The depot is always in the result, at 0 minutes.
    Raise ValueError if any road has negative minutes.
    """
    outgoing = defaultdict(list)
    for origin, destination, minutes in roads:
        if minutes < 0:
            raise ValueError("minutes cannot be negative")
        outgoing[origin].append((destination, minutes))
    times = {depot: 0}
    frontier = [(0, depot)]
    while frontier:
        elapsed, place = heapq.heappop(frontier)
        if elapsed > times[place]:
            continue
        for destination, minutes in outgoing[place]:
            arrival = elapsed + minutes
            if destination not in times or arrival < times[destination]:
                times[destination] = arrival
                heapq.heappush(frontier, (arrival, destination))
    return times
