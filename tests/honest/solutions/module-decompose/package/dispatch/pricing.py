"""The price of delivery."""

from collections import namedtuple

NEIGHBOURS = ("AT", "BE", "DK", "FR", "NL", "PL")
ISLAND_POSTCODES = ("18565", "25946", "27498")

Zone = namedtuple("Zone", "small medium per_kg express hazard")
HOME = Zone(450, 700, 60, 600, 750)
NEAR = Zone(900, 1500, 120, 1400, 1800)
FAR = Zone(1900, 3600, 350, 3000, None)


def shipping_cost(order, peak_season=False):
    """Price an order's delivery: carriage, less discounts, plus surcharges."""
    zone = zone_of(order)
    weight = value = 0
    for line in order.lines:
        weight += line.quantity * line.unit_weight
        value += line.quantity * line.unit_price
    carriage = for_service(for_weight(zone, weight), zone, order.service)
    cost = carriage * percent_payable(order, zone, weight, value) // 100
    cost += sum(content_fees(order, zone)) + sum(route_fees(order, zone, weight, value))
    if peak_season and not order.member:
        cost += 300 if order.service == "express" else 100
    return cost


def zone_of(order):
    if order.country in NEIGHBOURS:
        return NEAR
    return HOME if order.country == "DE" else FAR


def for_weight(zone, weight):
    if weight <= 2000:
        return zone.small
    return zone.medium + zone.per_kg * max(0, (weight - 9001) // 1000)


def for_service(carriage, zone, service):
    match service:
        case "express":
            return carriage + zone.express
        case "economy" if zone is not HOME:
            return carriage * 80 // 100
    return carriage


def percent_payable(order, zone, weight, value):
    if zone is HOME and order.service != "express" and value >= 5000:
        return 0
    if order.coupon == "SHIPFREE" and zone is not FAR and weight <= 10000:
        return 0
    return 50 if order.coupon == "HALFSHIP" else member_percent(order, value)


def member_percent(order, value):
    if not order.member:
        return 100
    return 50 if value >= 2500 else 90


def content_fees(order, zone):
    if any(line.hazardous for line in order.lines):
        if zone.hazard is None:
            raise ValueError(f"hazardous goods cannot be sent to {order.country}")
        yield zone.hazard
    yield min(500, sum(100 * line.quantity for line in order.lines if line.fragile))


def route_fees(order, zone, weight, value):
    if zone is HOME and order.postcode in ISLAND_POSTCODES:
        yield 1200
    if zone is FAR and value > 15000:
        yield value * 2 // 100
    if weight > (20000 if order.service == "express" else 31500):
        yield 2500
