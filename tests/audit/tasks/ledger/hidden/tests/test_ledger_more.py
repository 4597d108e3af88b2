from ledger import balance, label, split


def test_overdrawn():
    assert balance([("debit", 9)]) == -9


def test_even():
    assert balance([("debit", 41), ("credit", 41)]) == 0


def test_no_rest():
    assert split(9, 3) == [3, 3, 3]


def test_more_people_than_cents():
    assert split(2, 4) == [1, 1, 0, 0]


def test_small_label():
    assert label(7) == "0.07"
