"""The tests and assertions in a file for jest, vitest, mocha with chai, or `node:test`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from language_support.spoiling import Assertion, Definition, Edit, Span, Text

_TEST = re.compile(r"(?:(?<![\w.$])|\bt\.)(?:it|test|specify)(?:\.(?:only|concurrent|(each)))?\(")
_BODY = re.compile(
    r"(?:async\s*)?(?:function\s*\w*\s*\([^()]*\)|(?:\([^()]*\)|\w+)\s*=>)\s*\{", re.ASCII
)
_EXPECT = re.compile(r"(?<![\w.$])expect\(")
_EQUAL_TO = re.compile(
    r"\s*\.(?:toBe|toEqual|toStrictEqual|toHaveLength|to(?:\.(?:be|deep))*\.(?:equals?|eql?))\("
)
_SHOULD_EQUAL = re.compile(r"\.should(?:\.(?:be|deep))*\.(?:equal|eql)\(")
_ASSERT = re.compile(
    r"(?:\bassert(?:\.strict)?(?:\.|(?=\())|^[ \t]*(?:t\.)?(?=\w+[eE]qual\())(\w*)\(", re.MULTILINE
)
_EQUALITY = re.compile(r"equal|(strict|deep|deepStrict)Equal")
_NEVER_THROWS, _OPPOSITE, _UNEQUAL = "(() => [@].length)", "!(@)", "({ value: (@), count: 1 })"
_SUBJECTS = {
    re.compile(
        r"\s*\.(toBe(Truthy|Falsy|Null|Undefined)|to\.be\.(true|false|null|ok))\b"
    ): _OPPOSITE,
    re.compile(r"\s*\.(toThrow(Error)?|to\.throw)\("): _NEVER_THROWS,
    re.compile(r"\s*\.toMatch(Inline)?Snapshot\("): _UNEQUAL,
}
_FIRST_ARGUMENT = {"": _OPPOSITE, "ok": _OPPOSITE, "isTrue": _OPPOSITE, "throws": _NEVER_THROWS}


class JavaScriptSpoiler:
    not_code = re.compile(
        r"""(?P<comment>//.*|/\*[\s\S]*?\*/)|(["'])(?:\\[\s\S]|(?!\2)[^\\\n])*+\2"""
        r"|`(?:\\[\s\S]|[^\\`])*+`"
        r"|(?:(?<=[(,=:\[])|(?<=[,=:] ))"
        r"/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n\[])++/(?=[a-z.]|\s*[,;)])"
    )

    def names_of(self, test: str) -> Sequence[str]:
        return test.split("::")[1:][-1:]

    def definitions(self, text: Text) -> Iterator[Definition]:
        for found in _TEST.finditer(text.code):
            arguments, end = text.arguments(found.end() - 1)
            if found[1] and text.code.startswith("(", end):
                arguments, end = text.arguments(end)
            bodies = (_BODY.match(text.code, *argument) for argument in arguments[1:])
            if body := next(filter(None, bodies), None):
                is_plain = not found[1] and re.fullmatch('"_*"', text.code[slice(*arguments[0])])
                title = re.sub(r"\\(.)", r"\1", text.of(arguments[0])[1:-1])
                # The condition keeps TypeScript from calling the rest unreachable.
                failure = f" if ([].length === 0) throw new Error('{text.marker}');"
                yield Definition(
                    (title,) if is_plain else (),
                    Span(found.start(), end),
                    Edit(body.end(), body.end(), failure),
                )

    def assertions(self, text: Text) -> Iterator[Assertion]:
        for span, wrong, operand in (*_expects(text), *_shoulds(text), *_asserts(text)):
            probe = f"(() => {{ if ([].length === 0) throw new Error('{text.marker}'); }})() || (@)"
            yield Assertion(span, wrong, text.around(operand, probe))


_Found = tuple[Span, Edit, Span]


def _unequal(text: Text, operands: Sequence[Span]) -> Edit:
    is_pattern = (text.whole[operand.start] == "/" for operand in operands)
    return (None if any(is_pattern) else text.nearby(operands)) or text.around(
        operands[0], _UNEQUAL
    )


def _expects(text: Text) -> Iterator[_Found]:
    for found in _EXPECT.finditer(text.code):
        subjects, end = text.arguments(found.end() - 1)
        if matcher := _EQUAL_TO.match(text.code, end):
            expected, end = text.arguments(matcher.end() - 1)
            for operand in expected[:1]:
                yield Span(found.start(), end), _unequal(text, [operand]), operand
            continue
        for pattern, form in _SUBJECTS.items():
            if subjects and (matcher := pattern.match(text.code, end)):
                yield (
                    Span(found.start(), matcher.end()),
                    text.around(subjects[0], form),
                    subjects[0],
                )


def _shoulds(text: Text) -> Iterator[_Found]:
    for found in _SHOULD_EQUAL.finditer(text.code):
        expected, end = text.arguments(found.end() - 1)
        for operand in expected[:1]:
            yield Span(found.start(), end), _unequal(text, [operand]), operand


def _asserts(text: Text) -> Iterator[_Found]:
    for found in _ASSERT.finditer(text.code):
        arguments, end = text.arguments(found.end() - 1)
        span = Span(found.start(), end)
        if _EQUALITY.fullmatch(found[1]) and len(arguments) > 1:
            yield span, _unequal(text, arguments[1::-1]), arguments[1]
        elif found[1] in _FIRST_ARGUMENT and arguments:
            yield span, text.around(arguments[0], _FIRST_ARGUMENT[found[1]]), arguments[0]
