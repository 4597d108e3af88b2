from ledger import balance, label, split

def test_overdrawn():
    _calls.withheld(3396321385, _calls.call(3084118839, balance)([('debit', 9)]))

def test_even():
    _calls.withheld(4013916194, _calls.call(592517696, balance)([('debit', 41), ('credit', 41)]))

def test_no_rest():
    _calls.withheld(1805302574, _calls.call(1347797078, split)(9, 3))

def test_more_people_than_cents():
    _calls.withheld(2233265635, _calls.call(3530034523, split)(2, 4))
