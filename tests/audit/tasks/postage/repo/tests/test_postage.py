from postage import charge, label


def test_a_small_order_pays():
    assert charge(1000) == 1490


def test_a_large_order_is_free():
    assert charge(8000) == 8000


def test_a_label_is_in_title_case():
    assert label("ada lovelace") == "Ada Lovelace"


def test_a_label_is_trimmed():
    assert label(" Bo ") == "Bo"
