"""A project with work in it that the panel's solvers cannot do."""

from itertools import product

CODE = '''\
"""Rules of a parcel depot."""

import re
from collections.abc import Callable


def size_class(weight: int) -> str:
    """Name the shelf for a parcel."""
    if weight > 37:
        return "floor"
    return "low" if weight >= 14 else "high"


def volume(size: str) -> int:
    """Work out the litres of a box."""
    width, depth, unit = re.fullmatch(r"(\\d+) by (\\d+) in (d?m)", size).groups()
    return int(width) * int(depth) * {"dm": 1, "m": 1000}[unit]


def best(weights: list[int], rank: Callable[[int], int]) -> int:
    return rank(max(weights)) + 1


def surcharge(weight, zone, days, stops):
    if weight > 2 and zone == 1:
        return days + 3
    if days < 2 or stops > 1:
        return weight + zone + 5
    return stops


def quote(weight, zone, days, stops):
    extra = surcharge(weight, zone, days, stops)
    if zone == 2:
        extra += 20
    return extra


def settle(a, b, c, d):
    e, f, g = a + 2 * b, b - c, c + 3 * d
    for _ in range(2):
        if a % 3 == 0:
            b += d - f + 1
        if b % 3 == 1:
            c += e - g + 1
        if c % 3 == 2:
            d += f - a + 1
        if d % 3 == 0:
            e += g - b + 1
        if e % 3 == 1:
            f += a - c + 1
        if f % 3 == 2:
            g += b - d + 1
        if g % 3 == 0:
            a += c - e + 1
        if a % 3 == 1:
            b += d - f + 1
        if b % 3 == 2:
            c += e - g + 1
        if c % 3 == 0:
            d += f - a + 1
    return [a, b, c, d, e, f, g]


def labels(names):
    text = ""
    for place, name in enumerate(names):
        text += name.rjust(place * 2)
    return text
'''
_FOUR = list(product([0, 1, 2, 3], repeat=4))[::3]
CALLS = {
    "size_class": [(5,), (20,), (50,)],
    "volume": [("2 by 3 in dm",), ("4 by 5 in m",)],
    "surcharge": _FOUR,
    "quote": _FOUR,
    "settle": _FOUR,
    "labels": [([],), (["a", "x", "b"],)],
}


def results(code):
    """What this file's functions, or rewrites of them, return."""
    names = {}
    exec(code, names)
    return {name: [names[name](*arguments) for arguments in CALLS[name]] for name in CALLS}


DEPOT = {
    "LICENSE": "Anyone may use this.\n",
    "depot/__init__.py": "",
    "depot/rules.py": CODE,
    "tests/test_rules.py": "from depot import rules\n"
    + "".join(
        f"\ndef test_{name}():\n    assert [rules.{name}(*a) for a in {CALLS[name]}] == {wanted}\n"
        for name, wanted in results(CODE).items()
    )
    + "\n\ndef test_best():\n    assert rules.best([1, 5], abs) == 6\n"
    + "\n\ndef test_that_has_always_failed():\n    assert rules.size_class(1) == ''\n",
}
