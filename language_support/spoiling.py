"""Where a test file can be changed so that its tests must fail.

The places are found by searching the task's own tests, and never by parsing them. A place may be
misjudged, so whoever uses one must confirm it by running.
"""

from __future__ import annotations

import random
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

_BRACKET_OR_COMMA = re.compile(r"[()\[\]{},]")
_VALUE = re.compile(
    r'(?<![\w.])(?:\d{1,9}(?:\.\d+)?|[Tt]rue|[Ff]alse)(?![\w.])|"_*"(?!\s*:|_)', re.ASCII
)
_ONLY_DATA = re.compile(r"(?:[\s()\[\]{},:-]|\w++\s*:|None|null)*+")
_OPPOSITES = {"True": "False", "False": "True", "true": "false", "false": "true"}


class Span(NamedTuple):
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Definition:
    """The body of a test."""

    names: tuple[str, ...]
    """How its id ends. Empty if that is computed."""
    span: Span
    failure: Edit
    """Makes it fail at once, with the marker as its message."""


@dataclass(frozen=True)
class Assertion:
    span: Span
    wrong: Edit
    """Makes it expect something else."""
    probe: Edit | None
    """Makes the test fail with the marker when it gets here, without the assertion's help."""


@dataclass(frozen=True)
class Text:
    whole: str
    code: str
    """The same length, with comments blank and each string as `"___"`."""
    chance: random.Random
    marker: str

    def of(self, span: Span) -> str:
        return self.whole[span.start : span.end]

    def arguments(self, opening: int) -> tuple[list[Span], int]:
        """What lies between the commas of the bracket at `opening`, and where that bracket ends."""
        spans, depth, start = [], 0, opening + 1
        for found in _BRACKET_OR_COMMA.finditer(self.code, opening):
            depth += (found[0] in "([{") - (found[0] in ")]}")
            if depth == 0 or (depth == 1 and found[0] == ","):
                spans.append(self.trimmed(Span(start, found.start())))
                start = found.end()
            if depth == 0:
                return [span for span in spans if span.start < span.end], start
        return [], opening + 1

    def trimmed(self, span: Span) -> Span:
        part = self.code[span.start : span.end]
        return Span(span.end - len(part.lstrip()), span.start + len(part.rstrip()))

    def nearby(self, spans: Iterable[Span]) -> Edit | None:
        """Changes one value in the first of these that is plain data, to look like any other."""
        for span in spans:
            values = list(_VALUE.finditer(self.code, *span))
            rest = _VALUE.sub("", re.sub(r'"_*"\s*:', "", self.code[span.start : span.end]))
            if values and _ONLY_DATA.fullmatch(rest):
                value = Span(*self.chance.choice(values).span())
                return Edit(*value, self._other_than(self.of(value)))
        return None

    def around(self, span: Span, form: str) -> Edit:
        """`form` has `@` where the present text goes."""
        return Edit(*span, form.replace("@", self.of(span), 1))

    def _other_than(self, value: str) -> str:
        if value in _OPPOSITES:
            return _OPPOSITES[value]
        if value[0].isdigit():
            whole, point, fraction = value.partition(".")
            return f"{int(whole) + self.chance.randint(1, 9)}{point}{fraction}"
        quote = 3 if len(value) >= 6 and value[:3] == value[0] * 3 else 1
        return value[:-quote] + self.chance.choice(string.ascii_lowercase) + value[-quote:]


class Spoiler(Protocol):
    not_code: re.Pattern[str]
    """Matches comments, as the group `comment`, and strings."""

    def definitions(self, text: Text) -> Iterator[Definition]: ...

    def assertions(self, text: Text) -> Iterator[Assertion]: ...

    def names_of(self, test: str) -> Sequence[str]:
        """The names in a test's id that its definition has."""


def text_of(source: str, spoiler: Spoiler, seed: bytes, marker: str) -> Text:
    def masked(found: re.Match[str]) -> str:
        size = len(found[0])
        return re.sub(".", " ", found[0]) if found["comment"] else f'"{"_" * (size - 2)}"'

    return Text(source, spoiler.not_code.sub(masked, source), random.Random(seed), marker)


def edited(source: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, only the first is made."""
    parts: list[str] = []
    done = 0
    for edit in sorted(set(edits)):
        if edit.start >= done:
            parts += source[done : edit.start], edit.text
            done = edit.end
    return "".join([*parts, source[done:]])
