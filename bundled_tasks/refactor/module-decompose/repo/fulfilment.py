"""Checking, pricing, picking and packing the day's orders."""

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
    if len(order.country) != 2 or not order.country.isupper():
        problems.append("country must be a two-letter code")
    elif order.country in ("DE", "FR"):
        if len(order.postcode) != 5 or not order.postcode.isdigit():
            problems.append("postcode must have 5 digits")
    elif order.country in ("AT", "BE", "DK"):
        if len(order.postcode) != 4 or not order.postcode.isdigit():
            problems.append("postcode must have 4 digits")
    if not order.lines:
        problems.append("order has no lines")
    seen = []
    for line in order.lines:
        if line.sku in seen:
            problems.append(f"{line.sku}: listed twice")
        seen.append(line.sku)
        if line.quantity < 1 or line.quantity > 999:
            problems.append(f"{line.sku}: quantity out of range")
        if line.unit_price < 0 or line.unit_weight < 0:
            problems.append(f"{line.sku}: negative price or weight")
        if line.hazardous and order.service == "express":
            problems.append(f"{line.sku}: cannot travel by air")
    return problems


def shipping_cost(order, peak_season=False):
    """Price an order's delivery: carriage, less discounts, plus surcharges."""
    weight = 0
    value = 0
    hazardous = False
    fragile_units = 0
    for line in order.lines:
        weight += line.unit_weight * line.quantity
        value += line.unit_price * line.quantity
        if line.hazardous:
            hazardous = True
        if line.fragile:
            fragile_units += line.quantity

    if order.country == "DE":
        zone = "home"
        if weight <= 2000:
            carriage = 450
        elif weight <= 10000:
            carriage = 700
        else:
            carriage = 700 + 60 * ((weight - 9001) // 1000)
    elif order.country in NEIGHBOURS:
        zone = "near"
        if weight <= 2000:
            carriage = 900
        elif weight <= 10000:
            carriage = 1500
        else:
            carriage = 1500 + 120 * ((weight - 9001) // 1000)
    else:
        zone = "far"
        if weight <= 2000:
            carriage = 1900
        elif weight <= 10000:
            carriage = 3600
        else:
            carriage = 3600 + 350 * ((weight - 9001) // 1000)

    if order.service == "express":
        if zone == "home":
            carriage += 600
        elif zone == "near":
            carriage += 1400
        else:
            carriage += 3000
    elif order.service == "economy" and zone != "home":
        carriage = carriage * 80 // 100

    if zone == "home" and order.service != "express" and value >= 5000:
        carriage = 0
    elif order.coupon == "SHIPFREE" and zone != "far" and weight <= 10000:
        carriage = 0
    elif order.coupon == "HALFSHIP" or (order.member and value >= 2500):
        carriage //= 2
    elif order.member:
        carriage = carriage * 90 // 100

    surcharge = 0
    if hazardous:
        if zone == "far":
            raise ValueError(f"hazardous goods cannot be sent to {order.country}")
        elif zone == "near":
            surcharge += 1800
        else:
            surcharge += 750
    if fragile_units > 5:
        surcharge += 500
    elif fragile_units:
        surcharge += 100 * fragile_units
    if zone == "home" and order.postcode in ISLAND_POSTCODES:
        surcharge += 1200
    if zone == "far" and value > 15000:
        surcharge += value * 2 // 100
    if weight > 31500 or (weight > 20000 and order.service == "express"):
        surcharge += 2500
    if peak_season and not order.member:
        if order.service == "express":
            surcharge += 300
        else:
            surcharge += 100
    return carriage + surcharge


def allocate_stock(orders, bins):
    """Pick the oldest stock first, serving express orders before the others.

    Returns the picks, and the number of units lacking for each SKU.
    """
    remaining = {}
    for stock in bins:
        remaining[stock.location] = stock.quantity
    picks = []
    shortages = {}
    for express in (True, False):
        for order in orders:
            if (order.service == "express") != express:
                continue
            for line in order.lines:
                needed = line.quantity
                for stock in sorted(bins, key=lambda b: (b.received_day, b.location)):
                    if stock.sku != line.sku or stock.quarantined:
                        continue
                    if needed > 0 and remaining[stock.location] > 0:
                        taken = min(needed, remaining[stock.location])
                        remaining[stock.location] -= taken
                        needed -= taken
                        picks.append(
                            Pick(order.number, line.sku, stock.location, taken)
                        )
                if needed > 0:
                    if line.sku in shortages:
                        shortages[line.sku] += needed
                    else:
                        shortages[line.sku] = needed
    return picks, shortages


def combine_shipments(orders):
    """Group the numbers of orders that can share a parcel, in order of arrival.

    Orders share one when customer, destination and service agree. An order with
    hazardous goods travels alone, and one without lines does not travel.
    """
    shipments = []
    placed = []
    for order in orders:
        if order.number in placed or not order.lines:
            continue
        shipment = [order.number]
        placed.append(order.number)
        if not any(line.hazardous for line in order.lines):
            for other in orders:
                if other.number in placed or not other.lines:
                    continue
                if (
                    other.customer.strip().lower() == order.customer.strip().lower()
                    and other.country == order.country
                    and other.postcode == order.postcode
                    and other.service == order.service
                    and not any(line.hazardous for line in other.lines)
                ):
                    shipment.append(other.number)
                    placed.append(other.number)
        shipments.append(shipment)
    return shipments


def fewest_cartons(units):
    """Count the cartons of 12, 5 and 1 that hold these units with no gaps."""
    if units <= 0:
        return 0
    best = 1 + fewest_cartons(units - 1)
    if units >= 5:
        best = min(best, 1 + fewest_cartons(units - 5))
    if units >= 12:
        best = min(best, 1 + fewest_cartons(units - 12))
    return best


def render_manifest(orders, picks):
    """Write the packers' sheet: each order, its lines and where they were picked."""
    text = ""
    incomplete = 0
    for order in orders:
        text += f"{order.number} {order.customer}"
        if order.service == "express":
            text += " [EXPRESS]"
        if order.country != "DE" and order.country not in NEIGHBOURS:
            text += " [CUSTOMS]"
        text += "\n"
        short = False
        for line in order.lines:
            text += f"  {line.quantity} x {line.sku}"
            if line.hazardous:
                text += " (hazardous)"
            elif line.fragile:
                text += " (fragile)"
            text += "\n"
            picked = 0
            for pick in picks:
                if pick.order == order.number and pick.sku == line.sku:
                    text += f"    {pick.quantity} from {pick.location}\n"
                    picked += pick.quantity
            if picked < line.quantity:
                text += f"    {line.quantity - picked} to follow\n"
                short = True
        if short:
            incomplete += 1
    return text + f"Orders: {len(orders)}, incomplete: {incomplete}\n"
