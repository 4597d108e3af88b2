"""The commits of a project that can stand as pull requests with nothing wrong in them."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from task_builder.mining.commits.candidates import Candidate, select
from task_builder.mining.commits.repository import Commit, Repository
from task_builder.mining.commits.roles import Role, role_of

COMMITS_READ = 5000
_SMALL_CHANGE_LINES = 15
_TELLING_CHARS = 10
_FIX = re.compile(
    r"\b((hot|bug)?fix|bug|regress|revert|crash|broke|incorrect|wrong|mistake|correct|oops)", re.I
)
_HUNK = re.compile(r"^@@.*\n", re.MULTILINE)
_FILE = re.compile(r"^diff --git a/.* b/(.*)\n", re.MULTILINE)
_REMOVES_OR_DEFINES = re.compile(r"^-|^\+ *(def|class|async def) ", re.MULTILINE)
_LAYOUT = re.compile(r"""[\s"',()]|#.*""")


class Sound(NamedTuple):
    commits: list[Candidate]
    authors: frozenset[str]


def sound_commits(repository: Repository) -> Sound:
    """Those that change Python sources and tests, and whose added lines no later fix touched.

    A line is known by its text and its file's name, so it is followed through a move or a
    reformatting. That leaves out some commits needlessly.
    """
    selection = select(repository)
    ages = selection.ages
    recent = [c for c in repository.commits() if c.parents and ages[c.id] < COMMITS_READ]
    chosen = [
        c for c in selection.candidates if c.language == "python" and ages[c.id] < COMMITS_READ
    ]
    wanted = {candidate.id for candidate in chosen}
    patches = repository.patches(
        [c for c in recent if len(c.parents) == 1 or c.id in wanted], "*.py"
    )
    latest_fix: dict[tuple[str, str], int] = defaultdict(lambda: COMMITS_READ)
    for commit in recent:
        if len(commit.parents) == 1 and _is_a_fix(commit, patch := patches.get(commit.id, "")):
            for line in _lines(patch, "-"):
                latest_fix[line] = min(latest_fix[line], ages[commit.id])
    sound = [
        candidate
        for candidate in chosen
        if all(
            latest_fix[n] >= ages[candidate.id] for n in _lines(patches.get(candidate.id, ""), "+")
        )
    ]
    return Sound(sound, selection.authors)


def _is_a_fix(commit: Commit, patch: str) -> bool:
    """It says so, or it is a small change that comes with a test."""
    has_a_test = any(role_of(path) is Role.TEST for path in _FILE.findall(patch))
    is_small = len([*_lines(patch, "+")]) <= _SMALL_CHANGE_LINES
    return bool(_FIX.search(commit.message)) or (has_a_test and is_small)


def _lines(patch: str, mark: str) -> Iterator[tuple[str, str]]:
    """The source lines that it adds or removes. A new statement touches its neighbours."""
    _, *parts = _FILE.split(patch)
    for path, text in zip(parts[::2], parts[1::2], strict=True):
        for hunk in _HUNK.split(text)[1:] if role_of(path) is Role.SOURCE else ():
            rows = hunk.split("\n")
            only_adds = mark == "-" and not _REMOVES_OR_DEFINES.search(hunk)
            for row in rows:
                code = _LAYOUT.sub("", row[1:])
                if row.startswith(" " if only_adds else mark) and len(code) >= _TELLING_CHARS:
                    yield posixpath.basename(path), code
