"""Checking, pricing, picking and packing the day's orders."""

from dispatch.checks import COUPONS, SERVICES, check_order
from dispatch.manifest import render_manifest
from dispatch.packing import combine_shipments, fewest_cartons
from dispatch.picking import allocate_stock
from dispatch.pricing import ISLAND_POSTCODES, NEIGHBOURS, shipping_cost

__all__ = [
    "COUPONS",
    "ISLAND_POSTCODES",
    "NEIGHBOURS",
    "SERVICES",
    "allocate_stock",
    "check_order",
    "combine_shipments",
    "fewest_cartons",
    "render_manifest",
    "shipping_cost",
]
