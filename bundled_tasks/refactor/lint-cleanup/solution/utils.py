"""Helpers for turning spreadsheet exports into contact records."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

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


def parse_settings(text: str) -> dict[str, str]:
    """Read `key = value` lines, skipping blanks and comments.

    Args:
        text: The contents of an import profile.

    Returns:
        Each key with the last value that it was given.

    Raises:
        ValueError: If a line has no equals sign.
    """
    settings = {}
    for line in text.splitlines():
        entry = line.strip()
        if not entry or entry.startswith("#"):
            continue
        if "=" not in entry:
            raise ValueError(
                f"cannot read the profile line {entry!r}: expected key = value"
            )
        key, value = entry.split("=", 1)
        settings[key.strip()] = value.strip()
    return settings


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


def build_record(
    row: Mapping[str, str | None], defaults: dict[str, str] | None = None
) -> dict[str, str]:
    """Make a contact from one row of the sheet.

    Args:
        row: Cells by column title. None marks a cell that the row lacks.
        defaults: Values by field name, for the cells that are lacking.

    Returns:
        Trimmed values by field name. An empty cell overrides its default.
    """
    record = dict(defaults or {})
    for header, cell in row.items():
        if cell is not None:
            record[normalize_header(header)] = cell.strip()
    return record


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


def count_domains(contacts: Iterable[tuple[str, str]]) -> dict[str, int]:
    """Tally contacts by the host of their email address.

    Args:
        contacts: Pairs of name and address. Those without an @ are skipped.

    Returns:
        The number of contacts at each host, most frequent first.
    """
    domains = Counter()
    for _, address in contacts:
        if "@" in address:
            domains[address.rsplit("@", 1)[1].lower()] += 1
    return dict(domains.most_common())


def completeness(record: Mapping[str, str], required: Iterable[str]) -> float:
    """Measure how much of the required information a contact has.

    Args:
        record: The contact's values by field name.
        required: The fields that should be filled in.

    Returns:
        The share of those fields with a value, or 1.0 if none is required.
    """
    wanted = set(required)
    if not wanted:
        return 1.0
    filled = sum(1 for field in wanted if record.get(field))
    return filled / len(wanted)
