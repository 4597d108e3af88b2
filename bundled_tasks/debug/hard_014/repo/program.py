def least_raggedness(text, width):
    """Return the lowest raggedness of any way to set a text in lines of a given width.

    Words are split on whitespace, stay in order and are joined by single
    spaces. No line may exceed width. Raggedness is the sum, over all lines but
    the last, of the square of the unused columns. An empty text scores 0.
    Raise ValueError if a word is longer than width.
    """
    words = text.split()
    if any(len(word) > width for word in words):
        raise ValueError("a word does not fit on a line")
    costs = [0] * (len(words) + 1)
    for start in reversed(range(len(words))):
        options = []
        length = -1
        for end in range(start + 1, len(words) + 1):
            length += len(words[end - 1]) + 1
            if length > width:
                break
            penalty = 0 if end == len(words) else (width - length) ** 2
            options.append((penalty, costs[end]))
        costs[start] = sum(min(options))
    return costs[0]
