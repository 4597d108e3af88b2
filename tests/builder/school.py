"""A project with enough branches, helpers and docstrings for every generator to work on."""

import re
from itertools import product

_GRADING = '''

def grade_{n}(marks: list[int], limit: int) -> str:
    """Sorts a student into a band by total, after dropping marks below zero."""
    kept_marks = [mark for mark in marks if mark >= 0]
    if len(kept_marks) > 1 and limit > {n}:
        total = _capped_sum_{n}(kept_marks, limit)
    else:
        total = 0
    if total in (0, 1):
        return "none"
    return "high" if total > limit else "low"


def _capped_sum_{n}(marks: list[int], limit: int) -> int:
    count = 0
    for mark in marks[:3]:
        if mark > limit or mark == {n}:
            count += limit
        elif mark:
            count += mark + 1
    return count


def initials_{n}(names: list[str], width: int) -> str:
    """Abbreviates the names to upper-case letters, skipping blank entries."""
    parts = []
    for name in names:
        if name.strip():
            parts.append(name.strip()[0].upper())
    joined_text = ".".join(parts)
    if not 0 < width < 9 or not parts:
        return joined_text
    return joined_text[:width] + "!" * {n}
'''
_POSTAGE = """

def postage(weight, zone):
    price = 0
    if weight > 1 and zone == 0:
        price += 1
    if weight > 2 and zone == 1:
        price += 2
    if weight > 3 or zone == 2:
        price += 4
    if weight < 0 or zone < 0:
        price = -price
    for step in range(zone):
        price += step if step % 2 else 3
    return price
"""
COPIES = range(1, 6)
# A docstring that stands on two functions is filler, so only the first copy has any.
_TEMPLATES = [_GRADING, *[re.sub(r' +""".*\n', "", _GRADING)] * 4]
CODE = '"""Sums for a school."""\n' + "".join(_TEMPLATES[n - 1].format(n=n) for n in COPIES)
CODE += _POSTAGE
_MARKS = product([[], [4], [0, 1, 2, 3], [9, -1, 5, 2], [0, 0], [3, 4, 5]], [0, 6, 20])
_NAMES = product([[], [" ann", "", "bo "], ["cy", " ", "di", "ed"]], [0, 1, 3, 9])
_ARGUMENTS = {"grade": list(_MARKS), "initials": list(_NAMES)}
CALLS = {
    **{f"{name}_{n}": _ARGUMENTS[name] for name in _ARGUMENTS for n in COPIES},
    "postage": list(product([-1, 1, 2, 3, 4], [-1, 0, 1, 2, 3])),
}


def results(code):
    """What this file's functions, or rewrites of them, return."""
    names = {}
    exec(code, names)
    return {name: [names[name](*arguments) for arguments in CALLS[name]] for name in CALLS}


SCHOOL = {
    "LICENSE": "Anyone may use this.\n",
    "school/__init__.py": "",
    "school/sums.py": CODE,
    "tests/test_sums.py": "from school import sums\n"
    + "".join(
        f"\n\ndef test_{name}():\n    assert [sums.{name}(*a) for a in {CALLS[name]}] == {wanted}\n"
        for name, wanted in results(CODE).items()
    )
    + "\n\ndef test_that_has_always_failed():\n    assert sums.postage(1, 1) == 99\n",
}
