"""Fingerprints of docstrings and comments, to tell one that was mended from one that was cut."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from functools import cached_property

from .facts import Issue, Prose
from .source import Definition, Source, hashed

_WORD = re.compile(r"[^\W\d_]{2,}")
_ARGUMENTS = re.compile(r"^\s*(Keyword )?Arg(ument)?s:\s*$", re.MULTILINE)
_ABOUT_A_COMMENT = ("E26", "E114", "E115", "E116")
_ABOUT_A_LINE = ("E501", "W505", "W291", "W191", "E101")
_FEWEST_WORDS = 3


def _words(text: str) -> frozenset[int]:
    return hashed(_WORD.findall(text.lower()))


def _is_code(comment: str) -> bool:
    text = comment.lstrip("# ").rstrip()
    try:
        ast.parse(text[:300] + " pass" * text.endswith(":"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


class Writing:
    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def _comments(self) -> dict[int, str]:
        """By line. A `#` starts a comment unless it lies in a string."""
        lines = self.source.lines
        string_ends: dict[int, int] = {}
        for node in self.source.every(ast.Constant):
            if isinstance(node.value, str | bytes) and (last := node.end_lineno):
                string_ends.update(dict.fromkeys(range(node.lineno, last), 1 << 30))
                string_ends[last] = max(string_ends.get(last, 0), node.end_col_offset or 0)
        rests = (
            (number, line.encode()[string_ends.get(number, 0) :].partition(b"#")[2])
            for number, line in enumerate(lines, 1)
            if "#" in line
        )
        return {number: rest.decode() for number, rest in rests if rest.strip()}

    @cached_property
    def _comments_by_scope(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for number, comment in self._comments.items():
            found[self.source.scope_at(number)].append(comment)
        return found

    def of(self, scope: str, node: Definition | ast.Module) -> Prose:
        text = ast.get_docstring(node, clean=False) or ""
        lines = ("".join(filter(str.isalnum, line.lower())) for line in text.split("\n"))
        comments = self._comments_by_scope.get(scope, [])
        return Prose(
            hashed(filter(None, lines)),
            _words(text),
            bool(_ARGUMENTS.search(text)),
            len(comments),
            _words(" ".join(comments)),
        )

    def placed(self, issue: Issue) -> Issue:
        """The issue, with the docstring or comment that it is about. Old code is not prose."""
        if not issue.code.startswith(_ABOUT_A_COMMENT + _ABOUT_A_LINE + ("W293",)):
            return issue
        unit = self.source.units[issue.scope]
        if ast.get_docstring(unit, clean=False):
            first = unit.body[0]
            if first.lineno <= issue.line <= (first.end_lineno or 0):
                return issue._replace(in_docstring=True)
        comment = self._comments.get(issue.line, "")
        words = _words(comment)
        is_prose = len(words) >= _FEWEST_WORDS and not _is_code(comment)
        return issue._replace(comment=words) if is_prose else issue
