def wrap_text(text, width):
    """Break text into lines of at most width characters.

    Words are separated by any whitespace and joined by single spaces. Each
    line takes as many words as fit. A word longer than width stays whole on a
    line of its own. No line is empty. Raise ValueError if width is below 1.
    """
    if width < 1:
        raise ValueError("width must be positive")
    lines = []
    current = []
    used = 0
    for word in text.split():
        if used + len(word) > width:
            lines.append(" ".join(current))
            current = []
            used = 0
        current.append(word)
        used += len(word)
    if current:
        lines.append(" ".join(current))
    return lines
