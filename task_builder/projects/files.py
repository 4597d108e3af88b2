"""Chooses the files of a project that belong in a task."""

from __future__ import annotations

import os
import stat
import subprocess
from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path

from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.folders import LITTER
from whetstone.trees import EXECUTABLE, FILE, LINK, Entry, Tree

WORK_FOLDER = ".whetstone-build"
"""A build keeps this in its output folder."""

_NEVER = LITTER | {".hg", ".svn", ".tox", ".nox", ".eggs", ".hypothesis", ".whetstone", ".idea"}
_NEVER |= {"node_modules", ".coverage", ".env"}
_NEVER_AT_ROOT = frozenset({"dist", "htmlcov"})
# Builds generate these and git ignores them, yet the package needs them.
_VERSION_FILES = frozenset({"_version.py", "version.py"})


def cache_folder() -> Path:
    """Where releases and wheels are kept between runs."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "whetstone"


def read_project(root: Path) -> Tree:
    """The project without what git ignores, environments, build output and other task folders."""
    paths, size = [], 0
    for path in _walk(root, "", _ignored_by_git(root)):
        paths.append(path)
        size += (root / path).lstat().st_size
        if size > limits.TASK_BYTES or len(paths) > limits.TASK_ENTRIES:
            raise InvalidRequestError(
                f"it holds over {limits.TASK_BYTES // limits.MIB} MiB or"
                f" {limits.TASK_ENTRIES:,} files (reached at {path}). Have git ignore what the"
                " tests do not need, or start from a copy without it."
            )
    return Tree.from_files({path: _entry(root / path) for path in paths})


def last_changed(root: Path) -> date | None:
    """The day on which a source release was made, or of a checkout's last commit."""
    if (root / "PKG-INFO").is_file() and not (root / ".git").exists():
        made = datetime.fromtimestamp((root / "PKG-INFO").stat().st_mtime, UTC).date()
        # Some tools give every file of a release one fixed time, in 2020 or before.
        return made if made.year > 2020 else None
    if not (root / ".git").exists():
        return None
    command = ["git", "rev-list", "--max-count=1", "--timestamp", "HEAD"]
    said = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return datetime.fromtimestamp(int(said.split()[0]), UTC).date() if said else None


def _entry(file: Path) -> Entry:
    if file.is_symlink():
        return Entry.file(os.fsencode(os.readlink(file)), LINK)
    return Entry.file(file.read_bytes(), EXECUTABLE if file.stat().st_mode & stat.S_IXUSR else FILE)


def _walk(root: Path, prefix: str, ignored: frozenset[str]) -> Iterator[str]:
    if prefix.count("/") >= limits.WORKSPACE_DEPTH:
        raise InvalidRequestError(f"its folders nest deeper than {limits.WORKSPACE_DEPTH}")
    for item in sorted((root / prefix).iterdir()):
        path = prefix + item.name
        if item.name in _NEVER or item.suffix == ".pyc" or (not prefix and _is_build_output(item)):
            continue
        if item.suffix == ".egg-info" and item.is_dir() and not item.is_symlink():
            yield from _walk(root, f"{path}/", frozenset())
        elif path in ignored and item.name not in _VERSION_FILES:
            continue
        elif item.is_symlink() or item.is_file():
            yield path
        elif item.is_dir() and not _is_foreign(item):
            yield from _walk(root, f"{path}/", ignored)


def _is_build_output(item: Path) -> bool:
    if item.name == "build":
        return any(item.glob("lib*")) or any(item.glob("bdist*"))
    return item.name in _NEVER_AT_ROOT and not (item / "__init__.py").exists()


def _is_foreign(folder: Path) -> bool:
    """Whether it is a virtual environment, or tasks made earlier."""
    is_task = (folder / "scenario.yaml").exists() and (folder / "repo").is_dir()
    marks = "pyvenv.cfg", "conda-meta", WORK_FOLDER
    return is_task or any((folder / mark).exists() for mark in marks)


def _ignored_by_git(root: Path) -> frozenset[str]:
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return frozenset()
    # Of a checkout's configuration, only the file monitor could make this run a program.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored"]
    listing = subprocess.run(
        [*command, "--exclude-standard", "--directory"],
        cwd=root,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if listing.returncode and (root / ".git").exists():
        said = listing.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InvalidRequestError(f"git cannot say which files it ignores: {said}")
    return frozenset(path.rstrip("/") for path in os.fsdecode(listing.stdout).split("\0"))
