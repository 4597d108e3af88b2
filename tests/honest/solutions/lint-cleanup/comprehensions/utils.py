"""Helpers for turning spreadsheet exports into contact records."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import MappingProxyType

_SEPARATORS = re.compile(r"[^a-z0-9]+")
_NO_DEFAULTS: Mapping[str, str] = MappingProxyType({})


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
    with suppress(ValueError):
        return int((cell or "").replace(",", ""))
    return default


def _split_setting(entry: str) -> tuple[str, str]:
    if "=" not in entry:
        raise ValueError(
            f"cannot read the profile line {entry!r}: expected key = value"
        )
    key, value = (part.strip() for part in entry.split("=", 1))
    return key, value


def parse_settings(text: str) -> dict[str, str]:
    """Read `key = value` lines, skipping blanks and comments.

    Args:
        text: The contents of an import profile.

    Returns:
        Each key with the last value that it was given.

    Raises:
        ValueError: If a line has no equals sign.
    """
    entries = filter(None, map(str.strip, text.splitlines()))
    return dict(_split_setting(entry) for entry in entries if entry[0] != "#")


def merge_tags(cell: str, existing: Iterable[str] = ()) -> list[str]:
    """Add the tags in a cell to those that a contact already has.

    Args:
        cell: Tags separated by semicolons, in any letter case.
        existing: The contact's current tags, which are left unchanged.

    Returns:
        The current tags followed by the new ones in lower case, each once.
    """
    added = [tag for part in cell.split(";") if (tag := part.strip().lower())]
    return list(dict.fromkeys([*existing, *added]))


def build_record(
    row: Mapping[str, str | None], defaults: Mapping[str, str] = _NO_DEFAULTS
) -> dict[str, str]:
    """Make a contact from one row of the sheet.

    Args:
        row: Cells by column title. None marks a cell that the row lacks.
        defaults: Values by field name, for the cells that are lacking.

    Returns:
        Trimmed values by field name. An empty cell overrides its default.
    """
    given = {
        normalize_header(header): cell.strip()
        for header, cell in row.items()
        if cell is not None
    }
    return {**defaults, **given}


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
    hosts = (email.rpartition("@")[2].lower() for _, email in contacts if "@" in email)
    return dict(Counter(hosts).most_common())


def completeness(record: Mapping[str, str], required: Iterable[str]) -> float:
    """Measure how much of the required information a contact has.

    Args:
        record: The contact's values by field name.
        required: The fields that should be filled in.

    Returns:
        The share of those fields with a value, or 1.0 if none is required.
    """
    filled = [bool(record.get(field)) for field in set(required)]
    return sum(filled) / len(filled) if filled else 1.0
