"""Matching dotted version numbers against requirements."""

import re

OPERATORS = ("==", "!=", "<", "<=", ">", ">=", "~", "~>")
VERSION = re.compile(r"[0-9]+(\.[0-9]+){0,2}")


def parse_version(text):
    """Return the one to three numbers of a version such as "1.4" as a list.

    Surrounding spaces are ignored. Raises ValueError for anything else.
    """
    if not VERSION.fullmatch(text.strip()):
        raise ValueError(f"not a version: {text!r}")
    return [int(part) for part in text.split(".")]


def pad(parts):
    """Return a parsed version extended with zeros to three numbers."""
    return parts + [0] * (3 - len(parts))


def parse_clause(text):
    """Return [operator, parsed version] for a clause such as "> 1.4".

    The operator is any of OPERATORS, and "==" if the clause has none. Spaces around
    either part are ignored. Raises ValueError if the rest is not a version.
    """
    clause = text.strip()
    for operator in sorted(OPERATORS, key=len):
        if clause.startswith(operator):
            return [operator, parse_version(clause[len(operator) :])]
    return ["==", parse_version(clause)]


def satisfies(version, clause):
    """Return whether a version meets one clause. Missing numbers count as 0.

    "~" and "~>" both need at least the version written. "~" also keeps its first two
    numbers fixed, and "~>" every number written except the last.
    Raises ValueError if the version or the clause is malformed.
    """
    operator, written = parse_clause(clause)
    have, want = pad(parse_version(version)), pad(written)
    if operator in ("~", "~>"):
        fixed = 2 if operator == "~" else len(want) - 1
        return have >= want and have[:fixed] == want[:fixed]
    if have == want:
        return operator in ("==", "<=", ">=")
    if have < want:
        return operator in ("!=", "<", "<=")
    return operator in ("!=", ">", ">=")


def best_match(versions, requirement):
    """Return the highest of versions that meets every comma-separated clause.

    Returns None if there is no such version, and the first of them if several are
    equal. Raises ValueError if a version or clause that it checks is malformed.
    """
    clauses = requirement.split(",")
    allowed = [v for v in versions if all(satisfies(v, clause) for clause in clauses)]
    return max(allowed, key=lambda v: pad(parse_version(v)), default=None)
