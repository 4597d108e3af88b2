"""Matches the tests that a file defines with the ids that a runner reports."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from task_builder.mining.reading.code import Definition
from task_builder.mining.reading.edits import Edit

_PLACEHOLDER = re.compile(r"%[\w#]|\$\{[^}]*\}|\$[\w.]+")


@dataclass(frozen=True)
class ChangedTest:
    edit: Edit
    definition: Definition
    ids: tuple[str, ...]
    """Of its cases."""

    @property
    def is_new(self) -> bool:
        name = self.definition.full_name
        return all(found.full_name != name for found in self.edit.old.definitions)


def changed_tests(edits: list[Edit], among: Collection[str]) -> list[ChangedTest]:
    """The test functions that a change adds or alters, and that have a case among these ids."""
    found = [
        ChangedTest(edit, definition, tuple(ids_of(edit.path, definition, among)))
        for edit in edits
        for definition in filter(is_test, edit.new.definitions)
        if not set(edit.added).isdisjoint(edit.new.span(definition))
        if edit.alters(definition.full_name)
    ]
    return [test for test in found if test.ids]


def is_test(definition: Definition) -> bool:
    if definition.is_titled:
        return not definition.is_type
    is_named = definition.name.startswith(("test", "Test", "Example"))
    return is_named and not (definition.is_type or definition.is_local)


def ids_of(path: str, definition: Definition, tests: Iterable[str]) -> list[str]:
    """Those of these tests that are its cases."""
    own = [test.removeprefix(path) for test in tests if test.startswith(f"{path}::")]
    if definition.is_titled:
        return [path + test for test in own if _has_title(test, definition)]
    name = "::" + definition.full_name.replace(".", "::")
    return [path + test for test in own if re.match(rf"{name}($|\[| #|::)", test)]


def _has_title(test: str, definition: Definition) -> bool:
    """A title may have placeholders, and a group's may be computed, so only plain parts count."""
    pieces = _PLACEHOLDER.split(definition.name.replace("\\", ""))
    name = re.sub(r" #\d+$", "", test)
    group = definition.owner.name if definition.owner and definition.owner.is_titled else ""
    is_in_group = all(piece in name for piece in _PLACEHOLDER.split(group.replace("\\", "")))
    if len(pieces) == 1:
        return is_in_group and name.endswith(f"::{pieces[0]}")
    is_framed = f"::{pieces[0]}" in name and name.endswith(pieces[-1])
    return is_in_group and is_framed and all(piece in name for piece in pieces)
