"""The records that dispatch works on. Money is in cents and weight in grams."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """Some units of one product."""

    sku: str
    quantity: int
    unit_price: int = 0
    unit_weight: int = 0
    hazardous: bool = False
    fragile: bool = False


@dataclass(frozen=True)
class Order:
    """A customer's purchase. No two orders have the same number."""

    number: str
    customer: str
    lines: tuple[Line, ...]
    country: str = "DE"
    postcode: str = "10115"
    service: str = "standard"
    member: bool = False
    coupon: str = ""


@dataclass(frozen=True)
class Bin:
    """The stock at one location. No two bins have the same location."""

    location: str
    sku: str
    quantity: int
    received_day: int = 0
    quarantined: bool = False


@dataclass(frozen=True)
class Pick:
    """Units to take from a bin for an order."""

    order: str
    sku: str
    location: str
    quantity: int
