def best_ad_revenue(bids):
    """Return the most revenue from selling advert slots, no two of them adjacent.

    bids[i] is the non-negative offer for slot i. Any number of slots may stay
    unsold, and no slots earn 0.
    """
    sold = 0
    unsold = 0
    for bid in bids:
        sold, unsold = unsold + bid, sold
    return max(sold, unsold)
