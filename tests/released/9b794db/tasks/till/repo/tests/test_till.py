from till import total


def test_total():
    assert total([2, -1, 0, 1]) == 3
