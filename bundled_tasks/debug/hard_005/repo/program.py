def dependency_groups(calls):
    """Partition services into groups whose members can all reach one another.

    calls maps a service to the services it calls; a name that appears only as
    a callee calls nothing. Groups are as large as possible, and a service on
    no cycle is a group of one. Each group is sorted, and so is the list.
    """
    order = {}
    low = {}
    trail = []
    groups = []

    def visit(service):
        order[service] = low[service] = len(order)
        trail.append(service)
        for callee in calls.get(service, []):
            if callee not in order:
                visit(callee)
                low[service] = min(low[service], low[callee])
            else:
                low[service] = min(low[service], order[callee])
        if low[service] == order[service]:
            start = trail.index(service)
            groups.append(sorted(trail[start:]))
            del trail[start:]

    for service in calls:
        if service not in order:
            visit(service)
    return sorted(groups)
