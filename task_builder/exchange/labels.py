"""A test's id as SWE-bench's parsers leave it, once it has been through a log."""

from __future__ import annotations

import re

LOG_PARSER = "parse_log_pytest_v2"
_DROPPED = re.compile(r"\[\d+m|[\x00-\x1f]")


def label_of(test: str) -> str:
    while (shorter := _DROPPED.sub("", test)) != test:
        test = shorter
    return " ".join(test.split())
