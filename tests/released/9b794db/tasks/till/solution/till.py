"""Sums for a till."""


def total(prices: list[int]) -> int:
    """Adds up a basket, leaving out refunds."""
    return sum(price for price in prices if price > 0)
