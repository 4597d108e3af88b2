def sort_and_count(values):
    if len(values) < 2:
        return list(values), 0
    middle = len(values) // 2
    left, left_count = sort_and_count(values[:middle])
    right, right_count = sort_and_count(values[middle:])
    count = left_count + right_count
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
            count += len(left) - i
    return merged + left[i:] + right[j:], count


def count_inversions(ranking):
    """Count the pairs of positions in a ranking whose numbers are out of order.

    A pair is out of order if the earlier number is strictly greater than the
    later one. The two positions need not be adjacent.
    """
    _, count = sort_and_count(ranking)
    return count
