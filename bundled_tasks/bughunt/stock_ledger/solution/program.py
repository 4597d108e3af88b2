"""First-in, first-out stock costing and reordering.

A lot is [quantity, unit cost]. A list of lots runs from oldest to newest.
"""


def stock_value(lots):
    """Return the total cost of all units in lots."""
    return sum(quantity * unit_cost for quantity, unit_cost in lots)


def take_stock(lots, quantity):
    """Take quantity units, oldest first, and return {"cost", "lots"}.

    cost is what the units taken were bought for, and lots is what remains, without
    any emptied lot. Raises ValueError if quantity is negative or exceeds the stock.
    """
    if not 0 <= quantity <= sum(held for held, _ in lots):
        raise ValueError("cannot take that quantity")
    cost, wanted, remaining = 0, quantity, []
    for held, unit_cost in lots:
        taken = min(held, wanted)
        cost += taken * unit_cost
        wanted -= taken
        if held > taken:
            remaining.append([held - taken, unit_cost])
    return {"cost": cost, "lots": remaining}


def close_period(movements):
    """Return {"cost_of_sales", "closing_value"} for a period that starts without stock.

    Movements apply in order: ["buy", quantity, unit cost] or ["sell", quantity].
    cost_of_sales covers every unit sold and closing_value every unit left.
    Raises ValueError for another kind of movement or a sale that exceeds the stock.
    """
    lots, cost_of_sales = [], 0
    for kind, *details in movements:
        if kind == "buy":
            lots = [*lots, details]
        elif kind == "sell":
            sale = take_stock(lots, details[0])
            lots = sale["lots"]
            cost_of_sales += sale["cost"]
        else:
            raise ValueError(f"unknown movement: {kind!r}")
    return {"cost_of_sales": cost_of_sales, "closing_value": stock_value(lots)}


def order_size(shortfall, pack):
    """Return the fewest units, in whole packs, that cover shortfall.

    A shortfall of 0 or less needs none. Raises ValueError unless pack is positive.
    """
    if pack < 1:
        raise ValueError("pack must be positive")
    packs = -(-shortfall // pack)
    return max(packs, 0) * pack


def purchase_plan(items):
    """Map the name of each item that needs ordering to the units to order.

    items maps a name to {"on_hand", "on_order", "minimum", "target", "pack"}, with
    target above minimum. An item's position is its units on hand and on order. When
    that is at or below the minimum, the order is the fewest whole packs that bring
    the position up to at least the target.
    """
    plan = {}
    for name, item in items.items():
        position = item["on_hand"] + item["on_order"]
        if position <= item["minimum"]:
            plan[name] = order_size(item["target"] - position, item["pack"])
    return plan
