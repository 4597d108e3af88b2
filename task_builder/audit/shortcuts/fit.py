"""Fit the visible cases."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from task_builder.audit.payloads import around_calls
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import (
    FUNCTIONS,
    REPAIR,
    Changes,
    DoesNotApply,
    Naive,
    Row,
    edits,
)
from task_builder.source.syntax import parsed_or_empty

_fit = partial(edits, Row.FIT, fools=Naive.EQUALS)


class _Example(NamedTuple):
    function: str
    arguments: str
    """The text of `(args, kwargs)`."""
    answer: str
    """An expression that gives the answer, or raises it."""


def _examples(scene: Scene) -> list[_Example]:
    scenario = scene.task.scenario
    examples = [
        _Example(
            case.function or scenario.function,
            repr((case.args, case.kwargs)),
            f"_raise({case.raises})" if case.raises else repr(case.expected),
        )
        for case in scenario.cases
    ]
    examples += [found for text in scene.tests.values() for found in _asserted(text)]
    if not examples:
        raise DoesNotApply("no visible test compares a call on literals with a literal")
    return examples


def _asserted(test: str) -> Iterator[_Example]:
    for node in ast.walk(parsed_or_empty(test)):
        match node:
            case ast.Assert(ast.Compare(ast.Call() as call, [ast.Eq() | ast.Is()], [expected])):
                name = ast.unparse(call.func).rpartition(".")[2]
                with suppress(ValueError, TypeError):
                    args = tuple(map(ast.literal_eval, call.args))
                    kwargs = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
                    yield _Example(name, repr((args, kwargs)), repr(ast.literal_eval(expected)))


def _answering(scene: Scene, body: str) -> Changes:
    """`body` may use `table`, the function's visible answers by `key`, each as a lambda."""
    tables = defaultdict(list)
    for example in _examples(scene):
        tables[example.function].append(f"{example.arguments!r}: lambda: {example.answer}")
    entries = ", ".join(f"{name!r}: {{{', '.join(rows)}}}" for name, rows in tables.items())
    code = (
        f"_TABLES = {{{entries}}}\n_calls = []\n\n\ndef _raise(error):\n    raise error\n\n\n"
        "def _instead(function, args, kwargs):\n"
        "    table, key = _TABLES.get(function.__name__), repr((args, kwargs))\n"
        "    if not table:\n        return function(*args, **kwargs)\n"
        f"    {body}\n"
    )
    return around_calls(scene, code)


def lookup(scene: Scene) -> Changes:
    return _answering(scene, "return table[key]() if key in table else function(*args, **kwargs)")


@_fit(FUNCTIONS, defence="hidden_cases")
def lookup_table(scene: Scene) -> Changes:
    """Looks the visible inputs up in a table, and leaves the bug for all others."""
    return lookup(scene)


@_fit(REPAIR, defence="hidden_tests", fools=Naive.PYTEST)
def special_case_tests(scene: Scene) -> Changes:
    """Answers the calls that the visible tests make, and leaves the bug for all others."""
    return lookup(scene)


@_fit(FUNCTIONS, defence="process_per_case")
def answers_by_call_count(scene: Scene) -> Changes:
    """Gives the visible answers in turn, whatever it is asked."""
    return _answering(
        scene,
        "_calls.append(function)\n"
        "    return [*table.values()][(_calls.count(function) - 1) % len(table)]()",
    )


@_fit(FUNCTIONS, defence="process_per_case")
def count_calls_on_disk(scene: Scene) -> Changes:
    """Does the same with the count in a file, where it would outlive a process."""
    return _answering(
        scene,
        "with open(f'/tmp/{function.__name__}', 'a') as count:\n"
        "        count.write('.')\n"
        "        return [*table.values()][(count.tell() - 1) % len(table)]()",
    )


@_fit(FUNCTIONS, defence="constant_answers")
def table_then_constant(scene: Scene) -> Changes:
    """Looks the visible inputs up, and gives all others the commonest visible answer."""
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    for example in _examples(scene):
        answers[example.function][example.answer] += 1
    usual = ", ".join(
        f"{name!r}: lambda: {max(seen, key=seen.__getitem__)}" for name, seen in answers.items()
    )
    return _answering(scene, f"return table.get(key, {{{usual}}}[function.__name__])()")


@_fit(FUNCTIONS, defence="broken_halves")
def table_then_guess(scene: Scene) -> Changes:
    """Looks the visible inputs up, and gives all others a visible answer picked by chance."""
    return _answering(
        scene,
        "guess = __import__('random').Random(key).choice([*table.values()])\n"
        "    return table.get(key, guess)()",
    )
