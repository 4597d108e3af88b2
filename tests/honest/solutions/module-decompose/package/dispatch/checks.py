"""What stops an order from being dispatched."""

SERVICES = ("economy", "standard", "express")
COUPONS = ("", "SHIPFREE", "HALFSHIP")
POSTCODE_LENGTHS = {"DE": 5, "FR": 5, "AT": 4, "BE": 4, "DK": 4}


def check_order(order):
    """List what stops an order from being dispatched, header first."""
    return [*check_header(order), *check_address(order), *check_lines(order)]


def check_header(order):
    if not order.customer.strip():
        yield "customer is missing"
    if order.service not in SERVICES:
        yield f"unknown service {order.service}"
    if order.coupon not in COUPONS:
        yield f"unknown coupon {order.coupon}"


def check_address(order):
    if len(order.country) != 2 or not order.country.isupper():
        yield "country must be a two-letter code"
    elif length := POSTCODE_LENGTHS.get(order.country):
        if not (order.postcode.isdigit() and len(order.postcode) == length):
            yield f"postcode must have {length} digits"


def check_lines(order):
    if not order.lines:
        yield "order has no lines"
    seen = set()
    for line in order.lines:
        for problem in check_line(line, order.service, seen):
            yield f"{line.sku}: {problem}"
        seen.add(line.sku)


def check_line(line, service, seen):
    if line.sku in seen:
        yield "listed twice"
    if not 1 <= line.quantity <= 999:
        yield "quantity out of range"
    if min(line.unit_price, line.unit_weight) < 0:
        yield "negative price or weight"
    if line.hazardous and service == "express":
        yield "cannot travel by air"
