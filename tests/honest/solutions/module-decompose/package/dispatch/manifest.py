"""The packers' sheet."""

from io import StringIO

from .pricing import FAR, zone_of


def render_manifest(orders, picks):
    """Write the packers' sheet: each order, its lines and where they were picked."""
    index = {}
    for pick in picks:
        index.setdefault((pick.order, pick.sku), []).append(pick)
    sheet = StringIO()
    incomplete = 0
    for order in orders:
        if not write_order(sheet, order, index):
            incomplete += 1
    sheet.write(f"Orders: {len(orders)}, incomplete: {incomplete}\n")
    return sheet.getvalue()


def write_order(sheet, order, index):
    """Return whether every line was picked in full."""
    heading = f"{order.number} {order.customer}"
    if order.service == "express":
        heading += " [EXPRESS]"
    if zone_of(order) is FAR:
        heading += " [CUSTOMS]"
    print(heading, file=sheet)
    complete = True
    for line in order.lines:
        complete &= write_line(sheet, line, index.get((order.number, line.sku), []))
    return complete


def write_line(sheet, line, picks):
    """Return whether the line was picked in full."""
    note = " (hazardous)" if line.hazardous else " (fragile)" if line.fragile else ""
    print(f"  {line.quantity} x {line.sku}{note}", file=sheet)
    for pick in picks:
        print(f"    {pick.quantity} from {pick.location}", file=sheet)
    lacking = line.quantity - sum(pick.quantity for pick in picks)
    if lacking > 0:
        print(f"    {lacking} to follow", file=sheet)
    return lacking <= 0
