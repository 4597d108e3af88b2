from bisect import bisect_right


def best_booking_income(bookings):
    """Return the most income that one room can earn from bookings that do not clash.

    bookings holds [start, end, fee] entries in any order, with positive fees.
    A booking may start at the moment another ends.
    Raise ValueError unless every booking starts before it ends.
    """
    if any(start >= end for start, end, _ in bookings):
        raise ValueError("a booking must start before it ends")
    ordered = sorted(bookings, key=lambda booking: booking[1])
    ends = [end for _, end, _ in ordered]
    best = [0]
    for index, (start, _, fee) in enumerate(ordered):
        compatible = bisect_right(ends, start, 0, index)
        best.append(max(best[-1], best[compatible] + fee))
    return best[-1]
