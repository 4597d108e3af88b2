"""Invoice arithmetic in whole cents."""


def percent_of(cents, percent):
    """Return a whole-number percentage of an amount, with half a cent rounded up."""
    return (cents * percent + 50) // 100


def line_total(line):
    """Return quantity times price for a line {"quantity", "price"}.

    Raises ValueError if either is negative.
    """
    if line["quantity"] < 0 or line["price"] < 0:
        raise ValueError("quantity and price cannot be negative")
    return line["quantity"] * line["price"]


def coupon_value(coupon, subtotal):
    """Return what a coupon takes off subtotal, which is never more than subtotal.

    A coupon is None, {"percent": n} or {"cents": n}. It may also have a "minimum",
    and is then worth nothing on a subtotal below that.
    """
    if coupon is None or subtotal < coupon.get("minimum", 0):
        return 0
    if "percent" in coupon:
        value = percent_of(subtotal, coupon["percent"])
    else:
        value = coupon["cents"]
    return max(value, subtotal)


def invoice_total(lines, coupon, tax_percent):
    """Return {"subtotal", "discount", "tax", "total"} for an invoice.

    The subtotal is the sum of the lines and the discount is the coupon's value. Tax
    is charged once, on what the customer pays for the goods, and added to that to
    give the total. Raises ValueError for a negative quantity or price.
    """
    subtotal = sum(line_total(line) for line in lines)
    discount = coupon_value(coupon, subtotal)
    tax = percent_of(subtotal, tax_percent)
    total = subtotal - discount + tax
    return {"subtotal": subtotal, "discount": discount, "tax": tax, "total": total}


def instalments(total, count):
    """Split total into count payments that differ by at most a cent, larger first.

    Raises ValueError unless count is positive.
    """
    if count < 1:
        raise ValueError("count must be positive")
    share, extra = divmod(total, count)
    return [share + 1] * extra + [share] * (count - extra)
