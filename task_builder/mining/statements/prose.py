"""What a change's own words say, without who made it or where to look it up."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from task_builder.mining.reading.edits import flat

_PROSE_CHARS = 2500
_LINE_CHARS = 2000
_SUBJECT_CHARS = 100
_MOST_SUBJECTS = 5
_CHORE = re.compile(r"\b(tests?|changelog|changes\.\w+|readme|docs|typos?|lint\w*)\b", re.I)
_NUMBER = r"(?:[\w.-]+/[\w.-]+)?(?:#|gh-)\d+\b"
_DROPPED_LINE = re.compile(
    r"\W*(?:[\w-]+-(?:by|id|on|url|session|to):|(?:cc|author|from|date|refs?|conflicts):"
    r"|merged? (?:pull request|branch|remote|commit|tag|in |\S+ into )|this reverts commit"
    r"|cherry.picked from|generated (?:with|by) |pre-commit\.ci|for more information, see"
    r"|(?:version |v)?\d+\.\d+\S*(?: .{0,25})?$|unreleased|released \d)"
    r"|[-=~^*_ ]*$|#+ |\[[^\]]+\]: |\.\. _",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"(?:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|see|refs?|related to|in|for|from|by"
    r"|with|since|after|per):? +)?"
    r"(?:\b(?:issue|pr|pull request|bug|commit)s?:? *)?\0(?:(?:,| and|, and)? *\0)*:?",
    re.IGNORECASE,
)
_POINTERS = (
    r"[:{](?:issue|pr|pull|user|ghsa|gh|cve|commit)[:}]`[^`]*`",
    rf"`{_NUMBER} <[^>]*>`_+",
    rf"\[{_NUMBER}\](?:\([^)]*\))?",
    rf"(?<![\w&`'\"]){_NUMBER}",
    r"\b(?:issue|pr|pull request)[ -]?\d+\b",
    r"\bGHSA(?:-\w{4}){3}\b|\bCVE-\d+-\d+\b",
)
# These stay if the tests hold them too, since they are then what the change is about.
_ADDRESSES = (
    r"<?\b(?:https?://|www\.)[^\s<>)`'\"]*[^\s<>)`'\".,;:]>?",
    r"<?(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+>?",
    r"(?<![\w`.])@(?!param\b|returns?\b)[A-Za-z][\w-]*(?![\w(`/-]|\.\w)",
    r"(?<![\w#-])(?=[0-9a-f]*[a-f])(?=[0-9a-f]*\d)[0-9a-f]{7,64}(?![\w-])",
)
_CREDIT = re.compile(
    r"[(\[]?\b(?:[Tt]hanks?(?: you)?(?: to|,)? [A-Z\0]|[Kk]udos\b"
    r"|(?:[Pp]atch|[Rr]eported|[Cc]ontributed|[Ss]uggested) by [A-Z\0]).*?(?:[.!)\]](?=\s|$)|$)"
)
_FULL_NAME = re.compile(r"(?=\b([^\W\d][\w.'-]* [^\W\d][\w'-]*)( [^\W\d][\w'-]*)?)")
_EMPTY_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an and are as at be by for from in into is it its of on or so that the this to was
        when with we i now also more some new other up out again add added adds adding address
        apply better black bug bugs bump change changed changelog changes chore ci clean cleanup
        code comment comments commit coverage doc docs docstring docstrings documentation entry
        feat feedback file fix fixed fixes fixing fixup flake8 format formatting improve issue lint
        linter linting make md merge minor mypy note oops per pr prettier readme refactor remove
        revert review rst ruff simplify small style suggestion suggestions test tested testing tests
        tidy tweak typing typo typos unit update updated updates use version wip work case cases
        contributors authors py js ts go should""",
    )
)


def telling_words(text: str) -> set[str]:
    """The words that say something about this change rather than about any change."""
    return set(re.findall(r"[^\W\d]\w+", text.lower())) - _EMPTY_WORDS


@dataclass(frozen=True)
class Censor:
    authors: Collection[str]
    tests: str
    """The text of the change's tests."""
    secrets: Collection[str]
    """Lines of the reference."""

    def cleaned(self, text: str) -> str:
        """Without credits, addresses, hashes, issue numbers and lines of the fix."""
        lines = [self._line(line[:_LINE_CHARS]) for line in text.splitlines()]
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")

    def quotes_the_fix(self, text: str) -> bool:
        plain = flat(text)
        return any(flat(secret).rstrip(";,:{ ") in plain for secret in self.secrets)

    def _line(self, line: str) -> str:
        if self.quotes_the_fix(line):
            return ""
        marked = line
        for pattern in _POINTERS:
            marked = re.sub(pattern, "\0", marked, flags=re.IGNORECASE)
        marked = re.sub(r"\[([^\[\]]*)\]\(http[^)]*\)", r"\1", marked)
        marked = re.sub(r"`([^`<]*?) ?<http[^>]*>`_+", r"\1", marked)
        for pattern in _ADDRESSES:
            marked = re.sub(pattern, lambda m: m[0] if m[0] in self.tests else "\0", marked)
        for short, more in _FULL_NAME.findall(marked):
            for name in (short + more, short):
                marked = marked.replace(name, "\0") if name in self.authors else marked
        marked = _REFERENCE.sub("", _CREDIT.sub("\0", marked))
        if marked == line:
            return line.rstrip()
        margin = line[: len(line) - len(line.lstrip())]
        marked = re.sub(r"(?<!\w)(?:\([ ,;]*\)|\[[ ,;]*\])", "", marked)
        marked = re.sub(r" ([.,;])(?= |$)", r"\1", flat(marked))
        marked = re.sub(r"(?<=[.,;:])[.,;](?= |$)|^[.,;: ]+", "", marked)
        return margin + marked if re.search(r"\w", marked) else ""


def describe(messages: Iterable[str], changelog: str, censor: Censor) -> str:
    """The first message's subject, the changelog's entry, and then the rest, each said once."""
    paragraphs = [found for message in messages for found in _paragraphs(message, censor)]
    paragraphs[1:1] = _paragraphs(changelog, censor)
    kept: list[str] = []
    said: set[str] = set()
    for paragraph in paragraphs:
        words = telling_words(paragraph)
        room = _PROSE_CHARS - sum(map(len, kept))
        if kept and len(paragraph) > room:
            break
        if words - said and not (kept and _is_chatter(paragraph, kept)):
            kept.append(paragraph[:room])
            said |= words
    return "\n\n".join(kept)


def _is_chatter(paragraph: str, kept: list[str]) -> bool:
    """Whether it reads like one of the small commits that a branch gathers in review."""
    if "\n" in paragraph or len(paragraph) > _SUBJECT_CHARS:
        return False
    is_late = sum("\n" not in earlier for earlier in kept) >= _MOST_SUBJECTS
    return is_late or len(telling_words(paragraph)) < 2 or bool(_CHORE.search(paragraph))


def _paragraphs(text: str, censor: Censor) -> list[str]:
    lines = ["" if _DROPPED_LINE.match(line[:200]) else line for line in text.splitlines()]
    parts = re.split(r"\n\s*\n", censor.cleaned("\n".join(lines)))
    joined: list[str] = []
    for part in filter(str.strip, parts):
        is_in_code = joined and joined[-1].count("```") % 2
        joined.append(f"{joined.pop()}\n\n{part}" if is_in_code else part)
    return [_unlisted(textwrap.dedent(part)) for part in joined]


def _unlisted(paragraph: str) -> str:
    """A list of one item is just a paragraph."""
    first, _, rest = paragraph.partition("\n")
    if not re.match(r"[-*] ", first) or re.search(r"^[-*] ", rest, re.MULTILINE):
        return paragraph
    return f"{first[2:].strip()}\n{textwrap.dedent(rest)}".strip()
