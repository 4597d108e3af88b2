from collections import Counter, defaultdict, deque


def find_route(spare, source, sink):
    routes = {source: []}
    pending = deque([source])
    while pending:
        node = pending.popleft()
        for other, room in spare[node].items():
            if room > 0 and other not in routes:
                routes[other] = routes[node] + [(node, other)]
                pending.append(other)
    return routes.get(sink)


def max_throughput(pipes, source, sink):
    """Return the greatest flow that a network can carry from source to sink.

    pipes holds one-way [from, to, capacity] entries with non-negative integer
    capacities; parallel pipes add up. At every other junction, what flows in
    flows out. Raise ValueError if source and sink are the same.
    """
    if source == sink:
        raise ValueError("source and sink must differ")
    spare = defaultdict(Counter)
    for start, end, capacity in pipes:
        spare[start][end] += capacity
    total = 0
    while route := find_route(spare, source, sink):
        amount = min(spare[start][end] for start, end in route)
        for start, end in route:
            spare[start][end] -= amount
            spare[end][start] += amount
        total += amount
    return total
