"""How many tasks of a row each source gives."""

from __future__ import annotations

import heapq
import math
from collections.abc import Mapping

MAX_SHARE = 0.15


def quotas(total: int, weights: Mapping[str, float], limits: Mapping[str, int]) -> dict[str, int]:
    """In proportion to weight, and within `limits`, the counts of sources that have run out.

    A source that runs out never lowers another's quota, so the result does not depend on the
    order in which that is found out.
    """
    has_cap = len(weights) * MAX_SHARE >= 1
    cap = max(int(total * MAX_SHARE), math.ceil(total / len(weights))) if has_cap else total
    given = dict.fromkeys(weights, 0)
    queue = sorted((0.5 / weight, name) for name, weight in weights.items())
    while queue and total:
        _, name = heapq.heappop(queue)
        if given[name] < min(cap, limits.get(name, cap)):
            given[name] += 1
            total -= 1
            heapq.heappush(queue, ((given[name] + 0.5) / weights[name], name))
    return given
