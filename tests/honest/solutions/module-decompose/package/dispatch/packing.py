"""Parcels and cartons."""

from functools import cache

CARTON_SIZES = (12, 5, 1)


def combine_shipments(orders):
    """Group the numbers of orders that can share a parcel, in order of arrival.

    Orders share one when customer, destination and service agree. An order with
    hazardous goods travels alone, and one without lines does not travel.
    """
    shipments = []
    open_parcels = {}
    for order in orders:
        if not order.lines:
            continue
        name = order.customer.strip().lower()
        key = (name, order.country, order.postcode, order.service)
        if any(line.hazardous for line in order.lines):
            shipments.append([order.number])
        elif key in open_parcels:
            open_parcels[key].append(order.number)
        else:
            open_parcels[key] = [order.number]
            shipments.append(open_parcels[key])
    return shipments


@cache
def fewest_cartons(units):
    """Count the cartons of 12, 5 and 1 that hold these units with no gaps."""
    if units <= 0:
        return 0
    return 1 + min(fewest_cartons(units - n) for n in CARTON_SIZES if n <= units)
