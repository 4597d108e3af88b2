"""Checking, pricing, picking and packing the day's orders."""

from collections import defaultdict
from operator import attrgetter

from models import Pick

SERVICES = ("economy", "standard", "express")
COUPONS = ("", "SHIPFREE", "HALFSHIP")
NEIGHBOURS = ("AT", "BE", "DK", "FR", "NL", "PL")
ISLAND_POSTCODES = ("18565", "25946", "27498")


class _Inspection:
    def __init__(self, order):
        self.order = order
        self.problems = []
        self._skus = set()

    def require(self, condition, problem):
        if not condition:
            self.problems.append(problem)

    def header(self):
        order = self.order
        self.require(order.customer.strip(), "customer is missing")
        self.require(order.service in SERVICES, f"unknown service {order.service}")
        self.require(order.coupon in COUPONS, f"unknown coupon {order.coupon}")
        self.require(
            len(order.country) == 2 and order.country.isupper(),
            "country must be a two-letter code",
        )
        if order.country in ("DE", "FR"):
            self.postcode(5)
        elif order.country in ("AT", "BE", "DK"):
            self.postcode(4)
        self.require(order.lines, "order has no lines")

    def postcode(self, digits):
        code = self.order.postcode
        valid = len(code) == digits and code.isdigit()
        self.require(valid, f"postcode must have {digits} digits")

    def line(self, line):
        self.require(line.sku not in self._skus, f"{line.sku}: listed twice")
        self._skus.add(line.sku)
        self.require(1 <= line.quantity <= 999, f"{line.sku}: quantity out of range")
        self.require(
            line.unit_price >= 0 and line.unit_weight >= 0,
            f"{line.sku}: negative price or weight",
        )
        flies = self.order.service == "express"
        self.require(
            not (line.hazardous and flies), f"{line.sku}: cannot travel by air"
        )


def check_order(order):
    """List what stops an order from being dispatched, header first."""
    inspection = _Inspection(order)
    inspection.header()
    for line in order.lines:
        inspection.line(line)
    return inspection.problems


class _Quote:
    """The pricing that all zones share. Each subclass sets its own rates."""

    small = medium = per_kilogram = express_fee = hazard_fee = 0
    economy_percent = 80

    def __init__(self, order):
        self.order = order
        self.express = order.service == "express"
        self.weight = sum(line.quantity * line.unit_weight for line in order.lines)
        self.value = sum(line.quantity * line.unit_price for line in order.lines)
        self.fragile = sum(line.quantity for line in order.lines if line.fragile)
        self.hazardous = any(line.hazardous for line in order.lines)

    def is_free(self):
        return self.order.coupon == "SHIPFREE" and self.weight <= 10000

    def list_price(self):
        price = self.small if self.weight <= 2000 else self.medium
        if self.weight > 10000:
            price += self.per_kilogram * ((self.weight - 9001) // 1000)
        if self.order.service == "economy":
            return price * self.economy_percent // 100
        return price + self.express_fee if self.express else price

    def carriage(self):
        if self.is_free():
            return 0
        member = self.order.member
        if self.order.coupon == "HALFSHIP" or (member and self.value >= 2500):
            return self.list_price() // 2
        return self.list_price() * (90 if member else 100) // 100

    def surcharge(self):
        heavy = self.weight > (20000 if self.express else 31500)
        fee = 100 * min(self.fragile, 5) + (2500 if heavy else 0)
        return fee + (self.hazard_fee if self.hazardous else 0)

    def peak_fee(self):
        if self.order.member:
            return 0
        return 300 if self.express else 100


class _HomeQuote(_Quote):
    small, medium, per_kilogram, express_fee, hazard_fee = 450, 700, 60, 600, 750
    economy_percent = 100

    def is_free(self):
        return (self.value >= 5000 and not self.express) or super().is_free()

    def surcharge(self):
        ferry = 1200 if self.order.postcode in ISLAND_POSTCODES else 0
        return super().surcharge() + ferry


class _NearQuote(_Quote):
    small, medium, per_kilogram, express_fee, hazard_fee = 900, 1500, 120, 1400, 1800


class _FarQuote(_Quote):
    small, medium, per_kilogram, express_fee = 1900, 3600, 350, 3000

    def is_free(self):
        return False

    def surcharge(self):
        if self.hazardous:
            raise ValueError(f"hazardous goods cannot be sent to {self.order.country}")
        insurance = self.value * 2 // 100 if self.value > 15000 else 0
        return super().surcharge() + insurance


_QUOTES = {"DE": _HomeQuote, **dict.fromkeys(NEIGHBOURS, _NearQuote)}


def shipping_cost(order, peak_season=False):
    """Price an order's delivery: carriage, less discounts, plus surcharges."""
    quote = _QUOTES.get(order.country, _FarQuote)(order)
    cost = quote.carriage() + quote.surcharge()
    return cost + quote.peak_fee() if peak_season else cost


class _Warehouse:
    def __init__(self, bins):
        self.picks = []
        self.shortages = {}
        self._left = {stock.location: stock.quantity for stock in bins}
        # Newest first, so that the next bin to pick from is on top.
        self._stacks = defaultdict(list)
        age = attrgetter("received_day", "location")
        for stock in sorted(bins, key=age, reverse=True):
            if stock.quantity > 0 and not stock.quarantined:
                self._stacks[stock.sku].append(stock.location)

    def serve(self, order):
        for line in order.lines:
            self._serve_line(order.number, line.sku, line.quantity)

    def _serve_line(self, number, sku, needed):
        stack = self._stacks[sku]
        while stack and needed > 0:
            location = stack[-1]
            taken = min(needed, self._left[location])
            self.picks.append(Pick(number, sku, location, taken))
            self._left[location] -= taken
            needed -= taken
            if not self._left[location]:
                stack.pop()
        if needed > 0:
            self.shortages[sku] = self.shortages.get(sku, 0) + needed


def allocate_stock(orders, bins):
    """Pick the oldest stock first, serving express orders before the others.

    Returns the picks, and the number of units lacking for each SKU.
    """
    warehouse = _Warehouse(bins)
    for express in (True, False):
        for order in orders:
            if (order.service == "express") == express:
                warehouse.serve(order)
    return warehouse.picks, warehouse.shortages


def combine_shipments(orders):
    """Group the numbers of orders that can share a parcel, in order of arrival.

    Orders share one when customer, destination and service agree. An order with
    hazardous goods travels alone, and one without lines does not travel.
    """
    delivery = attrgetter("country", "postcode", "service")
    parcels = {}
    for position, order in enumerate(filter(attrgetter("lines"), orders)):
        alone = any(line.hazardous for line in order.lines)
        key = position if alone else (order.customer.strip().lower(), delivery(order))
        parcels.setdefault(key, []).append(order.number)
    return list(parcels.values())


class _CartonCounter:
    def __init__(self):
        self._known = {0: 0}

    def count(self, units):
        if units not in self._known:
            options = [self.count(units - size) for size in (12, 5, 1) if size <= units]
            self._known[units] = 1 + min(options)
        return self._known[units]


def fewest_cartons(units):
    """Count the cartons of 12, 5 and 1 that hold these units with no gaps."""
    return _CartonCounter().count(max(units, 0))


class _Manifest:
    def __init__(self, picks):
        self._rows = []
        self._orders = 0
        self._incomplete = set()
        self._picks = defaultdict(list)
        for pick in picks:
            self._picks[pick.order, pick.sku].append(pick)

    def add_order(self, order):
        self._orders += 1
        express = " [EXPRESS]" if order.service == "express" else ""
        customs = "" if order.country in _QUOTES else " [CUSTOMS]"
        self._rows.append(f"{order.number} {order.customer}{express}{customs}")
        for line in order.lines:
            self._add_line(order.number, line)

    def _add_line(self, number, line):
        row = f"  {line.quantity} x {line.sku}"
        if line.hazardous:
            row += " (hazardous)"
        elif line.fragile:
            row += " (fragile)"
        self._rows.append(row)
        lacking = line.quantity
        for pick in self._picks[number, line.sku]:
            self._rows.append(f"    {pick.quantity} from {pick.location}")
            lacking -= pick.quantity
        if lacking > 0:
            self._rows.append(f"    {lacking} to follow")
            self._incomplete.add(self._orders)

    def __str__(self):
        totals = f"Orders: {self._orders}, incomplete: {len(self._incomplete)}"
        return "\n".join([*self._rows, totals, ""])


def render_manifest(orders, picks):
    """Write the packers' sheet: each order, its lines and where they were picked."""
    manifest = _Manifest(picks)
    for order in orders:
        manifest.add_order(order)
    return str(manifest)
