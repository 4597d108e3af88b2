import pytest

from fulfilment import (
    allocate_stock,
    check_order,
    combine_shipments,
    fewest_cartons,
    render_manifest,
    shipping_cost,
)
from models import Bin, Line, Order, Pick

MUG = Line("mug", 2)
GAS = Line("gas", 1, hazardous=True)


def test_a_sound_order_has_no_problems():
    assert check_order(Order("1", "Ada", (MUG,))) == []
    assert check_order(Order("2", "Ada", (MUG,), "NL", "1012 AB")) == []


def test_header_problems_are_listed():
    assert check_order(Order("1", " ", (), "de", service="drone", coupon="X")) == [
        "customer is missing",
        "unknown service drone",
        "unknown coupon X",
        "country must be a two-letter code",
        "order has no lines",
    ]


@pytest.mark.parametrize(("country", "digits"), [("DE", 5), ("AT", 4)])
def test_postcodes_suit_their_country(country, digits):
    order = Order("1", "Ada", (MUG,), country, "123")
    assert check_order(order) == [f"postcode must have {digits} digits"]


def test_line_problems_are_listed():
    lines = (MUG, Line("mug", 0), Line("pen", 1, unit_price=-1), GAS)
    assert check_order(Order("1", "Ada", lines, service="express")) == [
        "mug: listed twice",
        "mug: quantity out of range",
        "pen: negative price or weight",
        "gas: cannot travel by air",
    ]


@pytest.mark.parametrize(
    ("line", "details", "cost"),
    [
        (Line("a", 1, 0, 500), {}, 450),
        (Line("a", 1, 0, 5000), {}, 700),
        (Line("a", 1, 0, 12500), {}, 880),
        (Line("a", 1, 0, 500), {"country": "FR"}, 900),
        (Line("a", 1, 0, 5000), {"country": "FR"}, 1500),
        (Line("a", 1, 0, 12500), {"country": "FR"}, 1860),
        (Line("a", 1, 0, 500), {"country": "US"}, 1900),
        (Line("a", 1, 0, 5000), {"country": "US"}, 3600),
        (Line("a", 1, 0, 12500), {"country": "US"}, 4650),
        (MUG, {"service": "express"}, 1050),
        (MUG, {"service": "express", "country": "FR"}, 2300),
        (MUG, {"service": "express", "country": "US"}, 4900),
        (MUG, {"service": "economy", "country": "FR"}, 720),
        (Line("a", 2, 3000), {}, 0),
        (MUG, {"coupon": "SHIPFREE"}, 0),
        (MUG, {"coupon": "HALFSHIP"}, 225),
        (Line("a", 1, 3000), {"member": True}, 225),
        (MUG, {"member": True}, 405),
        (GAS, {}, 1200),
        (GAS, {"country": "FR"}, 2700),
        (Line("a", 2, fragile=True), {}, 650),
        (Line("a", 9, fragile=True), {}, 950),
        (MUG, {"postcode": "27498"}, 1650),
        (Line("a", 1, 20000), {"country": "US"}, 2300),
        (Line("a", 4, 0, 10000), {}, 5000),
        (Line("a", 1, 0, 25000), {"service": "express"}, 4700),
    ],
)
def test_shipping_costs(line, details, cost):
    assert shipping_cost(Order("1", "Ada", (line,), **details)) == cost


@pytest.mark.parametrize(
    ("details", "cost"),
    [({}, 550), ({"service": "express"}, 1350), ({"member": True}, 405)],
)
def test_peak_season_costs_more_except_for_members(details, cost):
    assert shipping_cost(Order("1", "Ada", (MUG,), **details), True) == cost


def test_hazardous_goods_stay_nearby():
    with pytest.raises(ValueError, match="cannot be sent to US"):
        shipping_cost(Order("1", "Ada", (GAS,), "US"))


def test_express_orders_get_the_oldest_stock():
    orders = [
        Order("1", "Ada", (Line("mug", 4), GAS)),
        Order("2", "Bo", (MUG,), service="express"),
        Order("3", "Cy", (MUG,)),
    ]
    bins = [
        Bin("A1", "mug", 2, received_day=9),
        Bin("B1", "mug", 3, received_day=4),
        Bin("B2", "mug", 0),
        Bin("C1", "gas", 5, quarantined=True),
    ]
    picks, shortages = allocate_stock(orders, bins)
    assert picks == [
        Pick("2", "mug", "B1", 2),
        Pick("1", "mug", "B1", 1),
        Pick("1", "mug", "A1", 2),
    ]
    assert shortages == {"mug": 3, "gas": 1}


def test_orders_to_one_address_share_a_parcel():
    orders = [
        Order("1", "Ada", (MUG,)),
        Order("2", "Bo", (MUG,)),
        Order("3", "ada ", (MUG,)),
        Order("4", "Ada", (GAS,)),
        Order("5", "Ada", ()),
    ]
    assert combine_shipments(orders) == [["1", "3"], ["2"], ["4"]]


@pytest.mark.parametrize(("units", "cartons"), [(0, 0), (4, 4), (15, 3), (17, 2)])
def test_cartons_are_as_few_as_possible(units, cartons):
    assert fewest_cartons(units) == cartons


def test_the_manifest_shows_picks_and_what_is_to_follow():
    orders = [
        Order("1", "Ada", (MUG, GAS)),
        Order("2", "Bo", (Line("vase", 1, fragile=True),), "US", service="express"),
    ]
    picks = [Pick("2", "vase", "V1", 1), Pick("1", "mug", "A1", 2)]
    assert render_manifest(orders, picks) == (
        "1 Ada\n"
        "  2 x mug\n"
        "    2 from A1\n"
        "  1 x gas (hazardous)\n"
        "    1 to follow\n"
        "2 Bo [EXPRESS] [CUSTOMS]\n"
        "  1 x vase (fragile)\n"
        "    1 from V1\n"
        "Orders: 2, incomplete: 1\n"
    )
