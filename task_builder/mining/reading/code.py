"""A file's strings, comments and definitions, told from its text and its indentation.

No parser sees a project's code outside the jail, and old commits need not suit today's parsers.
What is found here only informs a statement, and no grade depends on it.
"""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

WORD = re.compile(r"[^\W\d]\w*")

_LINE_CHARS = 400
_SIGNATURE_LINES = 60
_QUOTED = r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_SLASHES = r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
_TOKENS = {
    "python": r"(?P<comment>#[^\n]*)|'''(?:\\.|[^\\])*?(?:'''|\\?\Z)"
    + r'|"""(?:\\.|[^\\])*?(?:"""|\\?\Z)'
    + _QUOTED,
    "go": _SLASHES + r"|`[^`]*`?" + _QUOTED,
    # The last is a regular expression, which can stand only where a value may begin.
    "javascript": _SLASHES
    + r"|`(?:\\.|[^`\\])*`?"
    + _QUOTED
    + r"|(?:(?<=[(,=:!&|])|(?<=[(,=:!&|] ))/(?:\\.|[^/\\\n]){1,300}/",
}
_FUNCTION_VALUE = r"(?:async )?(?:function\b|\(.*\)(?::.*)? =>|\w+ =>)"
_HEADERS = {
    "python": [r"(?:async )?(?:def|(?P<type>class)) +(?P<name>\w+)"],
    "go": [
        r"func (?:\((?:\w+ )?\*?(?P<owner>\w+)[^)]*\) )?(?P<name>\w+)[(\[]",
        r"(?P<type>type) (?P<name>\w+)",
    ],
    "javascript": [
        r"(?P<title>test|it|(?P<type>describe))(?:\.\w+)*[(`]",
        r"(?:(?:export|default|declare|abstract|async) )*"
        r"(?:function\*?|(?P<type>class|interface|enum|type)) +(?P<name>[\w$]+)",
        r"(?:(?:export|const|let|var|static) )*(?:[\w$]+\.)*(?P<name>[\w$]+) ?[=:] ?"
        + _FUNCTION_VALUE,
        r"(?:(?:public|private|protected|static|async|override|get|set) )*"
        r"(?!(?:if|for|while|switch|catch|function|return)\b)(?P<name>#?[\w$]+)(?:<.*>)?"
        r"(?:\((?:(?!=>|function).)*\)(?::.*)? ?\{$|(?P<only_in_type>\($))",
    ],
}
_JOINS = re.compile(r"\s*(\+\s*)?[rbfRBF]{0,2}")


@dataclass
class Literal:
    """A string, with any that are joined to it."""

    start: int
    end: int
    text: str


@dataclass(eq=False)
class Definition:
    name: str
    """For a JavaScript test, its title."""
    first: int
    """Lines are counted from 0. Decorators come before this one."""
    owner: Definition | None
    is_type: bool = False
    is_titled: bool = False
    receiver: str = ""
    last: int = field(init=False, default=0)

    @property
    def full_name(self) -> str:
        prefix = self.owner.full_name if self.owner else self.receiver
        return f"{prefix}{' ' if self.is_titled else '.'}{self.name}" if prefix else self.name

    @property
    def is_local(self) -> bool:
        """Whether it lies within a function."""
        return bool(self.owner and (not self.owner.is_type or self.owner.is_local))

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)


class Code:
    """`text`, `bare` and `masked` have the same length and the same lines."""

    def __init__(self, text: str, language: str) -> None:
        self.language = "javascript" if language == "typescript" else language
        self.text = text
        self.lines = text.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self.literals: list[Literal] = []
        """Without docstrings."""
        self._docstrings: dict[int, str] = {}
        self.bare, self.masked = self._scan() if self.language else (text, text)
        """Without comments and docstrings, and also without the insides of strings."""
        self.bare_lines, self.masked_lines = self.bare.split("\n"), self.masked.split("\n")

    def line_at(self, position: int) -> int:
        return bisect.bisect_right(self._starts, position) - 1

    @functools.cached_property
    def words(self) -> frozenset[str]:
        """Its names, and the strings that could be names."""
        keys = (literal.text for literal in self.literals if literal.text.isidentifier())
        return frozenset(WORD.findall(self.masked)).union(keys)

    @functools.cached_property
    def definitions(self) -> list[Definition]:
        """Each ends before the next line that is indented no further and closes no bracket."""
        found: list[Definition] = []
        unfinished: list[tuple[int, Definition]] = []
        latest = 0
        for number, line in enumerate(self.masked_lines):
            content = line.strip()
            if content:
                margin = len(line) - len(line.lstrip()) + (content[0] in ")]}")
                while unfinished and margin <= unfinished[-1][0]:
                    unfinished.pop()[1].last = latest
                owner = unfinished[-1][1] if unfinished else None
                if definition := self._header(number, content, owner):
                    found.append(definition)
                    unfinished.append((margin, definition))
            if self.bare_lines[number].strip():
                latest = number
        for _, definition in unfinished:
            definition.last = latest
        return found

    def around(self, line: int) -> list[Definition]:
        """The definitions that hold a line, from the outermost inwards."""
        return [found for found in self.definitions if found.first <= line <= found.last]

    def span(self, definition: Definition) -> range:
        """Its lines, with its decorators."""
        lines, first = self.masked_lines, definition.first
        margin = len(lines[first]) - len(lines[first].lstrip())
        for number in range(first - 1, -1, -1) if self.language == "python" else ():
            content = lines[number].lstrip()
            if content and len(lines[number]) - len(content) <= margin and content[0] not in ")]":
                if content[0] != "@":
                    break
                first = number
        return range(first, definition.last + 1)

    def signature(self, definition: Definition) -> str:
        text = " ".join(self.bare[self._starts[definition.first] : self._body(definition)].split())
        return re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", text)

    def documentation(self, definition: Definition) -> str:
        if self.language == "python":
            header_end = self.line_at(self._body(definition))
            return self._docstrings.get(header_end + 1, "")
        above = itertools.takewhile(self._is_comment, range(definition.first - 1, -1, -1))
        lines = [self.lines[number].strip() for number in above][::-1]
        return "\n".join(re.sub(r"^(/\*+|\*/|\*|//) ?| ?\*/$", "", line) for line in lines).strip()

    def _is_comment(self, line: int) -> bool:
        return bool(self.lines[line].strip()) and not self.bare_lines[line].strip()

    def _scan(self) -> tuple[str, str]:
        bare, masked, position, depth = [], [], 0, 0
        for token in re.finditer(_TOKENS[self.language], self.text, re.DOTALL):
            between, text = self.text[position : token.start()], token[0]
            depth += sum(map(between.count, "([{")) - sum(map(between.count, ")]}"))
            blank = re.sub(r"[^\n]", " ", text)
            is_prose = bool(token["comment"]) or (depth == 0 and self._is_docstring(token))
            if is_prose and not token["comment"]:
                self._docstrings[self.line_at(token.start())] = text[3:-3]
                between = between.rstrip("ruRU").ljust(len(between))
            elif not is_prose:
                self._take_literal(token, between)
            bare += [between, blank if is_prose else text]
            masked += [between, blank if is_prose else '"' + blank[1:]]
            position = token.end()
        rest = self.text[position:]
        return "".join(bare) + rest, "".join(masked) + rest

    def _is_docstring(self, token: re.Match[str]) -> bool:
        if not token[0].startswith(('"""', "'''")):
            return False
        before = self.text[self._starts[self.line_at(token.start())] : token.start()]
        return self.language == "python" and not before.strip().strip("ruRU")

    def _take_literal(self, token: re.Match[str], between: str) -> None:
        quotes = 3 if token[0].startswith(('"""', "'''")) else 1
        text = token[0][quotes:-quotes]
        last = self.literals[-1] if self.literals else None
        if last and last.end + len(between) == token.start() and _JOINS.fullmatch(between):
            last.end, last.text = token.end(), last.text + text
        else:
            self.literals.append(Literal(token.start(), token.end(), text))

    def _header(self, number: int, content: str, owner: Definition | None) -> Definition | None:
        for pattern in _HEADERS.get(self.language, ()) if len(content) <= _LINE_CHARS else ():
            if match := re.match(pattern, content):
                parts = match.groupdict()
                if parts.get("only_in_type") and not (owner and owner.is_type):
                    continue
                is_titled = bool(parts.get("title"))
                name = self._title(number) if is_titled else match["name"]
                receiver = parts.get("owner") or ""
                return Definition(name, number, owner, bool(parts.get("type")), is_titled, receiver)
        return None

    def _title(self, line: int) -> str:
        """The first string of the call, or of the second call in `test.each(table)(title)`."""
        start = self._starts[line]
        if ".each" in self.masked_lines[line]:
            second = re.compile(r'[)"]\s*\(\s*"').search(self.masked, start)
            start = second.start() + 1 if second else start
        index = bisect.bisect_left(self.literals, start, key=lambda literal: literal.start)
        return self.literals[index].text if index < len(self.literals) else ""

    def _body(self, definition: Definition) -> int:
        """Where its header ends."""
        opener = r":" if self.language == "python" else r"\{(?!\})|\{\}\s*$|=>|;|\n"
        for position, mark, depth in self._marks(definition, opener):
            if depth == 0 and mark not in "([)]}":
                return position
        return self._starts[definition.first + 1] - 1

    def _marks(self, definition: Definition, opener: str) -> Iterator[tuple[int, str, int]]:
        end = self._starts[min(definition.first + _SIGNATURE_LINES, len(self.lines))]
        marks, depth = re.compile(rf"{opener}|[(\[)\]]", re.MULTILINE), 0
        for mark in marks.finditer(self.masked, self._starts[definition.first], end):
            yield mark.start(), mark[0], depth
            depth += (mark[0] in "([") - (mark[0] in ")]")


@functools.lru_cache(maxsize=256)
def read_code(data: bytes, language: str) -> Code:
    """A file in no known language is plain text, with no strings or definitions."""
    return Code(data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"), language)
