from basket import total


def test_empty():
    assert total([]) == 0


def test_two():
    assert total([1, 2]) == 3
