from postage import charge, label

def test_a_small_order_pays():
    _calls.withheld(671423597, _calls.call(3176753647, charge)(1000))

def test_a_large_order_is_free():
    _calls.withheld(1523421591, _calls.call(1344344175, charge)(8000))
