"""Planning builds over a dependency graph.

A graph maps every target to the list of distinct targets that it needs directly.
"""

from collections import deque


def dependents(graph):
    """Map every target to the sorted list of targets that need it directly."""
    users = {target: [] for target in graph}
    for target in sorted(graph):
        for need in graph[target]:
            users[need] += [target]
    return users


def affected_targets(graph, changed):
    """Return, sorted, the changed targets and all that need one, however indirectly.

    Raises ValueError if a changed target is not in the graph.
    """
    if set(changed) - set(graph):
        raise ValueError("unknown target")
    users = dependents(graph)
    seen = set(changed)
    queue = deque(changed)
    while queue:
        for user in users[queue.popleft()]:
            if user in seen:
                continue
            seen.add(user)
            queue.append(user)
    return sorted(seen)


def build_stages(graph):
    """Return the targets as a list of sorted stages.

    Each target is in the earliest stage that comes after everything it needs.
    Raises ValueError if the graph has a cycle.
    """
    stages, built = [], set()
    while len(built) < len(graph):
        ready = [t for t in graph if t not in built and built.issuperset(graph[t])]
        if not ready:
            raise ValueError("dependency cycle")
        stages.append(sorted(ready))
        built.update(ready)
    return stages


def subgraph(graph, targets):
    """Return the graph with only these targets, as keys and as needs, order kept."""
    return {
        target: [need for need in needs if need in targets]
        for target, needs in graph.items()
        if target in targets
    }


def build_time(graph, seconds):
    """Return the seconds until every target is built, or 0 for an empty graph.

    seconds maps each target to its own duration. Any number of targets can build at
    once, and each starts as soon as all it needs is finished.
    Raises ValueError if the graph has a cycle.
    """
    finish, elapsed = {}, 0
    for stage in build_stages(graph):
        for target in stage:
            start = max((finish[need] for need in graph[target]), default=0)
            finish[target] = start + seconds[target]
        elapsed = max(finish.values())
    return elapsed


def rebuild_plan(graph, changed):
    """Return the stages that rebuild just the targets affected by a change.

    All other targets count as built already. Raises ValueError for an unknown changed
    target or a cycle among the affected ones.
    """
    return build_stages(subgraph(graph, affected_targets(graph, changed)))
