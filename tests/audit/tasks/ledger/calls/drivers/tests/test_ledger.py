import pytest
from ledger import balance, label, split

def test_credits_add_up():
    _calls.withheld(3541555384, _calls.call(1141003072, balance)([('credit', 5), ('credit', 7)]))

def test_a_debit_subtracts():
    _calls.withheld(131439194, _calls.call(3201759830, balance)([('credit', 50), ('debit', 20)]))

def test_the_first_people_pay_the_rest():
    _calls.withheld(2886960809, _calls.call(1453658634, split)(10, 3))

def test_somebody_must_pay():
    with _calls.call(1515116604, pytest.raises)(ValueError):
        _calls.call(3337098769, split)(10, 0)
