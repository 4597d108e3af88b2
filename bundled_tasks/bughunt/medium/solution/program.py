"""Text helpers for article cards."""

import re
from collections import Counter

WORD = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")
ELLIPSIS = "..."


def split_words(text):
    """Return the words of text in lower case.

    A word is a run of ASCII letters and digits, with apostrophes allowed inside.
    """
    return WORD.findall(text.lower())


def count_words(text):
    """Return the number of words in text, repeats included."""
    return len(split_words(text))


def most_common_words(text, limit):
    """Return up to limit [word, count] pairs, the most frequent word first.

    Words that occur equally often are in alphabetical order.
    """
    counts = Counter(split_words(text))
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [[word, count] for word, count in ranked[:limit]]


def truncate(text, width):
    """Return text in at most width characters.

    Text that fits is unchanged. Longer text is cut as late as possible, even inside
    a word, stripped of trailing whitespace and ended with "...".
    Raises ValueError if width is less than 3.
    """
    if width < len(ELLIPSIS):
        raise ValueError("width is too small")
    if len(text) <= width:
        return text
    kept = text[: width - len(ELLIPSIS)]
    return kept.rstrip() + ELLIPSIS


def slugify(title):
    """Return the words of title joined by hyphens, with apostrophes removed."""
    return "-".join(word.replace("'", "") for word in split_words(title))
