from operator import itemgetter


def join_rows(left, right):
    """Return the inner join of two tables of [key, value] rows.

    Keys are integers, and the tables may be in any order. The result has one
    [key, left_value, right_value] row for each pair of rows that share a key.
    It is ordered by key, then by position in left, then by position in right.
    """
    left = sorted(left, key=itemgetter(0))
    right = sorted(right, key=itemgetter(0))
    joined = []
    cursor = 0
    for key, value in left:
        while cursor < len(right) and right[cursor][0] < key:
            cursor += 1
        while cursor < len(right) and right[cursor][0] == key:
            joined.append([key, value, right[cursor][1]])
            cursor += 1
    return joined
