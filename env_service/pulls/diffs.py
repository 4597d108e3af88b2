"""Reads a task's diffs into messages, and into rows that carry their new-file line numbers."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import splitext
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from whetstone.errors import BrokenTaskError
from whetstone.tasks import PullRequestInfo, Task
from whetstone.v1.review_pb2 import ChangedFile, PullRequest

_LANGUAGES = {
    ".py": "python",
    ".js": "javascript",
    ".jsx": "javascript",
    ".mjs": "javascript",
    ".ts": "typescript",
    ".tsx": "typescript",
    ".go": "go",
    ".md": "markdown",
    ".sh": "shell",
    ".yml": "yaml",
}


class Row(NamedTuple):
    """A line of text, and the place in the new files that it shows."""

    text: str
    file: str = ""
    line: int | None = None


@dataclass(frozen=True)
class Pull:
    message: PullRequest
    rows: tuple[Row, ...]

    @property
    def filenames(self) -> list[str]:
        return [file.filename for file in self.message.files]

    def resolve(self, written: str) -> str:
        """The changed file that a name such as `b/app/x.py`, `./app/x.py` or `X.py` stands for."""
        if written in self.filenames:
            return written
        path = written.strip().replace("\\", "/").lower()
        for form in (path, path.removeprefix("a/").removeprefix("b/").lstrip("./")):
            fitting = [name for name in self.filenames if f"/{name.lower()}".endswith(f"/{form}")]
            if len(fitting) == 1:
                return fitting[0]
        return written.strip()


def read_pull(task: Task, index: int) -> Pull:
    info = task.scenario.pull_requests[index]
    try:
        return _read(info, task.repo.read(f"{info.pr_id}.diff") or b"")
    except UnidiffParseError as error:
        raise BrokenTaskError(f"{task.id}: repo/{info.pr_id}.diff: {error}") from None


@functools.lru_cache(maxsize=256)
def _read(info: PullRequestInfo, diff: bytes) -> Pull:
    patches = PatchSet(diff.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
    if not patches:
        raise UnidiffParseError("this is not a unified diff")
    files = [
        ChangedFile(
            filename=patch.path,
            language=_language(patch.path) or info.language,
            patch=str(patch),
            additions=patch.added,
            deletions=patch.removed,
        )
        for patch in patches
    ]
    message = PullRequest(
        **info.model_dump(),
        files=files,
        total_additions=patches.added,
        total_deletions=patches.removed,
    )
    return Pull(message, tuple(row for patch in patches for row in _rows(patch)))


def _language(path: str) -> str:
    suffix = splitext(path)[1].lower()
    return _LANGUAGES.get(suffix, suffix.removeprefix("."))


def _rows(patch: PatchedFile) -> Iterator[Row]:
    notes = {
        "new file": patch.is_added_file,
        "deleted": patch.is_removed_file,
        f"renamed from {patch.source_file.removeprefix('a/')}": patch.is_rename,
        "binary": patch.is_binary_file,
        f"+{patch.added} -{patch.removed}": True,
    }
    yield Row("")
    yield Row(f"File {patch.path} ({', '.join(n for n, on in notes.items() if on)})", patch.path)
    for number, hunk in enumerate(patch):
        if number or hunk.target_start > 1:
            yield Row(f" ... {hunk.section_header}".rstrip(), patch.path)
        for line in hunk:
            if line.is_added or line.is_removed or line.is_context:
                text = f"{line.target_line_no or '':>4} {line.line_type} {line.value}"
                yield Row(text.rstrip(), patch.path, line.target_line_no)
