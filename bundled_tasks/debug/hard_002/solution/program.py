def best_portfolio(projects, budget):
    """Return the greatest total benefit that a budget can fund.

    projects holds [cost, benefit] pairs of positive integers. A project is
    either funded in full, a single time, or left out. Money may be left over.
    Raise ValueError for a negative budget.
    """
    if budget < 0:
        raise ValueError("budget cannot be negative")
    best = [0] * (budget + 1)
    for cost, benefit in projects:
        for spend in range(budget, cost - 1, -1):
            candidate = best[spend - cost] + benefit
            if candidate > best[spend]:
                best[spend] = candidate
    return best[budget]
