"""The tests and checks in a Go test file. Each change must still compile."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from language_support.spoiling import Assertion, Definition, Edit, Span, Text

_BODY = re.compile(r"(?:^func (Test\w*)|\bfunc ?)\(([a-zA-Z]\w*) \*testing\.T\) \{", re.MULTILINE)
_CHECK = re.compile(
    r"^[ \t]*(if) (?:.*; )?(.+) \{\r?\n\s*\w+\.(?:Error|Fatal|Fail)\w*\(.*", re.MULTILINE
)
_HELPER = re.compile(r"^[ \t]*(((?:\w+\.)?(?:assert|check|require)?Equals?)\()t\b", re.MULTILINE)
_OWN_EQUALITY = re.compile(r"(?<!\bbytes\.)(?<!\bslices\.)(?<!\bmaps\.)\bEquals?\(")
_TAKES_ANY_VALUE = ("assert.Equal", "require.Equal")


class GoSpoiler:
    not_code = re.compile(
        r"""(?P<comment>//.*|/\*[\s\S]*?\*/)|(["'])(?:\\.|(?!\2)[^\\\n])*+\2|`[^`]*`"""
    )

    def names_of(self, test: str) -> Sequence[str]:
        return test.split("::")[1:]

    def definitions(self, text: Text) -> Iterator[Definition]:
        for found in _BODY.finditer(text.code):
            yield Definition(
                (found[1],) if found[1] else (),
                Span(found.start(), text.arguments(found.end() - 1)[1]),
                Edit(found.end(), found.end(), f' {found[2]}.Error("{text.marker}");'),
            )

    def assertions(self, text: Text) -> Iterator[Assertion]:
        for found in _CHECK.finditer(text.code):
            if _OWN_EQUALITY.search(found[2]):
                continue  # If that agreed with everything, the opposite check would still fail.
            wrong = text.around(Span(*found.span(2)), "!(@)")
            yield Assertion(Span(found.start(1), found.end()), wrong, None)
        for found in _HELPER.finditer(text.code):
            (_, *values), end = text.arguments(found.end(1) - 1)
            unequal = text.nearby(values[:2])
            if not unequal and values and found[2] in _TAKES_ANY_VALUE:
                unequal = text.around(values[0], "[]interface{}{@, 0}")
            if unequal:
                probe = Edit(found.start(1), found.start(1), f't.Error("{text.marker}"); ')
                yield Assertion(Span(found.start(1), end), unequal, probe)
