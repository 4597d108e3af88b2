"""Rewrites must not change what code does. These run the code, before and after."""

import ast
import re
import textwrap
from copy import deepcopy
from itertools import product
from random import Random

import pytest

from task_builder.build.generators.harmless.modules import Module
from task_builder.build.generators.harmless.rewriting import CHANGES, outcomes, tidied
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import planned
from task_builder.build.generators.inlining.calls import can_be_inlined, inlined
from task_builder.build.generators.planted import idioms, stripping
from task_builder.build.generators.planted.lint import RULES as PLANTED
from tests.builder.school import CODE, results

_SAMPLES = '''\
def f(a, b):
    low_value, line = a - 1, b
    if not (a > 1 and b):
        return "%s and %r" % (a, line)
    elif a != 1 or b != 2:
        low_value = low_value + 1
    return "{} {}".format(low_value, len([a] * b) > 1)

def f(a, b):
    items = []
    for index, item in enumerate(range(0, a)):
        if item != b:
            items.append(index * item)
    return items[0:2]

def f(a, b):
    items = []
    for item in range(a):
        if item < b:
            items.append(item * 2)
    table = {item2: b for item2 in items}
    for key, value in table.items():
        if key:
            b += value
            a -= 1
    return [a, b]

def f(a, b):
    a = a or b
    if a == 1 or a == 2:
        return 0 < b <= 2
    if isinstance(a, (str, float)) or b not in (0, 3):
        raise ValueError("no")
    return any(n > b for n in range(a))

def f(a, b):
    def twice(n):
        return n * 2
    count = 0
    total = 1
    rows = [twice(n) for n in range(b)]
    for row in rows:
        count += row
    if a is not None and a:
        if b:
            total = sum([1000000000 * a, 2000000000 * b, 3000000000 * count,
                         4000000000 * a, 5000000000 * b])
    if hasattr(a, "real"):
        total = -total
    else:
        total = 7
    result = total if a else count
    return result

def f(a, b):
    try:
        return a // b
    except ZeroDivisionError as error:
        if a:
            raise
        print(error)
        raise
    except BaseException:
        return a is None

def f(a, b):
    """Sets are neither less nor at least."""
    if {a} < {b, 1}:
        return "inside"
    else:
        return a not in [b]
'''
SAMPLES = [text.rstrip() + "\n" for text in _SAMPLES.split("\n\n")]
RULES = {rule for change in CHANGES for rule in change.rules} | {*PLANTED.values()}
ARGUMENTS = list(product([-1, 0, 1, 2, 3], repeat=2))


def behaviour(code, arguments=ARGUMENTS):
    """The result of each call of `f`, with all that it logged."""
    seen = []
    for given in arguments:
        names = {"log": []}
        exec(code, names)
        try:
            result = repr(names["f"](*deepcopy(given)))
        except Exception as error:
            result = repr(error)
        seen.append((result, names["log"]))
    return seen


@pytest.mark.parametrize("rule", sorted(RULES, key=lambda rule: rule.__name__))
def test_a_rule_changes_the_text_and_not_the_behaviour(rule):
    pairs = [
        (sample, new.text)
        for sample in SAMPLES
        for new in outcomes(Snippet(sample), rule, Random(0))
    ]
    assert pairs
    for old, new in pairs:
        assert new != old
        assert behaviour(new) == behaviour(old), new


def test_rules_keep_the_behaviour_on_top_of_one_another():
    for sample in SAMPLES:
        wanted = behaviour(sample)
        for seed in range(10):
            new, _ = tidied(Snippet(sample), Random(seed), 6, 100)
            assert behaviour(new.text) == wanted, new.text


@pytest.mark.parametrize("start, ending", [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_a_rewritten_file_keeps_its_line_ends_and_byte_order_mark(start, ending):
    module = Module("sums.py", start + CODE.encode().replace(b"\n", ending))
    texts = {found: tidied(found.snippet, Random(1), 4, 100)[0].text for found in module.functions}
    data = module.rewritten(texts).data
    assert data.startswith(start + b'"""')
    assert data.count(b"\n") == data.count(ending) != CODE.count("\n")
    assert results(data) == results(CODE)


@pytest.mark.parametrize(
    "body", ["x = 1\n    return locals()", 'return """a\n    b"""', "x = 1; y = 2"]
)
def test_code_that_a_rename_or_an_indent_would_change_is_left_alone(body):
    assert not Snippet(f"def f():\n    {body}\n").is_editable


def test_no_counter_is_planted_that_nothing_reads():
    s = Snippet("def f(a):\n    for i, b in enumerate(a):\n        print(b)\n")
    assert not list(outcomes(s, idioms.count_by_hand, Random(0)))


def test_a_function_that_does_not_parse_alone_is_known():
    module = Module("a.py", b"@(\n    staticmethod\n)\ndef f():\n    pass\ndef g():\n    pass\n")
    assert [found.parses_alone for found in module.functions] == [False, True]


def test_a_plan_that_fails_does_so_as_an_attempt_and_the_rest_go_on():
    failing, last = planned([lambda: None, lambda: 1 / 0, lambda: list])
    assert last is list
    with pytest.raises(ZeroDivisionError):
        failing()


def test_stripping_leaves_what_a_person_would_have_written():
    s = Snippet(
        'def f(\n    é: int,\n    *rest: str,\n    b: "X" = 2,\n) -> dict[str, int]:\n'
        '    """Text."""\n\n    return é\n'
    )
    bare = stripping.without_annotations(stripping.without_docstring(s), [*"éb", "rest"], 88)
    assert bare.text == "def f(é, *rest, b=2) -> dict[str, int]:\n    return é\n"


HELPERS = [
    "return x if x > y else -y",
    "if x > 1:\n    return y\nlog.append(x)\nif y:\n    return x\nreturn 9",
    "if x:\n    return\nlog.append(y)",
    "for a in range(x):\n    if a == y:\n        return a\nlog.append('end')\nreturn -1",
    "while True:\n    x -= 1\n    if x < y:\n        return x",
    "try:\n    return x // y\nexcept ZeroDivisionError:\n    return 0",
    "# Why.\nb = x + 1\nresult = [b, y]\nif b > 2:\n    raise ValueError(b)\nreturn len(result)",
]
CALLERS = [
    "return helper(a, b)",
    "helper(b, a)\nreturn a, b",
    "a = helper(a, y=b)\nreturn a, b",
    "c = helper(a + 1)\nreturn a, b, c",
    "if not helper(y=log.append(1) or a, x=log.append(2) or b):\n    return a\nreturn b",
    "for x in range(3):\n    log.append(helper(x, a))\nreturn x",
    "c = 5\ntry:\n    c = helper(a, b)\nexcept ValueError:\n    pass\nreturn c",
]


def after_inlining(caller, helper):
    """The code before and after, or None after if it is refused."""
    s = Snippet(f"def f(a, b):\n{textwrap.indent(caller, '    ')}\n")
    callee = Snippet(f"def helper(x, y=2):\n{textwrap.indent(helper, '    ')}\n")
    call = next(n for n in s.nodes if isinstance(n, ast.Call) and s.of(n.func) == "helper")
    edits = can_be_inlined(callee) and inlined(s, call, callee)
    return callee.text + s.text, s.edited(edits).text if edits else None


@pytest.mark.parametrize("caller", CALLERS)
def test_an_inlined_helper_does_what_the_call_did(caller):
    for helper in HELPERS:
        before, after = after_inlining(caller, helper)
        assert after, helper
        assert behaviour(after) == behaviour(before), after
        assert ("# Why." in after) == ("# Why." in helper)
        assert not re.search(r"else:\s+pass|pass\s+else:", after)


@pytest.mark.parametrize(
    "caller, helper",
    [
        ("return a and helper(a, b)", HELPERS[1]),
        ("return log.pop() + helper(a, b)", HELPERS[1]),
        ("return len(log), helper(a, b)", HELPERS[1]),
        ("while helper(a, b):\n    a -= 1", HELPERS[1]),
        ("if a:\n    pass\nelif helper(a, b):\n    pass", HELPERS[1]),
        ("return [helper(n, b) for n in a]", HELPERS[1]),
        ("return lambda: helper(a, b)", HELPERS[0]),
        ("return helper(*a)", HELPERS[1]),
        ("log = []\nreturn helper(a, b)", HELPERS[1]),
        ("return helper(a, b)", "yield x"),
        ("return helper(a, b)", "return x and helper(x - 1)"),
        ("c = helper(a, b)", "for i in x:\n    for j in y:\n        return j\nreturn 0"),
        ("c = helper(a, b)", "if x:\n    if y:\n        return 1\nreturn 0"),
    ],
)
def test_a_call_is_left_where_inlining_could_change_the_behaviour(caller, helper):
    assert after_inlining(caller, helper)[1] is None
