import math
from itertools import product


def latency_table(count, links):
    """Return the lowest total latency from every site to every other, as a matrix.

    Sites are numbered from 0 to count - 1. links holds one-way
    [from, to, latency] entries with non-negative latencies, possibly several
    for a pair. Row i, column j is the latency from i to j: 0 if they are the
    same site, and None if j cannot be reached.
    """
    sites = range(count)
    table = [[0 if i == j else math.inf for j in sites] for i in sites]
    for source, target, latency in links:
        table[source][target] = min(table[source][target], latency)
    for source, target, via in product(sites, repeat=3):
        relayed = table[source][via] + table[via][target]
        if relayed < table[source][target]:
            table[source][target] = relayed
    return [[None if cell == math.inf else cell for cell in row] for row in table]
