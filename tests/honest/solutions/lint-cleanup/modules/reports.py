"""Figures that describe the quality of an import."""

from collections import Counter
from collections.abc import Iterable, Mapping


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
