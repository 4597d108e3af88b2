"""Postage quotes for parcels."""

import math

STEP_GRAMS = 500
CM3_PER_GRAM = 5
NEIGHBOURS = ("AT", "BE", "DK", "FR", "NL", "PL")
RATES = {"home": (350, 40), "near": (700, 90), "world": (1500, 260)}


def zone_for(country):
    """Return "home" for DE, "near" for a code in NEIGHBOURS and otherwise "world".

    Letter case and surrounding spaces are ignored.
    """
    code = country.strip().upper()
    if code == "DE":
        return "home"
    return "near" if code in NEIGHBOURS else "world"


def volume_weight(size):
    """Return a gram for every 5 cubic cm of [length, width, height], rounded up."""
    length, width, height = size
    return math.ceil(length * width * height / CM3_PER_GRAM)


def billable_weight(grams, size):
    """Return the greater of real and volume weight, rounded up to a multiple of 500.

    Raises ValueError unless grams is positive.
    """
    if grams <= 0:
        raise ValueError("weight must be positive")
    heavier = max(grams, volume_weight(size))
    steps = heavier // STEP_GRAMS + 1
    return steps * STEP_GRAMS


def quote(grams, size, country):
    """Return the zone's base price plus its step price per 500 g of billable weight.

    RATES holds (base price, step price) for each zone.
    Raises ValueError unless grams is positive.
    """
    base, per_step = RATES[zone_for(country)]
    return base + per_step * (billable_weight(grams, size) // STEP_GRAMS)
