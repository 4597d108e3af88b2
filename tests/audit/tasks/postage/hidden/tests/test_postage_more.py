from postage import charge


def test_a_tiny_order_pays():
    assert charge(30) == 520


def test_a_huge_order_is_free():
    assert charge(99000) == 99000
