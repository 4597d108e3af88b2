"""How much one call may ask for."""

from __future__ import annotations

from dataclasses import dataclass, field

from sandbox_service.patches.refusals import PatchError
from whetstone.limits import MIB

MAX_PATCHES = 1000
MAX_FILES = 2000
MAX_HUNKS = 20_000
MAX_DIFF_LINES = 500_000
MAX_EDITED_FILE_BYTES = 16 * MIB


@dataclass
class Allowance:
    limit: int
    unit: str
    spent: int = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self.limit:
            raise PatchError(
                f"One call may take at most {self.limit:,} {self.unit}. Split the edits"
                " between calls, or make them from the shell."
            )


@dataclass
class Budget:
    """A file counts again for each edit of it, because each edit reads it again."""

    files: Allowance = field(default_factory=lambda: Allowance(MAX_FILES, "files in diffs"))
    hunks: Allowance = field(default_factory=lambda: Allowance(MAX_HUNKS, "hunks"))
    diff_lines: Allowance = field(
        default_factory=lambda: Allowance(MAX_DIFF_LINES, "lines of diff")
    )
    file_bytes: Allowance = field(
        default_factory=lambda: Allowance(256 * MIB, "bytes of edited files")
    )
    file_lines: Allowance = field(
        default_factory=lambda: Allowance(6_000_000, "lines of files that diffs edit")
    )
    searched: Allowance = field(
        default_factory=lambda: Allowance(1_000_000_000, "characters searched for hunks")
    )
    listings: Allowance = field(
        default_factory=lambda: Allowance(1_000_000, "folder entries listed again")
    )

    def read(self, data: bytes) -> None:
        if len(data) > MAX_EDITED_FILE_BYTES:
            raise PatchError(
                f"The file is over {MAX_EDITED_FILE_BYTES // MIB} MiB. Edit it from the shell."
            )
        self.file_bytes.spend(len(data))
