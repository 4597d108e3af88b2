"""Writes trees into folders, and reads back what a finished job left. No link is ever followed."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from service_base.workspace_rules import SizeLimit
from whetstone import limits
from whetstone.trees import LINK, Entry, Tree, decode_path, encode_path

# Differing times would show which file holds a planted bug.
UNIFORM_TIMES = (1_700_000_000, 1_700_000_000)


class TooLargeError(Exception):
    pass


@contextmanager
def open_folder(name: bytes | Path, parent: int | None = None) -> Iterator[int]:
    descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def write_tree(tree: Tree, folder: int, old: Tree | None = None) -> None:
    """Fills an empty folder, or updates one that holds `old`, a tree of the same shape.

    An update touches every entry, so that change times do not single out what it rewrote.
    """
    for text, entry in tree.entries.items():
        name, before = encode_path(text), old.entries[text].node if old else None
        if isinstance(entry.node, Tree):
            if not before:
                os.mkdir(name, entry.mode & 0o777, dir_fd=folder)
            with open_folder(name, folder) as child:
                write_tree(entry.node, child, before if isinstance(before, Tree) else None)
            continue
        if before is not entry.node:
            _write_blob(name, entry, folder)
        os.utime(name, UNIFORM_TIMES, dir_fd=folder, follow_symlinks=False)
    os.utime(folder, UNIFORM_TIMES)


def _write_blob(name: bytes, entry: Entry, folder: int) -> None:
    if entry.is_link:
        os.symlink(entry.node.data, name, dir_fd=folder)
        return
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW
    descriptor = os.open(name, flags, entry.mode & 0o777, dir_fd=folder)
    try:
        unwritten = memoryview(entry.node.data)
        while unwritten:
            unwritten = unwritten[os.write(descriptor, unwritten) :]
    finally:
        os.close(descriptor)


def same_shape(old: Tree, new: Tree) -> bool:
    """Whether two trees differ only in the bytes of regular files."""
    if old is new:
        return True
    if old.entries.keys() != new.entries.keys():
        return False
    for before, after in zip(old.entries.values(), new.entries.values(), strict=True):
        if before.mode != after.mode or (before.is_link and before.node is not after.node):
            return False
        both_folders = isinstance(before.node, Tree) and isinstance(after.node, Tree)
        if both_folders and not same_shape(before.node, after.node):  # type: ignore[arg-type]
            return False
    return True


def changed_after(folder: int, time_ns: int) -> bool:
    if os.fstat(folder).st_ctime_ns > time_ns:
        return True
    for item in list(os.scandir(folder)):
        if item.is_dir(follow_symlinks=False):
            with open_folder(os.fsencode(item.name), folder) as child:
                if changed_after(child, time_ns):
                    return True
        elif item.stat(follow_symlinks=False).st_ctime_ns > time_ns:
            return True
    return False


class TreeReader:
    """Counts before it reads, so sparse files and hard links cost no more than the limits."""

    def __init__(self, limit: SizeLimit) -> None:
        self._limit = limit
        self.special_files = 0
        self._entries = 0
        self._bytes = 0

    def read(self, folder: int, depth: int = 1) -> Tree:
        if depth > limits.WORKSPACE_DEPTH:
            raise TooLargeError
        entries = {}
        for name in map(os.fsencode, os.listdir(folder)):
            if name != b"__pycache__" and (entry := self._entry(name, folder, depth)):
                entries[decode_path(name)] = entry
        return Tree.of(entries)

    def _entry(self, name: bytes, folder: int, depth: int) -> Entry | None:
        status = os.stat(name, dir_fd=folder, follow_symlinks=False)
        kind = stat.S_IFMT(status.st_mode)
        self._entries += 1
        self._bytes += 0 if kind == stat.S_IFDIR else status.st_size
        if self._entries > self._limit.entries or self._bytes > self._limit.size:
            raise TooLargeError
        mode = kind | status.st_mode & 0o777
        if kind == stat.S_IFDIR:
            with open_folder(name, folder) as child:
                return Entry(mode, self.read(child, depth + 1))
        if kind == stat.S_IFLNK:
            return Entry.file(os.readlink(name, dir_fd=folder), LINK)
        if kind == stat.S_IFREG:
            with open(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb", 0) as file:
                return Entry.file(file.readall(), mode)
        self.special_files += 1
        return None
