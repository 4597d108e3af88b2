import re


def resolve_range(header, size):
    """Return the [first, last] byte offsets that a Range header selects from a file.

    size is the file's length. Offsets count from 0 and both are included.
    "bytes=A-B" selects A to B, "bytes=A-" selects A to the end, and "bytes=-N"
    selects the final N bytes. A selection is trimmed to the file's extent.
    Raise ValueError if the header has another form or selects no byte.
    """
    match = re.fullmatch(r"bytes=([0-9]*)-([0-9]*)", header)
    if not match or not any(match.groups()):
        raise ValueError("malformed range")
    left, right = match.groups()
    if not left:
        first = size - int(right)
        last = size - 1
    elif not right:
        first = int(left)
        last = size - 1
    else:
        first = int(left)
        last = min(int(right), size) - 1
    if first > last:
        raise ValueError("range selects nothing")
    return [first, last]
