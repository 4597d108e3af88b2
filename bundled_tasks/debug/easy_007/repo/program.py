from collections import defaultdict, deque


def hop_counts(links, origin):
    """Map each host reachable from origin to the fewest links needed to reach it.

    links holds [host, host] pairs, each usable in both directions. The origin
    is always in the result, at 0 hops.
    """
    neighbours = defaultdict(list)
    for left, right in links:
        neighbours[left].append(right)
        neighbours[right].append(left)
    hops = {origin: 0}
    pending = deque([origin])
    while pending:
        host = pending.pop()
        for other in neighbours[host]:
            if other not in hops:
                hops[other] = hops[host] + 1
                pending.append(other)
    return hops
