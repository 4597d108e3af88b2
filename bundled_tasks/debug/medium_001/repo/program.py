def merge_ranges(ranges):
    """Return the fewest ranges that cover the same positions, in ascending order.

    Each range is [start, end] with the end excluded, so [4, 4] covers nothing.
    The input may be in any order. Ranges that overlap or touch become one.
    Raise ValueError if a range ends before it starts.
    """
    merged = []
    for start, end in sorted(ranges):
        if end < start:
            raise ValueError("range ends before it starts")
        if merged and start <= merged[-1][1]:
            merged[-1][1] = end
            continue
        merged.append([start, end])
    return merged
