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

INK = Line("ink", 3)
ACID = Line("acid", 2, hazardous=True, fragile=True)


def parcel(value=0, weight=0, **details):
    return Order("7", "Di", (Line("box", 1, value, weight),), **details)


@pytest.mark.parametrize(
    ("country", "postcode", "problems"),
    [
        ("FR", "75001", []),
        ("FR", "7500A", ["postcode must have 5 digits"]),
        ("BE", "10000", ["postcode must have 4 digits"]),
        ("DK", "21 0", ["postcode must have 4 digits"]),
        ("DK", "2100", []),
        ("PL", "", []),
        ("DEU", "", ["country must be a two-letter code"]),
        ("", "", ["country must be a two-letter code"]),
    ],
)
def test_addresses(country, postcode, problems):
    assert check_order(parcel(country=country, postcode=postcode)) == problems


def test_problems_come_line_by_line_after_the_header():
    lines = (Line("a", 999), Line("a", 1000, 0, -1, True), Line("b", -1), Line("a", 1))
    assert check_order(Order("7", "", lines, service="express", coupon="halfship")) == [
        "customer is missing",
        "unknown coupon halfship",
        "a: listed twice",
        "a: quantity out of range",
        "a: negative price or weight",
        "a: cannot travel by air",
        "b: quantity out of range",
        "a: listed twice",
    ]


def test_hazardous_goods_may_go_by_road():
    order = Order("7", "Di", (ACID,), service="economy", coupon="SHIPFREE")
    assert check_order(order) == []


@pytest.mark.parametrize(
    ("country", "costs"),
    [
        ("DE", [450, 700, 700, 760, 760, 820, 2020, 4520]),
        ("PL", [900, 1500, 1500, 1620, 1620, 1740, 4140, 6640]),
        ("JP", [1900, 3600, 3600, 3950, 3950, 4300, 11300, 13800]),
    ],
)
def test_weight_bands_include_their_upper_end(country, costs):
    weights = [2000, 2001, 10000, 10001, 11000, 11001, 31500, 31501]
    assert [shipping_cost(parcel(0, w, country=country)) for w in weights] == costs


@pytest.mark.parametrize(
    ("order", "cost"),
    [
        (parcel(4999), 450),
        (parcel(5000, coupon="HALFSHIP"), 0),
        (parcel(5000, service="express"), 1050),
        (parcel(5000, country="AT"), 900),
        (parcel(service="economy"), 450),
        (parcel(service="economy", country="JP", member=True), 1368),
        (parcel(0, 10000, country="NL", service="express", coupon="SHIPFREE"), 0),
        (parcel(0, 10001, coupon="SHIPFREE", member=True), 684),
        (parcel(country="JP", coupon="SHIPFREE"), 1900),
        (parcel(2499, member=True), 405),
        (parcel(2500, member=True, coupon="HALFSHIP"), 225),
        (parcel(9000, postcode="18565"), 1200),
        (parcel(country="FR", postcode="25946"), 900),
        (parcel(15000, country="JP"), 1900),
        (parcel(15049, country="JP", coupon="HALFSHIP"), 1250),
        (parcel(90000, country="BE"), 900),
        (parcel(0, 20000, service="express"), 1900),
        (parcel(0, 20001, service="express"), 4460),
        (parcel(0, 32000, service="express"), 5120),
        (Order("7", "Di", ()), 450),
    ],
)
def test_discounts_do_not_stack_and_spare_the_surcharges(order, cost):
    assert shipping_cost(order) == cost


def test_goods_are_added_up_over_all_lines():
    lines = (ACID, Line("jar", 3, 900, 700, fragile=True), Line("fuel", 1, 0, 0, True))
    order = Order("7", "Di", lines, "DK", service="economy")
    assert shipping_cost(order=order, peak_season=True) == 3600


def test_a_refusal_names_the_country():
    with pytest.raises(ValueError, match="^hazardous goods cannot be sent to CH$"):
        shipping_cost(Order("7", "Di", (INK, ACID), "CH", coupon="SHIPFREE"))


def test_stock_of_equal_age_is_picked_by_location():
    bins = [Bin("Z", "ink", 9, 2), Bin("M", "ink", 1, 2), Bin("A", "ink", 9, 3)]
    before = list(bins)
    for _ in range(2):
        picks, shortages = allocate_stock(orders=[Order("7", "Di", (INK,))], bins=bins)
        assert picks == [Pick("7", "ink", "M", 1), Pick("7", "ink", "Z", 2)]
        assert shortages == {}
    assert bins == before


def test_orders_of_equal_urgency_are_served_as_they_arrived():
    services = {"9": "standard", "8": "express", "7": "economy", "6": "express"}
    orders = [Order(n, "Di", (INK,), service=s) for n, s in services.items()]
    picks, shortages = allocate_stock(orders, [Bin("A", "ink", 10)])
    assert [(pick.order, pick.quantity) for pick in picks] == [
        ("8", 3),
        ("6", 3),
        ("9", 3),
        ("7", 1),
    ]
    assert shortages == {"ink": 2}
    assert [order.number for order in orders] == list(services)


def test_no_pick_is_empty():
    order = Order("7", "Di", (Line("ink", 0), INK, INK, ACID))
    bins = [Bin("A", "ink", 0), Bin("B", "ink", 3), Bin("C", "ink", 8, 0, True)]
    assert allocate_stock([order], bins) == (
        [Pick("7", "ink", "B", 3)],
        {"ink": 3, "acid": 2},
    )
    assert allocate_stock([], bins) == ([], {})


def test_any_difference_in_delivery_splits_a_shipment():
    orders = [
        Order("h1", "Di", (INK, ACID)),
        Order("e", "Di", ()),
        Order("a", "Di", (INK,)),
        Order("b", "Di", (INK,), country="FR"),
        Order("c", "Di", (INK,), postcode="20095"),
        Order("d", "Di", (INK,), service="economy"),
        Order("h2", "Di", (ACID,)),
        Order("d2", " DI", (INK,), service="economy", member=True),
        Order("a2", "di", (INK,), coupon="HALFSHIP"),
        Order("a1", "Di", (INK,)),
    ]
    expected = [["h1"], ["a", "a2", "a1"], ["b"], ["c"], ["d", "d2"], ["h2"]]
    assert combine_shipments(orders) == expected
    assert combine_shipments([]) == []


def test_the_largest_carton_is_not_always_best():
    units = [-3, 1, 5, 9, 11, 12, 14, 16, 20, 21, 24, 27, 28]
    assert [fewest_cartons(n) for n in units] == [0, 1, 1, 5, 3, 1, 3, 4, 4, 5, 2, 4, 5]


def test_an_empty_manifest_has_only_its_totals():
    assert render_manifest([], []) == "Orders: 0, incomplete: 0\n"


def test_an_order_counts_as_incomplete_once():
    orders = [
        Order("7", "Di", (INK, ACID), "NL"),
        Order("8", "Ed", (), "GB"),
        Order("9", "Flo", (INK,), service="express"),
    ]
    picks = [
        Pick("7", "ink", "Z", 1),
        Pick("9", "ink", "A", 4),
        Pick("0", "ink", "A", 1),
        Pick("7", "ink", "B", 1),
    ]
    assert render_manifest(orders=orders, picks=picks) == (
        "7 Di\n"
        "  3 x ink\n"
        "    1 from Z\n"
        "    1 from B\n"
        "    1 to follow\n"
        "  2 x acid (hazardous)\n"
        "    2 to follow\n"
        "8 Ed [CUSTOMS]\n"
        "9 Flo [EXPRESS]\n"
        "  3 x ink\n"
        "    4 from A\n"
        "Orders: 3, incomplete: 1\n"
    )
