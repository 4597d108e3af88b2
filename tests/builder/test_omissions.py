"""What may be left out of a function, and how a function is cut out of its project."""

import ast
from textwrap import dedent

import pytest

from task_builder.build.generators.debug.programs import program_of
from task_builder.build.generators.harmless.modules import Module
from task_builder.build.mutations.faults import snippets
from task_builder.build.mutations.omissions import (
    OMISSIONS,
    are_beyond_a_search,
    is_large,
    omissions_in,
)
from task_builder.build.mutations.sites import mutated
from task_builder.checking.leaks import find_leaks
from tests.support.grading import make_task

EXAMPLES = {
    "missing branch": ("if a < b:\n    a = b\nreturn a", "return a"),
    "missing case": (
        "if a:\n    b = 1\nelif b:\n    b = a\nelse:\n    b = 2\nreturn b",
        "if a:\n    b = 1\nelse:\n    b = 2\nreturn b",
    ),
    "missing step": ("a = b\n\na = a.strip()\n\nreturn a", "a = b\n\nreturn a"),
    "missing steps": ("c = a[0]\nb += c * 2\n\nreturn b", "return b"),
    "missing test": ("try:\n    return a[b]\nexcept KeyError:\n    return 0", "return a[b]"),
    "missing alternative": ("return a if b else None", "return a"),
    "missing filter": ("return [n for n in a if n > b]", "return [n for n in a]"),
    "missing clause": ("return a and len(a) > b", "return a"),
    "missing term": ("return a + b * 2", "return a"),
    "missing operation": ("return a.replace('_', b)", "return a"),
    "missing call": ("return divmod(a, b)", "return a"),
}


def function(body, ending="\n"):
    lines = ["def f(a, b):", *(f"    {line}".rstrip() for line in body.split("\n")), ""]
    return ending.join(lines)


def results(text):
    found = omissions_in(text, ast.parse(text).body[0])
    return {(omission.sort, mutated(text, [omission])): omission for omission in found}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("sort", OMISSIONS)
def test_each_sort_leaves_code_with_no_gap_to_mark_the_place(sort, ending):
    text, wanted = (function(body, ending) for body in EXAMPLES[sort])
    fixed, faulty = snippets(text, results(text)[sort, wanted], wanted)
    assert text.replace(ending, "\n").replace(fixed, faulty) == wanted.replace(ending, "\n")
    assert all(ast.parse(planted) for _, planted in results(text))


@pytest.mark.parametrize("secret", ["4096", "'magic'", "LIMIT", "b.ceiling"])
def test_nothing_is_left_out_that_the_rest_of_the_file_does_not_hold(secret):
    text = function(f"if a == {secret}:\n    return b\nreturn a")
    assert not results(text)
    assert results(f"{text}\nOTHER = {secret}\n")


def test_steps_stay_if_later_code_would_only_crash_without_them():
    found = results(function("c = a[0]\nb += c * 2\nreturn b + c"))
    assert "missing steps" not in {sort for sort, _ in found}


@pytest.mark.parametrize(
    ("body", "is_beyond"),
    [
        ("if a not in b:\n    b.add(a)\nreturn b", False),
        ("if a not in b and len(b) < 9:\n    b.add(a * 2)\nreturn b", True),
    ],
)
def test_only_a_long_omission_is_beyond_a_search(body, is_beyond):
    omission = results(function(body))["missing branch", function("return b")]
    assert is_large(omission) is is_beyond
    assert are_beyond_a_search([omission, omission])


def test_a_copy_of_what_was_left_out_is_a_leak():
    fixed, faulty = "    a += b\n    return a\n", "    return a\n"
    whole, start = (f"def f(a, b):\n{body}" for body in (fixed, faulty))
    truth = {"bugs": [{"id": "gap", "path": "m.py", "fixed": fixed, "faulty": faulty}]}
    tasks = (
        make_task({"m.py": start, **more}, solution={"m.py": whole}, truth=truth, kind="repair")
        for more in ({}, {"old.py": whole})
    )
    assert [list(find_leaks(task, "")) for task in tasks] == [[], ["old.py holds the fix for gap"]]


def cut(name="top", **files):
    modules = {f"p/{n}.py": Module(f"p/{n}.py", dedent(t).encode()) for n, t in files.items()}
    return program_of(modules, "p/main.py", name)


def test_a_program_has_what_its_function_needs_from_any_file_and_no_more():
    main = '''
        import os
        from math import ceil, floor
        from .parts import Size, half

        def unused():
            return os.getcwd()

        def top(n: Size):
            """Rounds half of it up.

            >>> top(3)
            2
            """
            return ceil(half(n))
        '''
    parts = "import numpy\nSize = numpy.int8\nTWO = 2\ndef half(n):\n    return n / TWO\n"
    assert cut(main=main, parts=parts).text == dedent('''\
        from __future__ import annotations
        from math import ceil

        TWO = 2


        def half(n):
            return n / TWO


        def top(n: Size):
            """Rounds half of it up."""
            return ceil(half(n))
        ''')


@pytest.mark.parametrize(
    "main",
    [
        "import os\ndef top(): return os.getcwd()",
        "import numpy\ndef top(): return numpy.pi",
        "from datetime import date\ndef top(): return date.today().year",
        "def top(path): return open(path).read()",
        "TABLE = {}\nTABLE['a'] = 1\ndef top(): return TABLE",
        "RULES = []\ndef add(r): RULES.insert(0, r)\nadd(1)\ndef top(): return RULES",
        "N = 0\ndef top():\n    global N\n    N += 1\n    return N",
        "from .absent import *\ndef top(): return other()",
    ],
)
def test_a_function_that_needs_the_outside_or_shared_state_is_no_program(main):
    assert cut(main=main) is None
