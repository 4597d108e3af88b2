"""The pack that an import writes. It appears whole, and never takes another set's place."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from whetstone.errors import InvalidRequestError
from whetstone.tasks.packs import SUFFIX, Pack
from whetstone.trees import printable

_ORIGIN = "imported from"
_NAME_CHARS = 60


class Target:
    """`name` starts the ids of the tasks, and names the pack."""

    def __init__(self, origin: Path, out: Path, name: str | None = None) -> None:
        self._origin = origin.resolve()
        self.name = _set_name(name or origin.stem)
        self.path = out / f"{self.name}{SUFFIX}"

    @contextmanager
    def filling(self) -> Iterator[Pack]:
        """A pack that takes its place at the end, unless it is empty."""
        self._check_replaceable()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            scratch = TemporaryDirectory(prefix=".unfinished-", dir=self.path.parent)
        except OSError as error:
            raise InvalidRequestError(f"{error.filename}: {error.strerror}") from None
        with scratch:
            unfinished = Path(scratch.name, "tasks")
            with Pack(unfinished, writable=True) as pack:
                pack.add(notes={_ORIGIN: printable(str(self._origin))})
                yield pack
                is_empty = not pack.labels()
            if not is_empty:
                self._check_replaceable()
                unfinished.replace(self.path)

    def _check_replaceable(self) -> None:
        if not self.path.exists():
            return
        with Pack(self.path) as earlier:
            notes = earlier.notes()
        if not self._wrote(notes):
            maker = f"was imported from {notes[_ORIGIN]}" if _ORIGIN in notes else "exists already"
            raise InvalidRequestError(
                f"{self.path} {maker}. Give this set another name with --name, or delete that pack."
            )

    def _wrote(self, notes: dict[str, str]) -> bool:
        """Whether a pack with these notes came from this file, which may since have moved."""
        if _ORIGIN not in notes:  # An earlier release's import has no notes, and a build has some.
            return not notes
        earlier, now = Path(notes[_ORIGIN]), Path(printable(str(self._origin)))
        return earlier == now or (earlier.name == now.name and not os.path.exists(earlier))


def _set_name(text: str) -> str:
    """Letters and digits of any script, with `-` for the rest. An id has to start in ASCII."""
    letters = unicodedata.normalize("NFKC", text).lower()[:_NAME_CHARS]
    kept = "".join(
        c if c.isdecimal() or unicodedata.category(c)[0] in "LM" else "-" for c in letters
    )
    name = re.sub("-+", "-", kept).strip("-")
    return name if name[:1].isascii() and name else f"imported-{name}".strip("-")
