import ast
import difflib

import pytest

from task_builder.build.mutations.sites import mutated, mutations_in
from task_builder.build.mutations.sorts import SORTS

SAMPLE = '''\
def tally(rows, low_limit, high_limit: int = 3, seen=None):
    """Counts 1 < 2 things."""
    größe = 0  # é < è
    if seen is None:
        seen = set()
    for row in sorted(rows, reverse=True):
        if row.size <  low_limit and not row.kept:
            continue
        größe += max(row.size, high_limit) - 1
        seen.add(row.name.strip())
    if größe > 5:
        raise ValueError(f"over by {größe - 7}")
    return größe, seen
'''


def mutations_of(text):
    return mutations_in(text, ast.parse(text.encode()).body[0])


def changed_lines(text):
    found = {}
    for mutation in mutations_of(text):
        lines = difflib.ndiff(text.splitlines(), mutated(text, [mutation]).splitlines())
        added = [line[2:].strip() for line in lines if line.startswith("+ ")]
        found.setdefault(mutation.sort, []).append("".join(added))
    return found


EXAMPLES = {
    "boundary": "if row.size <=  low_limit and not row.kept:",
    "reversed comparison": "if seen is not None:",
    "wrong operator": "größe += max(row.size, high_limit) + 1",
    "overwritten total": "größe = max(row.size, high_limit) - 1",
    "wrong connective": "if row.size <  low_limit or not row.kept:",
    "dropped condition": "if row.size <  low_limit:",
    "dropped negation": "if row.size <  low_limit and row.kept:",
    "truthiness for None": "if not seen:",
    "number off by one": "größe = 1  # é < è",
    "dropped offset": "größe += max(row.size, high_limit)",
    "flipped flag": "for row in sorted(rows, reverse=False):",
    "swapped arguments": "größe += max(high_limit, row.size) - 1",
    "swapped values": "return seen, größe",
    "wrong variable": "if row.size <  high_limit and not row.kept:",
    "wrong function": "größe += min(row.size, high_limit) - 1",
    "dropped call": "seen.add(row.name)",
    "dropped keyword": "for row in sorted(rows):",
    "wrong loop exit": "break",
    "dropped statement": "",
}


def test_each_sort_changes_its_piece_of_a_line():
    found = changed_lines(SAMPLE)
    assert {sort: EXAMPLES[sort] in found[sort] for sort in SORTS} == dict.fromkeys(SORTS, True)


@pytest.mark.parametrize("text", [SAMPLE.replace("\n", "\r\n"), "\ufeff" + SAMPLE, SAMPLE[:-1]])
def test_how_a_file_was_saved_changes_nothing(text):
    assert changed_lines(text) == changed_lines(SAMPLE)
    for mutation in mutations_of(text):
        after = mutated(text, [mutation])
        ast.parse(after.encode())
        assert ("\r" in text) == (after.count("\r\n") == after.count("\n"))


def test_prose_signatures_and_messages_are_left_alone():
    assert {mutation.line for mutation in mutations_of(SAMPLE)}.isdisjoint({1, 2, 12})
