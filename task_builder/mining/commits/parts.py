"""Splits a change into the start, the hidden tests, the reference and the changelog's entry."""

from __future__ import annotations

import functools
import hashlib
import re
from dataclasses import dataclass

from task_builder.mining.commits.roles import DECLARATIONS, Role, language_of_path, role_of
from task_builder.mining.reading.code import read_code
from task_builder.mining.reading.edits import Edit, flat
from task_builder.mining.rejection import RejectedError
from whetstone.tasks.scenario import Difficulty
from whetstone.trees import Entry, Tree, printable

MAX_CHANGED_LINES = 400
_CHANGELOG_LINES = 30
_TELLING_CHARS = 24
_MARKS = 10
_IMPORT = re.compile(r"(from \S+ )?import |.*\brequire\(")


@dataclass(frozen=True, eq=False)
class Parts:
    """Whatever else the commit changes is in no part, so the task keeps the parent's version."""

    start: Tree
    end: Tree
    """All the commit's files, which go in no task."""
    hidden: Tree
    solution: Tree
    sources: list[Edit]
    """With the other files of the reference, such as templates."""
    tests: list[Edit]
    changelog: str

    @property
    def untouched(self) -> Tree:
        """What is graded if the agent does nothing."""
        return self.start.overlaid(self.hidden)

    @property
    def solved(self) -> Tree:
        return self.untouched.overlaid(self.solution)

    @property
    def code(self) -> list[Edit]:
        return [edit for edit in self.sources if language_of_path(edit.path)]

    @property
    def changed_lines(self) -> int:
        return sum(len(edit.added) + len(edit.removed) for edit in self.code)

    @property
    def changed_functions(self) -> int:
        return sum(len(edit.functions) for edit in self.code)

    @property
    def difficulty(self) -> Difficulty:
        if self.changed_functions > 3 or self.changed_lines > 50:
            return "hard"
        return "easy" if self.changed_functions <= 1 and self.changed_lines <= 6 else "medium"

    @property
    def fingerprint(self) -> str:
        """The same for a change and for its copy on another branch."""
        lines = [flat(edit.new.bare_lines[n]) for edit in self.code for n in edit.added]
        lines += [flat(edit.old.bare_lines[n]) for edit in self.code for n in edit.removed]
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]

    @functools.cached_property
    def telling_lines(self) -> list[str]:
        """The lines of code that only someone who has seen the reference would write just so."""
        known = {flat(line) for edit in self.code for line in edit.old.bare_lines}
        lines = []
        for edit in self.code:
            headers = {definition.first for definition in edit.new.definitions}
            for number in edit.added:
                line = edit.new.bare_lines[number].strip()
                is_long = len(flat(edit.new.masked_lines[number])) >= _TELLING_CHARS
                is_new = number not in headers and flat(line) not in known
                if is_long and is_new and not _IMPORT.match(line):
                    lines.append(line)
        return list(dict.fromkeys(lines))

    @property
    def marks(self) -> dict[str, list[str]]:
        """By path, some of the telling lines."""
        chosen = self.telling_lines[:_MARKS]
        return {edit.path: [n for n in chosen if n in edit.new.text] for edit in self.code}

    def start_has_word(self, word: str) -> bool:
        """Whether any of the start's code uses this name."""
        return any(
            word.encode() in entry.node.data and word in read_code(entry.node.data, language).words
            for path, entry in self.start.files()
            if (language := language_of_path(path))
        )


def split_change(start: Tree, end: Tree) -> Parts:
    """Raises RejectedError. A file that the change deletes stays in the task."""
    changed: dict[Role, dict[str, Entry | None]] = {role: {} for role in Role}
    for path, _, new in start.differences(end):
        changed[role_of(path)][path] = new
    homes = {path.partition("/")[0] for path in changed[Role.SOURCE]}
    beside = {
        path: entry
        for path, entry in changed[Role.RESOURCE].items()
        if path.partition("/")[0] in homes or DECLARATIONS.search(path)
    }
    fix, tests = changed[Role.SOURCE] | beside, changed[Role.TEST]

    def edits(files: dict[str, Entry | None]) -> list[Edit]:
        return [Edit(path, start.read(path), end.read(path)) for path in files]

    def written(files: dict[str, Entry | None]) -> Tree:
        return Tree.from_files({path: entry for path, entry in files.items() if entry})

    entries = "\n\n".join(filter(None, map(_entry, edits(changed[Role.CHANGELOG]))))
    parts = Parts(start, end, written(tests), written(fix), edits(fix), edits(tests), entries)
    _check(parts)
    return parts


def _check(parts: Parts) -> None:
    for edit in (*parts.sources, *parts.tests):
        if printable(edit.path) != edit.path:
            raise RejectedError("a file's name cannot be used", printable(edit.path))
    for edit in parts.sources:
        try:
            (edit.after or b"").decode()
        except UnicodeDecodeError:
            raise RejectedError("it changes a source that is not UTF-8 text", edit.path) from None
    if gone := [edit.path for edit in parts.code if edit.after is None]:
        raise RejectedError("it moves or deletes a source file", min(gone))
    if not any(edit.added or edit.removed for edit in parts.sources):
        raise RejectedError("it changes only comments or spacing in the sources")
    if not any(edit.added for edit in parts.tests):
        raise RejectedError("it adds nothing to the tests")
    if parts.changed_lines > MAX_CHANGED_LINES:
        reason = f"it changes over {MAX_CHANGED_LINES} lines of code"
        raise RejectedError(reason, f"{parts.changed_lines:,} lines")


def _entry(changelog: Edit) -> str:
    """The new lines, unless they are so many that they must describe a whole release."""
    old, lines = set(map(flat, changelog.old.lines)), changelog.new.lines
    new = [number for number, line in enumerate(lines) if line.strip() and flat(line) not in old]
    if not 0 < len(new) <= _CHANGELOG_LINES:
        return ""
    # Blank lines, fences and the like belong to the entry, though older entries have them too.
    wanted = set(new)
    for number in range(new[0], len(lines)):
        if number - 1 in wanted and len(lines[number].split()) <= 1:
            wanted.add(number)
    return "\n".join(lines[number] for number in sorted(wanted)).strip("\n")
