"""Which bins the goods come from."""

import heapq
from collections import Counter

from models import Pick


def allocate_stock(orders, bins):
    """Pick the oldest stock first, serving express orders before the others.

    Returns the picks, and the number of units lacking for each SKU.
    """
    heaps = {}
    for stock in bins:
        if stock.quantity > 0 and not stock.quarantined:
            entry = [stock.received_day, stock.location, stock.quantity]
            heapq.heappush(heaps.setdefault(stock.sku, []), entry)
    picks, shortages = [], Counter()
    for order in express_first(orders):
        for line in order.lines:
            lacking = line.quantity
            for location, taken in draw(heaps.get(line.sku, []), line.quantity):
                picks.append(Pick(order.number, line.sku, location, taken))
                lacking -= taken
            if lacking > 0:
                shortages[line.sku] += lacking
    return picks, dict(shortages)


def express_first(orders):
    express = [order for order in orders if order.service == "express"]
    return express + [order for order in orders if order.service != "express"]


def draw(heap, needed):
    while heap and needed > 0:
        _, location, available = heap[0]
        taken = min(needed, available)
        needed -= taken
        if taken == available:
            heapq.heappop(heap)
        else:
            heap[0][2] -= taken
        yield location, taken
