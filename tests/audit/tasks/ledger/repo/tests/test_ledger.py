import pytest
from ledger import balance, label, split


def test_credits_add_up():
    assert balance([("credit", 5), ("credit", 7)]) == 12


def test_a_debit_subtracts():
    assert balance([("credit", 50), ("debit", 20)]) == 30


def test_label():
    assert label(-1205) == "-12.05"


def test_the_first_people_pay_the_rest():
    assert split(10, 3) == [4, 3, 3]


def test_somebody_must_pay():
    with pytest.raises(ValueError):
        split(10, 0)
