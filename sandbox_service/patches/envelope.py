"""Reads the `*** Begin Patch` form. No line that may be an edit is dropped."""

from __future__ import annotations

import re

from sandbox_service.patches.budget import Budget
from sandbox_service.patches.model import FileDiff, Hunk, Line
from sandbox_service.patches.refusals import PatchError, clipped
from service_base.workspace_rules import PATCH_FILE_LINE
from whetstone.actions import BEGIN_PATCH, END_PATCH

_END_OF_FILE = "*** End of File"
_RANGES = re.compile(r" ?-(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? ?@@")


def is_envelope(text: str) -> bool:
    """No line of a unified diff's hunks can start so."""
    return PATCH_FILE_LINE.search(text.removeprefix("\ufeff")) is not None


def parse_envelope(text: str, budget: Budget) -> list[FileDiff]:
    budget.diff_lines.spend(text.count("\n"))
    lines = text.removeprefix("\ufeff").split("\n")
    # As with a diff's headers, a CR after a marker was added to every line.
    if next(line for line in lines if line.startswith("*** ")).endswith("\r"):
        lines = [line.removesuffix("\r") for line in lines]
    reader = _Reader(budget)
    for number, line in enumerate(lines, 1):
        if not reader.take(line):
            raise PatchError(
                f"Line {number} of the patch, {clipped(line)!r}, is out of place. After"
                " `*** Update File: PATH`, each line starts with @@, a space, - or +. After"
                " `*** Add File: PATH`, each starts with +."
            )
    if reader.is_open:
        raise PatchError(f"The patch is not whole. End it with a line `{END_PATCH}`.")
    reader.end_file()
    return reader.diffs


class _Reader:
    def __init__(self, budget: Budget) -> None:
        self.diffs: list[FileDiff] = []
        self.is_open = False
        self._budget = budget
        self._file: FileDiff | None = None
        self._hunk: Hunk | None = None
        self._blanks = 0
        """Empty lines count only if the hunk goes on after them. Otherwise they are spacing."""

    def take(self, line: str) -> bool:
        """False if the line cannot stand here."""
        marker = line.rstrip()
        # Before a patch, the marker may follow an indent or the quote of a command line.
        if marker == BEGIN_PATCH or (marker.endswith(BEGIN_PATCH) and not self._file):
            was_open, self.is_open = self.is_open, True
            self.end_file()
            return not was_open
        if marker == END_PATCH:
            self.is_open = False
            self.end_file()
        elif header := PATCH_FILE_LINE.match(line):
            return self._take_header(header["verb"], header["path"])
        elif not line:
            self._blanks += 1
        elif self._file:
            return self._take_within(self._file, line)
        elif marker:  # Prose, a fence or a here-document may stand around the patch.
            return not (self.is_open or line.startswith(("+", "@@", "--- ", "*** ")))
        return True

    def end_file(self) -> None:
        self._end_hunk()
        self._file = None

    def _take_header(self, verb: str, path: str) -> bool:
        if verb == "Move to":
            file = self._file
            if not file or file.creates or file.deletes or file.moved_to:
                return False
            file.moved_to = file.new_name = path
            return True
        self.end_file()
        self._budget.files.spend(1)
        self._file = FileDiff(path, path, creates=verb == "Add File", deletes=verb == "Delete File")
        self.diffs.append(self._file)
        return True

    def _take_within(self, file: FileDiff, line: str) -> bool:
        if line.rstrip() == _END_OF_FILE:
            if self._hunk:
                self._hunk.at_end = True
            self._end_hunk()
        elif line.startswith("@@"):
            self._take_hunk_header(file, line[2:])
        elif line.startswith("\\ ") and self._hunk and self._hunk.lines:
            self._hunk.lines[-1] = self._hunk.lines[-1]._replace(terminated=False)
        elif line[0] in ("+" if file.creates else "-" if file.deletes else " +-"):
            hunk = self._hunk or self._start_hunk(file)
            if hunk.lines:
                hunk.lines += [Line("+" if file.creates else " ", "")] * self._blanks
            hunk.lines.append(Line(line[0], line[1:]))
            self._blanks = 0
        else:
            return False
        return True

    def _take_hunk_header(self, file: FileDiff, text: str) -> None:
        """Several in a row narrow the place down, as a class and then its method do."""
        if self._hunk and self._hunk.lines:
            self._end_hunk()
        hunk = self._hunk or self._start_hunk(file)
        if ranges := _RANGES.match(text):
            hunk.old_start = int(ranges[1])
            hunk.stated_counts = int(ranges[2] or 1), int(ranges[3] or 1)
        elif anchor := text.strip().removesuffix("@@").strip():
            hunk.anchors.append(anchor)

    def _start_hunk(self, file: FileDiff) -> Hunk:
        self._budget.hunks.spend(1)
        self._hunk = Hunk(len(file.hunks) + 1, in_order=True)
        return self._hunk

    def _end_hunk(self) -> None:
        hunk, self._hunk, self._blanks = self._hunk, None, 0
        if self._file and hunk and hunk.lines:
            self._file.hunks.append(hunk)
