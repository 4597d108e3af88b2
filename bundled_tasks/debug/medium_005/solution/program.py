import math


def fewest_packs(sizes, quantity):
    """Return the fewest packs that add up to exactly the ordered quantity.

    sizes lists positive pack sizes in any order; each may be used any number
    of times. An order of 0 needs no packs. Return None if no combination fits.
    Raise ValueError for a negative quantity.
    """
    if quantity < 0:
        raise ValueError("invalid quantity")
    best = [0] + [math.inf] * quantity
    for amount in range(1, quantity + 1):
        for size in sizes:
            if size > amount:
                continue
            best[amount] = min(best[amount], best[amount - size] + 1)
    return None if best[quantity] == math.inf else best[quantity]
