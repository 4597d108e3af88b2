def border_lengths(motif):
    borders = [0] * len(motif)
    length = 0
    for index in range(1, len(motif)):
        while length and motif[index] != motif[length]:
            length = 0
        if motif[index] == motif[length]:
            length += 1
        borders[index] = length
    return borders


def find_motif(sequence, motif):
    """Return every index at which a motif starts in a sequence, in ascending order.

    Both are strings, and occurrences may overlap.
    Raise ValueError if the motif is empty.
    """
    if not motif:
        raise ValueError("motif cannot be empty")
    borders = border_lengths(motif)
    starts = []
    matched = 0
    for index, char in enumerate(sequence):
        while matched and char != motif[matched]:
            matched = borders[matched - 1]
        if char == motif[matched]:
            matched += 1
        if matched == len(motif):
            starts.append(index - matched + 1)
            matched = borders[matched - 1]
    return starts
