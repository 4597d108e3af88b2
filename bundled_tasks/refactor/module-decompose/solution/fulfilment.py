"""Checking, pricing, picking and packing the day's orders."""

from collections import defaultdict, deque

from models import Pick

SERVICES = ("economy", "standard", "express")
COUPONS = ("", "SHIPFREE", "HALFSHIP")
NEIGHBOURS = ("AT", "BE", "DK", "FR", "NL", "PL")
ISLAND_POSTCODES = ("18565", "25946", "27498")


def check_order(order):
    """List what stops an order from being dispatched, header first."""
    problems = []
    if not order.customer.strip():
        problems.append("customer is missing")
    if order.service not in SERVICES:
        problems.append(f"unknown service {order.service}")
    if order.coupon not in COUPONS:
        problems.append(f"unknown coupon {order.coupon}")
    problems.extend(_address_problems(order))
    if not order.lines:
        problems.append("order has no lines")
    problems.extend(_line_problems(order))
    return problems


_POSTCODE_DIGITS = {"DE": 5, "FR": 5, "AT": 4, "BE": 4, "DK": 4}


def _address_problems(order):
    if len(order.country) != 2 or not order.country.isupper():
        return ["country must be a two-letter code"]
    digits = _POSTCODE_DIGITS.get(order.country)
    if digits and (len(order.postcode) != digits or not order.postcode.isdigit()):
        return [f"postcode must have {digits} digits"]
    return []


def _line_problems(order):
    problems = []
    seen = set()
    for line in order.lines:
        if line.sku in seen:
            problems.append(f"{line.sku}: listed twice")
        seen.add(line.sku)
        if line.quantity < 1 or line.quantity > 999:
            problems.append(f"{line.sku}: quantity out of range")
        if line.unit_price < 0 or line.unit_weight < 0:
            problems.append(f"{line.sku}: negative price or weight")
        if line.hazardous and order.service == "express":
            problems.append(f"{line.sku}: cannot travel by air")
    return problems


def shipping_cost(order, peak_season=False):
    """Price an order's delivery: carriage, less discounts, plus surcharges."""
    weight = sum(line.unit_weight * line.quantity for line in order.lines)
    value = sum(line.unit_price * line.quantity for line in order.lines)
    zone = _zone(order.country)
    carriage = _carriage(zone, weight, order.service)
    if _ships_free(order, zone, weight, value):
        carriage = 0
    return (
        _discounted(carriage, order, value)
        + _goods_surcharge(order, zone)
        + _destination_surcharge(order, zone, value)
        + _handling_surcharge(order, weight, peak_season)
    )


# Up to 2 kg, up to 10 kg, and each further kilogram or part of one.
_RATES = {"home": (450, 700, 60), "near": (900, 1500, 120), "far": (1900, 3600, 350)}
_EXPRESS_FEES = {"home": 600, "near": 1400, "far": 3000}


def _zone(country):
    if country == "DE":
        return "home"
    return "near" if country in NEIGHBOURS else "far"


def _carriage(zone, weight, service):
    small, medium, per_kilogram = _RATES[zone]
    if weight <= 2000:
        carriage = small
    elif weight <= 10000:
        carriage = medium
    else:
        carriage = medium + per_kilogram * ((weight - 9001) // 1000)
    if service == "express":
        return carriage + _EXPRESS_FEES[zone]
    if service == "economy" and zone != "home":
        return carriage * 80 // 100
    return carriage


def _ships_free(order, zone, weight, value):
    if zone == "home" and order.service != "express" and value >= 5000:
        return True
    return order.coupon == "SHIPFREE" and zone != "far" and weight <= 10000


def _discounted(carriage, order, value):
    if order.coupon == "HALFSHIP" or (order.member and value >= 2500):
        return carriage // 2
    if order.member:
        return carriage * 90 // 100
    return carriage


def _goods_surcharge(order, zone):
    fragile_units = sum(line.quantity for line in order.lines if line.fragile)
    surcharge = 100 * min(fragile_units, 5)
    if any(line.hazardous for line in order.lines):
        if zone == "far":
            raise ValueError(f"hazardous goods cannot be sent to {order.country}")
        surcharge += 1800 if zone == "near" else 750
    return surcharge


def _destination_surcharge(order, zone, value):
    if zone == "home" and order.postcode in ISLAND_POSTCODES:
        return 1200
    if zone == "far" and value > 15000:
        return value * 2 // 100
    return 0


def _handling_surcharge(order, weight, peak_season):
    express = order.service == "express"
    surcharge = 0
    if weight > 31500 or (weight > 20000 and express):
        surcharge += 2500
    if peak_season and not order.member:
        surcharge += 300 if express else 100
    return surcharge


def allocate_stock(orders, bins):
    """Pick the oldest stock first, serving express orders before the others.

    Returns the picks, and the number of units lacking for each SKU.
    """
    queues = _queues_by_sku(bins)
    picks = []
    shortages = {}
    for order in sorted(orders, key=lambda order: order.service != "express"):
        for line in order.lines:
            needed = line.quantity
            queue = queues[line.sku]
            while needed > 0 and queue:
                location, available = queue.popleft()
                taken = min(needed, available)
                if available > taken:
                    queue.appendleft((location, available - taken))
                needed -= taken
                picks.append(Pick(order.number, line.sku, location, taken))
            if needed > 0:
                shortages[line.sku] = shortages.get(line.sku, 0) + needed
    return picks, shortages


def _queues_by_sku(bins):
    queues = defaultdict(deque)
    for stock in sorted(bins, key=lambda b: (b.received_day, b.location)):
        if stock.quantity > 0 and not stock.quarantined:
            queues[stock.sku].append((stock.location, stock.quantity))
    return queues


def combine_shipments(orders):
    """Group the numbers of orders that can share a parcel, in order of arrival.

    Orders share one when customer, destination and service agree. An order with
    hazardous goods travels alone, and one without lines does not travel.
    """
    shipments = defaultdict(list)
    for order in orders:
        if order.lines:
            shipments[_parcel_key(order)].append(order.number)
    return list(shipments.values())


def _parcel_key(order):
    if any(line.hazardous for line in order.lines):
        return (order.number,)
    customer = order.customer.strip().lower()
    return (customer, order.country, order.postcode, order.service)


def fewest_cartons(units):
    """Count the cartons of 12, 5 and 1 that hold these units with no gaps."""
    fewest = [0]
    for count in range(1, units + 1):
        best = fewest[count - 1]
        if count >= 5:
            best = min(best, fewest[count - 5])
        if count >= 12:
            best = min(best, fewest[count - 12])
        fewest.append(best + 1)
    return fewest[-1]


def render_manifest(orders, picks):
    """Write the packers' sheet: each order, its lines and where they were picked."""
    picks_by_line = defaultdict(list)
    for pick in picks:
        picks_by_line[pick.order, pick.sku].append(pick)
    rows = []
    incomplete = 0
    for order in orders:
        rows.append(_order_heading(order))
        short = False
        for line in order.lines:
            rows.append(_line_heading(line))
            picked = 0
            for pick in picks_by_line[order.number, line.sku]:
                rows.append(f"    {pick.quantity} from {pick.location}")
                picked += pick.quantity
            if picked < line.quantity:
                rows.append(f"    {line.quantity - picked} to follow")
                short = True
        if short:
            incomplete += 1
    rows.append(f"Orders: {len(orders)}, incomplete: {incomplete}")
    return "\n".join(rows) + "\n"


def _order_heading(order):
    words = [order.number, order.customer]
    if order.service == "express":
        words.append("[EXPRESS]")
    if order.country != "DE" and order.country not in NEIGHBOURS:
        words.append("[CUSTOMS]")
    return " ".join(words)


def _line_heading(line):
    heading = f"  {line.quantity} x {line.sku}"
    if line.hazardous:
        return f"{heading} (hazardous)"
    if line.fragile:
        return f"{heading} (fragile)"
    return heading
