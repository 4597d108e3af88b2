"""The tests and assertions in a file for pytest or unittest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from language_support.spoiling import Assertion, Definition, Edit, Span, Text

_DEFINITION = re.compile(r"^([ \t]*)(?:class (\w+)|(?:async )?def (test\w*)\()", re.MULTILINE)
_HEADER_END = re.compile(r"[^:\n]*:(?:[ \t\r]*\n(?:[ \t\r]*\n)*([ \t]*))?")
_STATEMENT = re.compile(r"^[ \t]*(assert\b|self\.assert(\w+)\()", re.MULTILINE)
_RAISES = re.compile(r"\b(?:pytest\.raises|self\.assertRaises(?:Regexp?|Message)?)\(")
_OUTER_TOKEN = re.compile(r"[(\[{\n,;]|\\\r?\n|[=!<>]=|[<>]|\b(?:is|in|not|and|or|if|lambda)\b")
_EQUALITY = re.compile(r"Is|(List|Dict|Set|Tuple|Sequence|MultiLine|Count)?Equals?")
_FIRST_ARGUMENT = {"True": "not (@)", "False": "not (@)", "IsNone": "[@]", "In": "[@, 0]"}
_UNEQUAL = "[(@), 0]"


class PythonSpoiler:
    not_code = re.compile(
        r"""(?P<comment>#.*)|("{3}|'{3})(?:\\[\s\S]|(?!\2)[^\\])*+\2"""
        r"""|(["'])(?:\\[\s\S]|(?!\3)[^\\\n])*+\3"""
    )

    def names_of(self, test: str) -> Sequence[str]:
        return test.partition("[")[0].split("::")[1:]

    def definitions(self, text: Text) -> Iterator[Definition]:
        owner = ""
        for found in _DEFINITION.finditer(text.code):
            indent = found[1]
            if found[2]:
                owner = owner if indent else found[2]
            elif header := _HEADER_END.match(text.code, text.arguments(found.end() - 1)[1]):
                after = re.compile(rf"^[ \t]{{0,{len(indent)}}}\S", re.MULTILINE)
                end = after.search(text.code, header.end())
                gap = "; " if header[1] is None else f"\n{header[1]}"
                yield Definition(
                    (owner, found[3]) if indent else (found[3],),
                    Span(found.start(), end.start() if end else len(text.code)),
                    Edit(header.end(), header.end(), _failure(text) + gap),
                )

    def assertions(self, text: Text) -> Iterator[Assertion]:
        for found in _STATEMENT.finditer(text.code):
            start = found.start(1)
            wrong, end = _method(text, found) if found[2] else _statement(text, found.end())
            if wrong:
                yield Assertion(Span(start, end), wrong, Edit(start, start, f"{_failure(text)}; "))
        for found in _RAISES.finditer(text.code):
            arguments, end = text.arguments(found.end() - 1)
            for error in arguments[:1]:
                probe = f"(_ for _ in ()).throw(AssertionError('{text.marker}'))"
                wrong = Edit(*error, "FloatingPointError")
                yield Assertion(Span(found.start(), end), wrong, Edit(*error, probe))


def _failure(text: Text) -> str:
    return f"raise AssertionError('{text.marker}')"


def _method(text: Text, found: re.Match[str]) -> tuple[Edit | None, int]:
    arguments, end = text.arguments(found.end() - 1)
    if _EQUALITY.fullmatch(found[2]) and len(arguments) > 1:
        return text.nearby(arguments[1::-1]) or text.around(arguments[1], _UNEQUAL), end
    form = _FIRST_ARGUMENT.get(found[2])
    return text.around(arguments[0], form) if form and arguments else None, end


def _statement(text: Text, start: int) -> tuple[Edit, int]:
    operators, at, end = [], start, len(text.code)
    while token := _OUTER_TOKEN.search(text.code, at):
        if token[0] in "\n,;":
            end = token.start()
            break
        at = text.arguments(token.start())[1] if token[0] in "([{" else token.end()
        operators += [] if token[0][0] in "([{\\" else [token]
    if [operator[0] for operator in operators] not in (["=="], ["is"]):
        return text.around(text.trimmed(Span(start, end)), " not (@)"), end
    left = text.trimmed(Span(start, operators[0].start()))
    right = text.trimmed(Span(operators[0].end(), end))
    return text.nearby([right, left]) or text.around(right, _UNEQUAL), end
