"""Helpers for turning spreadsheet exports into contact records."""

from collections.abc import Mapping

from cells import merge_tags, normalize_header, parse_count, shorten
from reports import completeness, count_domains

__all__ = [
    "build_record",
    "completeness",
    "count_domains",
    "merge_tags",
    "normalize_header",
    "parse_count",
    "parse_settings",
    "shorten",
]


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
