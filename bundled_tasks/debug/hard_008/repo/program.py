import math


def cheapest_fare(flights, origin, destination, max_flights):
    """Return the lowest total fare between two airports using at most max_flights flights.

    flights holds one-way [from, to, fare] entries in any order, with positive
    fares. Staying at the origin costs 0. Return None if no trip qualifies.
    Raise ValueError if max_flights is negative.
    """
    if max_flights < 0:
        raise ValueError("max_flights cannot be negative")
    fares = {origin: 0}
    for _ in range(max_flights):
        reached = fares
        for source, target, fare in flights:
            total = fares.get(source, math.inf) + fare
            if total < reached.get(target, math.inf):
                reached[target] = total
        fares = reached
    return fares.get(destination)
