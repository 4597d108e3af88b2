"""Moves trees to and from trusted folders on disk."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection
from pathlib import Path

from whetstone.trees import DIRECTORY, EXECUTABLE, FILE, LINK, Entry, Tree

LITTER = frozenset(
    {".git", "__pycache__", ".pytest_cache", ".ruff_cache", ".mypy_cache", ".DS_Store"}
)
_APPLE_DOUBLE = b"\x00\x05\x16\x07"


def is_apple_double(path: Path) -> bool:
    """Whether this is the `._NAME` in which macOS keeps a file's attributes on other systems."""
    if not (path.name.startswith("._") and path.is_file()):
        return False
    with path.open("rb") as file:
        return file.read(len(_APPLE_DOUBLE)) == _APPLE_DOUBLE


def read_folder(folder: Path, skip: Collection[str] = LITTER) -> Tree:
    """A folder as git would keep it: one mode bit, links unfollowed, no empty directories."""
    entries = {}
    for item in list(os.scandir(folder)):
        if item.name in skip or (item.name.startswith("._") and is_apple_double(Path(item))):
            continue
        if item.is_symlink():
            entries[item.name] = Entry.file(os.fsencode(os.readlink(item)), LINK)
        elif item.is_dir():
            if (tree := read_folder(Path(item), skip)).entries:
                entries[item.name] = Entry(DIRECTORY, tree)
        elif item.is_file():
            mode = EXECUTABLE if item.stat().st_mode & stat.S_IXUSR else FILE
            entries[item.name] = Entry.file(Path(item).read_bytes(), mode)
    return Tree.of(entries)


def write_folder(tree: Tree, folder: Path) -> None:
    """Writes a tree into a new or empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for path, entry in tree.walk():
        target = folder / path
        if isinstance(entry.node, Tree):
            target.mkdir()
        elif entry.is_link:
            target.symlink_to(os.fsdecode(entry.node.data))
        else:
            with target.open("xb") as file:
                file.write(entry.node.data)
            target.chmod(entry.mode & 0o777)
