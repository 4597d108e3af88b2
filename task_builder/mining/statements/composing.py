"""Puts a statement together, or rejects a change that cannot be described well enough."""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from task_builder.mining.commits.history import Change
from task_builder.mining.commits.parts import Parts
from task_builder.mining.reading.tests import changed_tests
from task_builder.mining.rejection import RejectedError
from task_builder.mining.statements.examples import (
    Example,
    choose_examples,
    tied_examples,
    titles_of,
)
from task_builder.mining.statements.interface import Interface, find_interface
from task_builder.mining.statements.prose import Censor, describe, telling_words

# Counts of distinct telling words.
_ENOUGH_ALONE = 15
_ENOUGH_WITHOUT_EXAMPLES = 6
_TELLING_TITLE = 3
_MOST_TITLES = 15
_MOST_NEEDS = 30
_MAX_CHARS = 20_000


@dataclass(frozen=True)
class Statement:
    title: str
    text: str
    quoted_tests: tuple[str, ...] = ()
    model: str = ""


@dataclass(frozen=True)
class Brief:
    """All that a statement is made from."""

    project: str
    parts: Parts
    censor: Censor
    prose: str
    interface: Interface

    @staticmethod
    def of(project: str, change: Change, parts: Parts, authors: Collection[str]) -> Brief:
        """Raises RejectedError."""
        tests = "\n".join(edit.new.text for edit in parts.tests)
        censor = Censor(authors, tests, parts.telling_lines)
        found = find_interface(parts)
        needs = sum(map(len, (found.declarations, found.names, found.messages)))
        if needs > _MOST_NEEDS:
            raise RejectedError("its tests need too many names and messages", f"{needs} of them")
        prose = describe(change.messages, parts.changelog, censor)
        return Brief(project, parts, censor, prose, found)

    def statement(self, mended: Collection[str]) -> Statement:
        """From the change's own words. Raises RejectedError if they say too little."""
        tests = changed_tests(self.parts.tests, mended)
        titles = [
            t for test in tests for t in titles_of(test) if len(telling_words(t)) >= _TELLING_TITLE
        ]
        titles = list(dict.fromkeys(titles))[:_MOST_TITLES]
        documented = [found.documentation for found in self.interface.declarations]
        said = telling_words(" ".join([self.prose, *documented]))
        examples = tied_examples(tests, self.parts.code)
        if not examples and len(said) < _ENOUGH_ALONE:
            examples = choose_examples(tests)
        if not examples and len(said | telling_words(" ".join(titles))) < _ENOUGH_WITHOUT_EXAMPLES:
            raise RejectedError("its message says too little, and no test can be shown", self.prose)
        text = self.around(
            self.prose or "Make the code behave as these tests expect.",
            _listed("The hidden tests check these cases, among others:", titles),
            *map(_example, examples),
        )
        quoted = tuple(test for example in examples for test in example.ids)
        return Statement(title_of(self.prose) or f"Change {self.project}", text, quoted)

    def around(self, prose: str, *more: str) -> str:
        """A whole statement: this account of the change, what its tests need, and the rules."""
        rules = (
            f"Make this change in {self.project}'s sources. Tests that you cannot see will check"
            " it, so change no other behaviour."
        )
        if any(edit.removed for edit in self.parts.tests):
            rules += " An existing test that expects the old behaviour will be replaced."
        text = "\n\n".join(filter(None, [prose, *self._needs(), *more, rules]))
        if len(text) > _MAX_CHARS:
            raise RejectedError("its statement would be too long", f"{len(text):,} characters")
        return text

    def _needs(self) -> Iterator[str]:
        found = self.interface
        yield _listed("The tests expect these new files:", found.files)
        for declared in found.declarations:
            gained = ", ".join(f"`{name}`" for name in declared.gained)
            state = f"which now takes {gained}" if gained else "whose documentation gains this"
            state = "which is new" if declared.is_new else state
            about = f"{declared.signature}\n\n{self.censor.cleaned(declared.documentation)}"
            yield f"The tests use `{declared.name}` in {declared.path}, {state}:\n\n{_block(about)}"
        names = [f"`{name}` ({place})" for name, place in found.names.items()]
        yield _listed("The tests use these new names:", names)
        yield _listed("The tests expect these errors or warnings:", found.errors)
        if found.messages:
            lines = "\n".join(found.messages)
            yield f"The tests expect this exact text, placeholders aside:\n\n{_block(lines)}"


def title_of(prose: str) -> str:
    return textwrap.shorten(prose.partition("\n\n")[0].strip("#* "), 100, placeholder="...")


def _listed(heading: str, items: list[str]) -> str:
    return "\n".join([heading, *(f"- {item}" for item in items)]) if items else ""


def _example(example: Example) -> str:
    state = "fails now and must pass" if example.ids else "must pass, and begins like this"
    return f"A test for {example.path} {state}:\n\n{_block(example.text)}"


def _block(text: str) -> str:
    return textwrap.indent(text.rstrip(), "    ")
