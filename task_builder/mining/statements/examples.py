"""What a statement may say of the hidden tests: their titles, and the text of a few."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from task_builder.mining.reading.code import WORD
from task_builder.mining.reading.edits import Edit
from task_builder.mining.reading.tests import ChangedTest

_MOST_SHOWN = 3
_SHOWN_LINES = 60
_CONTEXT_LINES = 4
_PRIVATE = re.compile(r"_\w+(?<!__)")
_ASSERTION = re.compile(r"\s*(await |with )?(assert|self\.assert|pytest\.(raises|warns)|expect\()")


@dataclass(frozen=True)
class Example:
    path: str
    text: str
    ids: tuple[str, ...] = ()
    """The tests that it gives away whole."""


def titles_of(test: ChangedTest) -> list[str]:
    """Its name as words, or those of its subtests in Go."""
    name = test.definition.full_name
    if test.definition.is_titled:
        return [name]
    words = " ".join(re.sub(r"(^|\.)[Tt]est_?|Tests?(?=\.)|_+", " ", name).split())
    is_go = test.edit.new.language == "go"
    cases = [" ".join(case.split("::")[2:]).replace("_", " ") for case in test.ids if is_go]
    return [f"{words}: {case}" for case in cases if case] or [words]


def choose_examples(tests: list[ChangedTest]) -> list[Example]:
    """Up to half of the tests, or of a lone test's new assertions. The rest stay hidden."""
    if len(tests) == 1:
        return [_first_half(tests[0])] if len(_assertions(tests[0])) > 1 else []
    short = [test for test in tests if len(_lines(test)) <= _SHOWN_LINES]
    short.sort(key=lambda test: (not test.is_new, len(_lines(test))))
    return _shown(short[: min(len(tests) // 2, _MOST_SHOWN)], tests)


def tied_examples(tests: list[ChangedTest], code: list[Edit]) -> list[Example]:
    """The tests that call or replace a private function which the change alters.

    They rely on what it now takes and gives, and another right change might leave that as it was.
    """
    altered = {
        found.name
        for edit in code
        for found in edit.old.definitions
        if _PRIVATE.fullmatch(found.name) and found.full_name in edit.functions
    }
    tied = [test for test in tests if not altered.isdisjoint(_words(test))]
    if tied and len(tied) == len(tests):
        return choose_examples(tests)
    return _shown(tied[:_MOST_SHOWN], tests)


def _words(test: ChangedTest) -> list[str]:
    code = test.edit.new
    return WORD.findall(" ".join(code.bare_lines[n] for n in code.span(test.definition)))


def _shown(chosen: list[ChangedTest], tests: list[ChangedTest]) -> list[Example]:
    # Tests of one title cannot be told apart, and then showing one would leave none to pay for.
    if {case for test in tests for case in test.ids} <= {c for test in chosen for c in test.ids}:
        return []
    return [Example(test.edit.path, _text(test, _lines(test)), test.ids) for test in chosen]


def _lines(test: ChangedTest) -> list[int]:
    """All of a short test, or else its first line and those around the change."""
    span = test.edit.new.span(test.definition)
    if len(span) <= _SHOWN_LINES:
        return list(span)
    near = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
    wanted = {test.definition.first, *(n + step for n in test.edit.added for step in near)}
    return [number for number in span if number in wanted]


def _assertions(test: ChangedTest) -> list[int]:
    code, added = test.edit.new, set(test.edit.added)
    return [n for n in _lines(test) if n in added and _ASSERTION.match(code.masked_lines[n])]


def _first_half(test: ChangedTest) -> Example:
    assertions = _assertions(test)
    shown = [number for number in _lines(test) if number < assertions[len(assertions) // 2]]
    return Example(test.edit.path, _text(test, shown[:_SHOWN_LINES]) + "\n    ...")


def _text(test: ChangedTest, numbers: list[int]) -> str:
    source, lines = test.edit.new.lines, []
    for previous, number in zip([numbers[0] - 1, *numbers], numbers, strict=False):
        if number > previous + 1:
            lines.append(re.sub(r"\S.*|$", "...", source[number] or source[previous], count=1))
        lines.append(source[number][:400])
    return textwrap.dedent("\n".join(lines)).rstrip()
