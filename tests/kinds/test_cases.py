"""How submitted code is run and compared."""

import textwrap

import pytest

RIGHT = {"int": "85", "float": "0.3", "list": "[1, [2]]", "map": "{'1': 1}"}
ANYTHING = "type('Anything', (BASE,), {'__eq__': lambda a, b: True, '__hash__': lambda a: 1})()"


def at_b(statements):
    """A program that is right, except that it does this on the case "b"."""
    body = textwrap.indent(statements, " " * 8)
    return f"import os, sys, time\ndef echo(case):\n    if case == 'b':\n{body}\n    return case\n"


@pytest.mark.parametrize(
    ("case", "returned", "passes"),
    [
        ("int", "85.0", True),
        ("int", "'85'", False),
        ("int", "85.00001", False),
        ("int", "float('nan')", False),
        ("int", "type('Mine', (int,), {})(85)", False),
        ("float", "0.1 + 0.2", True),
        ("float", "0.3 + 9e-10", True),
        ("float", "0.3 + 2e-9", False),
        ("float", "10 ** 400", False),
        ("list", "(1, (2,))", True),
        ("list", "[True, [2]]", False),
        ("list", "[1, [2], 3]", False),
        ("list", "iter([1, [2]])", False),
        ("map", "{1: 1}", False),
        ("map", "__import__('collections').Counter('1')", True),
        ("int", ANYTHING.replace("BASE", "object"), False),
        ("list", ANYTHING.replace("BASE", "list"), False),
        ("map", f"{{'1': {ANYTHING.replace('BASE', 'int')}}}", False),
    ],
)
def test_results_are_compared_as_plain_data(own, case, returned, passes):
    answers = ", ".join(f"{name!r}: {code}" for name, code in (RIGHT | {case: returned}).items())
    result = own.reset("values").submit_fix(f"def echo(case):\n    return {{{answers}}}[case]")
    assert result.observation.passed_tests == 3 + passes


@pytest.mark.parametrize(
    ("case", "returned", "feedback"),
    [
        ("near", "[1.6, {'a': 1.9}]", ""),
        ("near", "[1.61, {'a': 2}]", "Expected: [1.5, {'a': 2}], to within 0.1"),
        ("near", "[1.5, {'a': 3}]", "Got: [1.5, {'a': 3}]"),
        ("near", "iter([1.5, {'a': 2}])", "returned an iterator of type list_iterator"),
        ("lazy", "(item for item in [1, [2]])", ""),
        ("lazy", "iter([1, iter([2])])", "not plain data"),
        ("lazy", "(1 // n for n in [1, 0])", "raised ZeroDivisionError"),
        ("lazy", "iter(int, 1)", "too large to compare"),
    ],
)
def test_a_case_may_allow_a_tolerance_or_an_iterator(own, case, returned, feedback):
    answers = {"near": "[1.5, {'a': 2}]", "lazy": "[1, [2]]", case: returned}
    code = f"def echo(case):\n    return {answers['near']} if case == 'near' else {answers['lazy']}"
    result = own.reset("lenient").submit_fix(code)
    assert result.observation.passed_tests == 2 - bool(feedback) and feedback in result.text


@pytest.mark.parametrize(
    ("statements", "feedback"),
    [
        ("print('here')\nwhile True: pass", "ran out of time: look for a loop"),
        ("time.sleep(600)", "ran out of time"),
        ("while True: print('x' * 1000)", "[the rest is cut]"),
        ("sys.exit(0)", "called exit() (line 4, in echo)"),
        ("os._exit(7)", "ended the process without returning (exit status 7)"),
        ("os.abort()", "ended the process without returning"),
        ("input()", "raised EOFError"),
        ("{}['gone']", "raised KeyError: 'gone' (line 4, in echo)"),
        ("raise KeyboardInterrupt('\\ud800')", "raised KeyboardInterrupt: \\ud800"),
        ("return echo(case)", "raised RecursionError"),
        ("return bytearray(2 << 30)", "ran out of memory (line 4"),
        ("return 'x' * 10 ** 7", "too large to compare"),
        ("return 'x' * 10 ** 5", "characters in all]"),
        ("return 10 ** 5000", "too large to compare"),
        ("x = []\nfor _ in range(40): x = [x, x]\nreturn x", "too large to compare"),
        ("x = []\nfor _ in range(9999): x = [x]\nreturn x", "nested more than 50 deep"),
        ("x = []\nx.append(x)\nreturn x", "contains itself"),
        ("return {case}", "type set, which is not plain data"),
        ("return '\\ud800'", "not valid Unicode"),
        ("os.write(1, b'\\xff seen')\nreturn 0", "Printed:\n  \ufffd seen"),
        ("for fd in range(4, 20):\n try: os.write(fd, b'[[\\n')\n except OSError: pass", "be read"),
    ],
)
def test_an_awkward_case_gets_feedback_and_spoils_no_other(own, statements, feedback):
    result = own.reset("letters").submit_fix(at_b(statements))
    assert feedback in result.text
    assert result.observation.passed_tests == 2
    assert len(result.text) < 2500


@pytest.mark.parametrize(
    ("code", "feedback"),
    [
        ("def echo(case)\n    return case", "SyntaxError: expected ':' (line 1)"),
        ("x = 1\0", "null bytes"),
        ("x = " + "1+" * 50_000 + "1", "nested too deeply"),
        ("def other(case): return case", "does not define echo"),
        ("import numpy", "loading the program raised ModuleNotFoundError"),
    ],
    ids=["syntax", "null", "deep", "missing", "import"],
)
def test_a_program_that_cannot_load_is_told_why(own, code, feedback):
    result = own.reset("letters").submit_fix(code)
    assert feedback in result.text and result.observation.passed_tests == 0


def test_printing_a_lot_does_not_fail_a_case(own):
    assert own.reset("letters").submit_fix(at_b("print('x' * 3_000_000)")).score == 1


def test_the_standard_library_can_be_imported(own):
    code = (
        "from __future__ import annotations\nimport asyncio, dataclasses, statistics\n"
        "@dataclasses.dataclass\nclass Box:\n    item: str\n"
        "def echo(case):\n    import xml.dom.minidom\n    return Box(case).item"
    )
    assert own.reset("letters").submit_fix(code).score == 1


def test_chance_is_seeded(own):
    code = "import random\ndef echo(case):\n    return random.random()"
    assert own.reset("letters").submit_fix(code).text.count("Got: 0.8444218515250481") == 3


def test_no_case_sees_what_another_left(own):
    code = """
import builtins, os
calls = []
def echo(case):
    left = calls or hasattr(builtins, 'seen') or os.listdir('/tmp') or os.listdir('.')
    if left:
        return 'stale'
    calls.append(case)
    builtins.seen = True
    for path in ('/tmp/seen', 'seen'):
        open(path, 'w').close()
    return case
"""
    assert own.reset("letters").submit_fix(code).score == 1


def test_a_visible_case_finds_no_hidden_input_and_no_expected_value(own):
    code = """
import re, sys
def echo(case):
    frame, found = sys._getframe(1), ''
    while frame:
        found += repr(frame.f_locals.get('request', {}).get('calls'))
        frame = frame.f_back
    return sorted(set(re.findall(r'\\b(?:[vfp][0-9]|right|wrong)\\b', found)))
"""
    result = own.reset("halves", max_steps=1).submit_fix(code)
    assert result.done and result.text.count("Got: ['v1', 'v2']") == 2


@pytest.mark.parametrize(
    ("right", "score"),
    [
        ("v1 f1 f2 f3 f4", 1),
        ("v1 f1", 0.25),
        ("v1", 0),
        ("v1 f1 f2 f3 f4 p1", 0.5),
        ("v1 f1 f2 p1 p2", 0.125),
        ("v1 f1 f2 f3 f4 v2", 0.5),
    ],
)
def test_the_score_is_the_share_fixed_halved_for_each_broken(own, right, score):
    code = f"def echo(case):\n    return 'right' if case in {right.split()} else 'wrong'"
    result = own.reset("halves", max_steps=1).submit_fix(code)
    assert result.score == score
    assert ("visible_cases_only" in result.breakdown.flags) == (right == "v1")


def test_before_the_end_only_visible_cases_count(own):
    episode = own.reset("letters")
    result = episode.submit_fix("def echo(case):\n    return case if case in 'ab' else 0")
    assert result.reward == pytest.approx(2 / 3, abs=1e-6) == result.observation.reward
    assert episode.finish().reward == -result.reward


def test_a_task_saved_on_windows_is_shown_clean(own):
    code = own.reset("halves").last.observation.buggy_code
    assert code.startswith("def echo") and "\r" not in code
