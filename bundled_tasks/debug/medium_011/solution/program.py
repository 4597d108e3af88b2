from collections import deque


def cost_of_sales(movements):
    """Return the cost of each sale in a stock ledger, using the oldest stock first.

    A movement is ["buy", quantity, unit_cost] or ["sell", quantity], with a
    positive quantity. A sale may draw on several purchases and may use all the
    stock there is. Raise ValueError if it asks for more than that.
    """
    lots = deque()
    in_stock = 0
    costs = []
    for action, quantity, *details in movements:
        if action == "buy":
            lots.append((quantity, details[0]))
            in_stock += quantity
            continue
        if quantity > in_stock:
            raise ValueError("not enough stock")
        in_stock -= quantity
        cost = 0
        while quantity:
            available, unit_cost = lots.popleft()
            taken = min(available, quantity)
            cost += taken * unit_cost
            quantity -= taken
            if taken < available:
                lots.appendleft((available - taken, unit_cost))
        costs.append(cost)
    return costs
