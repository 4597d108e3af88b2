from collections import Counter


def shortest_snippet(text, query):
    """Return the shortest run of words in a text that holds every word of a query.

    Both are split on whitespace and matched exactly, in any order. A word that
    the query repeats must occur that often. The result is [start, end] in word
    positions from 0, end excluded; the earliest run wins a tie. Return None if
    there is no such run, and [0, 0] for an empty query.
    """
    words = text.split()
    terms = query.split()
    needed = Counter(terms)
    missing = len(terms)
    if not missing:
        return [0, 0]
    best = None
    start = 0
    for end, word in enumerate(words, 1):
        if needed[word] > 0:
            missing -= 1
        needed[word] -= 1
        while not missing:
            if best is None or end - start < best[1] - best[0]:
                best = [start, end]
            dropped = words[start]
            start += 1
            if dropped in terms:
                needed[dropped] += 1
                if needed[dropped] > 0:
                    missing += 1
    return best
