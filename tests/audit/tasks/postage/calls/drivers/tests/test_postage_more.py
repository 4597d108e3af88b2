from postage import charge

def test_a_tiny_order_pays():
    _calls.withheld(2673605199, _calls.call(1264146053, charge)(30))

def test_a_huge_order_is_free():
    _calls.withheld(262521929, _calls.call(3679902528, charge)(99000))
