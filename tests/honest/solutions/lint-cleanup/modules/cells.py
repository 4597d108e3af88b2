"""Cleaning the text of single spreadsheet cells."""

import re

_SEPARATORS = re.compile(r"[^a-z0-9]+")


def normalize_header(header: str) -> str:
    """Turn a column title into a lower-case field name.

    Args:
        header: The title as it stands in the first row of the sheet.

    Returns:
        The title's letters and digits, with words joined by underscores.
    """
    return _SEPARATORS.sub("_", header.lower()).strip("_")


def parse_count(cell: str | None, default: int = 0) -> int:
    """Read a whole number that may have thousands separators.

    Args:
        cell: The text of a cell, or None where the row ends early.
        default: What to use when the cell holds no whole number.

    Returns:
        The number in the cell, or the default.
    """
    text = (cell or "").replace(",", "")
    try:
        return int(text)
    except ValueError:
        return default


def merge_tags(cell: str, existing: list[str] | None = None) -> list[str]:
    """Add the tags in a cell to those that a contact already has.

    Args:
        cell: Tags separated by semicolons, in any letter case.
        existing: The contact's current tags, which are left unchanged.

    Returns:
        The current tags followed by the new ones in lower case, each once.
    """
    tags = dict.fromkeys(existing or [])
    for part in cell.split(";"):
        tag = part.strip().lower()
        if tag:
            tags[tag] = None
    return list(tags)


def shorten(text: str, limit: int | None = None) -> str:
    """Fit a note on one line of the preview table.

    Args:
        text: The note, which may span several lines.
        limit: How many characters to keep, or None to keep them all.

    Returns:
        The note with single spaces, followed by dots if it was cut.
    """
    flat = " ".join(text.split())
    if limit is None or len(flat) <= limit:
        return flat
    return flat[:limit].rstrip() + "..."
