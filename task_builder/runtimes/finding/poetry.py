"""Poetry's way of writing requirements, in the standard way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

_CLAUSE = re.compile(r"(\^|~=|~|[<>!=]=|[<>=])?\s*(\d[\w.*+!]*)")


def requirements(table: Mapping[str, Any], *, optional: bool = False) -> Iterator[str]:
    for name, given in table.items():
        for choice in given if isinstance(given, list) else [given]:
            details = choice if isinstance(choice, dict) else {"version": choice}
            if name != "python" and bool(details.get("optional")) == optional:
                yield _requirement(name, details)


def specifier(constraint: str) -> str:
    """Of alternatives the last is taken, which is usually the newest."""
    clauses = _CLAUSE.findall(constraint.rpartition("|")[2])
    return ",".join(_clause(operator, version) for operator, version in clauses)


def _requirement(name: str, details: Mapping[str, Any]) -> str:
    extras = f"[{','.join(details['extras'])}]" if details.get("extras") else ""
    if place := next((details[key] for key in ("git", "url", "path") if key in details), ""):
        return f"{name}{extras} @ {place}"
    pythons = _CLAUSE.findall(specifier(str(details.get("python", ""))))
    markers = [f'python_full_version {operator} "{version}"' for operator, version in pythons]
    markers += [f"({details['markers']})"] if "markers" in details else []
    markers += [f'sys_platform == "{details["platform"]}"'] if "platform" in details else []
    condition = f"; {' and '.join(markers)}" if markers else ""
    return f"{name}{extras}{specifier(str(details.get('version', '')))}{condition}"


def _clause(operator: str, version: str) -> str:
    if operator not in ("^", "~"):
        return f"{operator if operator not in ('', '=') else '=='}{version}"
    version = version.removesuffix(".*")
    numbers = [int(part) for part in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]
    first_above_zero = next((i for i, number in enumerate(numbers) if number), len(numbers) - 1)
    place = first_above_zero if operator == "^" else min(1, len(numbers) - 1)
    return f">={version},<{'.'.join(map(str, [*numbers[:place], numbers[place] + 1]))}"
