"""Checking, pricing, picking and packing the day's orders."""

from collections import Counter, defaultdict, deque
from itertools import chain
from typing import NamedTuple

from models import Order, Pick

SERVICES = ("economy", "standard", "express")
COUPONS = ("", "SHIPFREE", "HALFSHIP")
NEIGHBOURS = ("AT", "BE", "DK", "FR", "NL", "PL")
ISLAND_POSTCODES = ("18565", "25946", "27498")

_ZONES = {"DE": "home"} | {country: "near" for country in NEIGHBOURS}
_DIGITS = {"DE": 5, "FR": 5, "AT": 4, "BE": 4, "DK": 4}
_TARIFF = {
    "home": {"small": 450, "medium": 700, "kg": 60, "express": 600, "economy": 100},
    "near": {"small": 900, "medium": 1500, "kg": 120, "express": 1400, "economy": 80},
    "far": {"small": 1900, "medium": 3600, "kg": 350, "express": 3000, "economy": 80},
}
_HAZARD_FEES = {"home": 750, "near": 1800}


def _group(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _holding(rules):
    return [result for holds, result in rules if holds]


def _is_hazardous(order):
    return any(line.hazardous for line in order.lines)


def _header_rules(order):
    digits, code = _DIGITS.get(order.country), order.postcode
    return (
        (not order.customer.strip(), "customer is missing"),
        (order.service not in SERVICES, f"unknown service {order.service}"),
        (order.coupon not in COUPONS, f"unknown coupon {order.coupon}"),
        (
            len(order.country) != 2 or not order.country.isupper(),
            "country must be a two-letter code",
        ),
        (
            digits and (len(code) != digits or not code.isdigit()),
            f"postcode must have {digits} digits",
        ),
        (not order.lines, "order has no lines"),
    )


def _line_rules(line, service, repeated):
    return (
        (repeated, "listed twice"),
        (line.quantity not in range(1, 1000), "quantity out of range"),
        (line.unit_price < 0 or line.unit_weight < 0, "negative price or weight"),
        (line.hazardous and service == "express", "cannot travel by air"),
    )


def check_order(order):
    """List what stops an order from being dispatched, header first."""
    problems = _holding(_header_rules(order))
    listed = Counter()
    for line in order.lines:
        listed[line.sku] += 1
        rules = _line_rules(line, order.service, listed[line.sku] > 1)
        problems += [f"{line.sku}: {problem}" for problem in _holding(rules)]
    return problems


class _Parcel(NamedTuple):
    order: Order
    zone: str
    express: bool
    weight: int
    value: int


# The first rule that holds gives the percentage of carriage to pay.
_DISCOUNTS = (
    (lambda p: p.zone == "home" and not p.express and p.value >= 5000, 0),
    (lambda p: p.order.coupon == "SHIPFREE" and p.zone != "far" and p.weight <= 1e4, 0),
    (lambda p: p.order.coupon == "HALFSHIP", 50),
    (lambda p: p.order.member and p.value >= 2500, 50),
    (lambda p: p.order.member, 90),
)


def _carriage(parcel):
    rates = _TARIFF[parcel.zone]
    price = rates["small" if parcel.weight <= 2000 else "medium"]
    price += rates["kg"] * max(0, (parcel.weight - 9001) // 1000)
    by_service = {
        "express": price + rates["express"],
        "economy": price * rates["economy"] // 100,
    }
    percent = next((share for holds, share in _DISCOUNTS if holds(parcel)), 100)
    return by_service.get(parcel.order.service, price) * percent // 100


def _surcharge_rules(parcel, peak_season):
    order, zone, express, weight, value = parcel
    fragile = sum(line.quantity * line.fragile for line in order.lines)
    return (
        (_is_hazardous(order), _HAZARD_FEES.get(zone)),
        (fragile, 100 * min(fragile, 5)),
        (zone == "home" and order.postcode in ISLAND_POSTCODES, 1200),
        (zone == "far" and value > 15000, value * 2 // 100),
        (weight > (20000 if express else 31500), 2500),
        (peak_season and not order.member, 300 if express else 100),
    )


def shipping_cost(order, peak_season=False):
    """Price an order's delivery: carriage, less discounts, plus surcharges."""
    parcel = _Parcel(
        order,
        zone=_ZONES.get(order.country, "far"),
        express=order.service == "express",
        weight=sum(line.quantity * line.unit_weight for line in order.lines),
        value=sum(line.quantity * line.unit_price for line in order.lines),
    )
    if parcel.zone not in _HAZARD_FEES and _is_hazardous(order):
        raise ValueError(f"hazardous goods cannot be sent to {order.country}")
    return _carriage(parcel) + sum(_holding(_surcharge_rules(parcel, peak_season)))


def _shelves(bins):
    usable = [b for b in bins if b.quantity > 0 and not b.quarantined]
    return {
        sku: deque(sorted([b.received_day, b.location, b.quantity] for b in group))
        for sku, group in _group(usable, lambda b: b.sku).items()
    }


def allocate_stock(orders, bins):
    """Pick the oldest stock first, serving express orders before the others.

    Returns the picks, and the number of units lacking for each SKU.
    """
    shelves = _shelves(bins)
    urgency = _group(orders, lambda order: order.service == "express")
    demands = [
        (order.number, line.sku, line.quantity)
        for order in chain(urgency[True], urgency[False])
        for line in order.lines
    ]
    picks, shortages = [], defaultdict(int)
    for number, sku, needed in demands:
        shelf = shelves.get(sku)
        while shelf and needed > 0:
            taken = min(needed, shelf[0][2])
            picks.append(Pick(number, sku, shelf[0][1], taken))
            needed -= taken
            shelf[0][2] -= taken
            if shelf[0][2] == 0:
                shelf.popleft()
        if needed > 0:
            shortages[sku] += needed
    return picks, dict(shortages)


def combine_shipments(orders):
    """Group the numbers of orders that can share a parcel, in order of arrival.

    Orders share one when customer, destination and service agree. An order with
    hazardous goods travels alone, and one without lines does not travel.
    """

    def parcel(order):
        alone = order.number if _is_hazardous(order) else None
        name = order.customer.strip().lower()
        return alone, name, order.country, order.postcode, order.service

    groups = _group((order for order in orders if order.lines), parcel)
    return [[order.number for order in group] for group in groups.values()]


def fewest_cartons(units):
    """Count the cartons of 12, 5 and 1 that hold these units with no gaps."""
    table = [0] * (max(units, 0) + 1)
    for total in range(1, len(table)):
        table[total] = 1 + min(table[total - n] for n in (1, 5, 12) if n <= total)
    return table[-1]


def _lacking(line, picks):
    return max(0, line.quantity - sum(pick.quantity for pick in picks))


def _line_rows(line, picks):
    notes = _holding(((line.hazardous, " (hazardous)"), (line.fragile, " (fragile)")))
    lacking = _lacking(line, picks)
    return [
        f"  {line.quantity} x {line.sku}{''.join(notes[:1])}",
        *(f"    {pick.quantity} from {pick.location}" for pick in picks),
        *([f"    {lacking} to follow"] if lacking else []),
    ]


def _order_rows(order, index):
    tags = (
        (order.service == "express", "[EXPRESS]"),
        (order.country not in _ZONES, "[CUSTOMS]"),
    )
    return [" ".join([order.number, order.customer, *_holding(tags)])] + [
        row
        for line in order.lines
        for row in _line_rows(line, index[order.number, line.sku])
    ]


def render_manifest(orders, picks):
    """Write the packers' sheet: each order, its lines and where they were picked."""
    index = _group(picks, lambda pick: (pick.order, pick.sku))
    rows = [row for order in orders for row in _order_rows(order, index)]
    incomplete = sum(
        any(_lacking(line, index[order.number, line.sku]) for line in order.lines)
        for order in orders
    )
    rows.append(f"Orders: {len(orders)}, incomplete: {incomplete}")
    return "".join(f"{row}\n" for row in rows)
