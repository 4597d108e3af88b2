"""Reads a unified diff as people and models write it. No line that may be an edit is dropped."""

from __future__ import annotations

import re

from sandbox_service.patches import headers
from sandbox_service.patches.budget import Budget
from sandbox_service.patches.model import FileDiff, Hunk, Line
from sandbox_service.patches.refusals import PatchError, clipped

_RANGES = re.compile(r"@@ ?-(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))?(?!\d)")
_FENCE = re.compile(r"`{3,}|~{3,}")
_BINARY = re.compile(r"GIT binary patch$|Binary files .* differ$")
_SEPARATORS = ("diff ", "Index: ", "Only in ")
_GIT_VERSION = re.compile(r"\d+\.\d+")


def parse_diff(text: str, budget: Budget) -> list[FileDiff]:
    budget.diff_lines.spend(text.count("\n"))
    lines = text.removeprefix("\ufeff").removesuffix("\n").split("\n")
    # Tools end a header with LF even for a CRLF file, so a CR there was added to every line.
    if next((line for line in lines if line.startswith(("@@", "diff --git "))), "").endswith("\r"):
        lines = [line.removesuffix("\r") for line in lines]
    diffs = _Reader(lines, budget).read()
    if not diffs:
        raise PatchError("The diff has no hunk. Start each hunk with a line that begins with @@.")
    return diffs


class _Reader:
    def __init__(self, lines: list[str], budget: Budget) -> None:
        self._lines = lines
        self._budget = budget
        self._at = 0
        self._diffs: list[FileDiff] = []
        self._fence = ""
        self._after_fence = False
        self._in_header = False
        self._bullet: int | None = None
        """A line that was passed over as prose, though it starts as an edit does."""

    def read(self) -> list[FileDiff]:
        while self._at < len(self._lines):
            line = self._peek()
            if line.startswith("@@"):
                self._read_hunk()
                continue
            if line.startswith("diff --git "):
                self._start_file(headers.read_git_line(line))
            elif self._at_name_lines():
                self._read_name_lines()
            elif _BINARY.match(line):
                raise PatchError("Binary diffs are not supported. Write the file from the shell.")
            elif not (self._in_header and headers.read_extended_line(self._diffs[-1], line)):
                self._pass_over(line)
            self._at += 1
        if self._fence and self._bullet is not None:  # The fence that closed was a context line.
            raise self._stray(self._bullet)
        return self._diffs

    def _peek(self, ahead: int = 0) -> str:
        index = self._at + ahead
        return self._lines[index] if index < len(self._lines) else ""

    def _stray(self, index: int) -> PatchError:
        return PatchError(
            f"Line {index + 1} of the diff, {clipped(self._lines[index])!r}, is not part of a"
            " hunk. A hunk starts with @@, and each of its lines with a space, - or +."
        )

    def _start_file(self, diff: FileDiff) -> None:
        self._budget.files.spend(1)
        self._diffs.append(diff)
        self._in_header, self._after_fence, self._bullet = True, False, None

    def _at_name_lines(self) -> bool:
        return self._peek().startswith("--- ") and self._peek(1).startswith("+++ ")

    def _read_name_lines(self) -> None:
        if not self._in_header or self._diffs[-1].has_name_lines or self._names_another_file():
            self._start_file(FileDiff())
        headers.read_name_lines(self._diffs[-1], self._peek(), self._peek(1))
        self._at += 1

    def _names_another_file(self) -> bool:
        """Whether a git header that needs no hunks, such as a rename, is already over."""
        current, named = self._diffs[-1], FileDiff()
        if not (current.moved_to or current.new_mode or current.deletes):
            return False
        headers.read_name_lines(named, self._peek(), self._peek(1))
        known = (current.old_name, current.new_name, current.moved_from, current.moved_to)
        names = {named.old_name, named.new_name} - {""}
        return not any(a in (b, b[2:]) or a[2:] == b for a in names for b in known)

    def _closes_fence(self, line: str) -> bool:
        bare = line.rstrip()
        return bool(self._fence) and bare.startswith(self._fence) and not bare.strip(self._fence)

    def _pass_over(self, line: str) -> None:
        if self._closes_fence(line):
            self._fence, self._after_fence, self._in_header = "", True, False
        elif not self._fence and (fence := _FENCE.match(line)):
            self._fence = fence[0]
            if not self._diffs:
                self._bullet = None
        elif line.startswith(("+", "-")) and line.rstrip() != "---":
            if self._fence or (self._diffs and not self._after_fence):
                raise self._stray(self._at)
            self._bullet = self._at

    def _read_hunk(self) -> None:
        if self._peek().startswith("@@@"):
            raise PatchError("Combined diffs of merges are not supported.")
        if self._bullet == self._at - 1:
            raise self._stray(self._at - 1)
        if not self._diffs:
            self._start_file(FileDiff())
        self._budget.hunks.spend(1)
        self._in_header, self._after_fence, self._bullet = False, False, None
        hunks = self._diffs[-1].hunks
        hunk = Hunk(len(hunks) + 1)
        if ranges := _RANGES.match(self._peek()):
            hunk.old_start = int(ranges[1])
            hunk.stated_counts = int(ranges[2] or 1), int(ranges[3] or 1)
        self._at += 1
        self._read_body(hunk)
        if hunk.lines:
            hunks.append(hunk)

    def _read_body(self, hunk: Hunk) -> None:
        old = new = blanks = 0
        while self._at < len(self._lines) and not self._ends_body(hunk, old, new):
            line = self._peek()
            if line.startswith("\\ ") and hunk.lines:
                hunk.lines[-1] = hunk.lines[-1]._replace(terminated=False)
                blanks = 0
            elif line in ("", "\r"):
                hunk.lines.append(Line(" ", line))
                old, new, blanks = old + 1, new + 1, blanks + 1
            elif line[0] in " +-":
                hunk.lines.append(Line(line[0], line[1:]))
                old, new, blanks = old + (line[0] != "+"), new + (line[0] != "-"), 0
            elif not self._fence and _counts_agree(hunk, old, new, blanks):
                break  # Prose follows a hunk that is known to be whole.
            else:
                raise self._stray(self._at)
            self._at += 1
        # Empty lines at the end may be mere spacing, so they count only as the sole context.
        stated_old = hunk.stated_counts[0] if hunk.stated_counts else 0
        kept = min(blanks, stated_old) if old == blanks else 0
        del hunk.lines[len(hunk.lines) - blanks + kept :]

    def _ends_body(self, hunk: Hunk, old: int, new: int) -> bool:
        line = self._peek()
        if line.startswith(("@@", *_SEPARATORS)) or self._closes_fence(line):
            return True
        if line == "-- " and hunk.stated_counts == (old, new) and _GIT_VERSION.match(self._peek(1)):
            self._lines[self._at] = ""  # The signature of `git format-patch`.
            self._after_fence = True
            return True
        if not self._at_name_lines():
            return False
        # These are a file's header, or else "-- x" is removed and "++ y" is added.
        fits = hunk.stated_counts is not None and (
            old < hunk.stated_counts[0] and new < hunk.stated_counts[1]
        )
        if fits and self._diffs[-1].old_blob_id:
            return False
        if line.startswith(("--- a/", f"--- {headers.NO_FILE}")):
            has_hunk = (self._peek(2) or self._peek(3)).startswith("@@")
            if not fits or (has_hunk and self._peek(1).startswith("+++ b/")):
                return True
            return self._peek(1).startswith(f"+++ {headers.NO_FILE}")
        if self._peek(1).startswith(f"+++ {headers.NO_FILE}"):
            return True
        return self._peek(2).startswith("@@") and hunk.stated_counts != (old + 1, new + 1)


def _counts_agree(hunk: Hunk, old: int, new: int, blanks: int) -> bool:
    if hunk.stated_counts is None:
        return False
    extra = old - hunk.stated_counts[0]
    return 0 <= extra <= blanks and extra == new - hunk.stated_counts[1]
