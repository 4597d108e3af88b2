"""The old functions that `restructure` plants, and the scripts that they must resist."""

from contextlib import suppress
from itertools import product
from random import Random

import pytest

from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.restructure.aligning import aligned
from task_builder.build.generators.restructure.code import File, UnfitError, calls_of
from task_builder.build.generators.restructure.constants import specialised
from task_builder.build.generators.restructure.copies import Caller, copy_for
from task_builder.build.generators.restructure.cutting import cut_out
from task_builder.build.generators.restructure.undoing import folded, is_undone
from task_builder.source.splicing import spliced

FEE = """\
def fee(weight, rate, rounded=False):
    weight = abs(weight)
    if rounded:
        weight = weight // 2 * 2
    if weight > 5:
        return 5 * rate + (weight - 5) // 2
    return weight * rate + 1
"""
REAL = "def f(a, b):\n    cost = fee(a, 3)\n    if b:\n        cost += b\n    return cost\n"
CALLERS = {
    "a loop": """\
def f(a, b):
    fees = []
    for weight in range(a):
        fees.append(fee(weight, b))
    return fees
""",
    "an early return": """\
def f(a, b):
    import math

    if a > 2:
        cost = fee(a, b, True)
        if cost > 9:
            return None
    return math.floor(a / 2)
""",
    "a method": """\
class Till:
    total = 1

    def add(self, a, b):
        if b:
            self.total += fee(a - 3, b)
        return self.total


def f(a, b):
    return Till().add(a, b)
""",
}


def results(text):
    names = {}
    exec(text, names)
    return [names["f"](*arguments) for arguments in product(range(-1, 12), range(4))]


def planted(caller, seed, untested=()):
    file = File("m.py", f"{FEE}\n\n{caller}".encode(), "m")
    successor, found = file.functions[:2]
    calls = tuple(file.uses["fee"])
    copy = copy_for(successor, Caller(found, calls, untested), "_old", Random(seed))
    return spliced(file.text, copy.edits())


@pytest.mark.parametrize("caller", CALLERS)
def test_an_old_form_acts_as_the_project_did(caller):
    texts = []
    for seed in range(8):
        with suppress(UnfitError):
            texts.append(planted(CALLERS[caller], seed))
    assert len(texts) > 3
    for text in texts:
        assert text.count("fee(") == 1
        assert results(text) == results(f"{FEE}\n\n{CALLERS[caller]}")


@pytest.mark.parametrize(
    ("caller", "untested"),
    [
        ("def f(a, b):\n    return fee(b, a + 1) * 2\n", ()),
        (REAL, {"cost += b"}),
    ],
    ids=["only expressions", "untested"],
)
def test_a_caller_needs_tested_work_of_its_own(caller, untested):
    with pytest.raises(UnfitError):
        planted(caller, 0, untested)


def test_a_constant_rules_branches_out():
    [call] = calls_of(Snippet("def f(a):\n    return fee(a, a)\n"), "fee")
    body = specialised(Snippet(FEE), call).text.partition("\n")[2]
    assert "rounded" not in body
    assert "// 2 * 2" not in body


@pytest.mark.parametrize(
    "text",
    [
        "def f(a):\n    if a:\n        b = 1\n    if a:\n        del b\n    return a\n",
        "def f(a):\n    b = lambda: a\n    a += 1\n    return b\n",
        "def f(a):\n    b = 1\n    yield b\n    return a\n",
    ],
    ids=["deleted", "captured", "yielded"],
)
def test_what_depends_on_its_frame_is_not_cut_out(text):
    s = Snippet(text)
    assert cut_out(s, s.body[1:2], "_old") is None


SUBSTITUTED = """\
def _old(size):
    size = abs(size - 1)
    if size > 5:
        return 5 * 3 + (size - 5) // 2
    return size * 3 + 1
"""
LENGTHENED = """\
def _old(b, size):
    size = abs(size)
    if size > 5:
        cost = 5 * 3 + (size - 5) // 2
    else:
        cost = size * 3 + 1
    if b:
        cost += b
    return cost
"""


@pytest.mark.parametrize(
    ("guess", "caller", "old"),
    [
        (aligned, REAL.replace("fee(a, 3)", "_old(a + 1)"), SUBSTITUTED),
        (folded, "def f(a, b):\n    cost = _old(b, a)\n    return cost\n", LENGTHENED),
    ],
    ids=["aligned", "folded"],
)
def test_the_scripts_undo_a_body_that_is_still_in_one_piece(guess, caller, old):
    three = Snippet(caller), Snippet(old), Snippet(FEE)
    assert results(FEE + REAL) in [results(FEE + each.text) for each in guess(*three)]
    assert is_undone(*three, Snippet(REAL))
