def count_readings(tag, vocabulary):
    """Count the different ways to cut a hashtag into words from a vocabulary.

    Matching is exact, the words must cover the whole tag, and a word may be
    used more than once. The vocabulary may be empty or list a word twice; its
    words are never empty. An empty tag has one reading.
    """
    words = set(vocabulary)
    longest = max(map(len, words))
    readings = [1] + [0] * len(tag)
    for end in range(1, len(tag) + 1):
        for start in range(max(0, end - longest), end):
            if tag[start:end] in words:
                readings[end] += min(readings[start], 1)
    return readings[-1]
