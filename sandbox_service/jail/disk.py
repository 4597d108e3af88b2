"""Writes trees into folders, and turns one into another there. No link is ever followed."""

from __future__ import annotations

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from whetstone.trees import EMPTY, Entry, Tree, encode_path

# Differing times would show which file holds a planted bug.
UNIFORM_TIMES = (1_700_000_000, 1_700_000_000)


class Change(NamedTuple):
    path: str
    before: Entry | None
    after: Entry | None

    @property
    def in_place(self) -> bool:
        """Whether only a file's bytes change, so that it keeps its inode."""
        return _stays(self.before, self.after)

    @property
    def entries(self) -> int:
        nodes = (side.node for side in (self.before, self.after) if side)
        return 1 + sum(node.count for node in nodes if isinstance(node, Tree))


@contextmanager
def open_folder(name: bytes | Path, parent: int | None = None) -> Iterator[int]:
    descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def changes(old: Tree, new: Tree, prefix: str = "") -> Iterator[Change]:
    """What `write_tree` would do. A folder that comes or goes is one change."""
    for name in old.entries.keys() | new.entries.keys():
        before, after = old.entries.get(name), new.entries.get(name)
        if before == after:
            continue
        if _stays(before, after) and before and isinstance(before.node, Tree):
            yield from changes(before.node, new.subtree(name), f"{prefix}{name}/")
        else:
            yield Change(prefix + name, before, after)


def write_tree(tree: Tree, folder: int, old: Tree = EMPTY) -> None:
    """Fills a folder that holds `old`. It then lists its entries as a new one would."""
    kept = {text: e for text, e in old.entries.items() if _stays(e, tree.entries.get(text))}
    remove(map(encode_path, old.entries.keys() - kept.keys()), folder)
    behind_a_new_entry = False
    for text, entry in tree.entries.items():
        name, before = encode_path(text), kept.get(text)
        if not before:
            behind_a_new_entry = True
        elif behind_a_new_entry:
            enter_again([name], folder)
        if entry == before:
            continue
        if not isinstance(entry.node, Tree):
            _write_blob(name, entry, folder)
            continue
        if not before:
            os.mkdir(name, entry.mode & 0o777, dir_fd=folder)
        with open_folder(name, folder) as child:
            write_tree(entry.node, child, old.subtree(text) if before else EMPTY)
    os.utime(folder, UNIFORM_TIMES)


def remove(names: Iterable[bytes], folder: int) -> None:
    for name in names:
        if stat.S_ISDIR(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode):
            shutil.rmtree(name, dir_fd=folder)
        else:
            os.unlink(name, dir_fd=folder)


def enter_again(names: Iterable[bytes], folder: int) -> None:
    """tmpfs lists a folder by when its entries were named, and output must not depend on that."""
    aside = secrets.token_hex(16)
    for name in names:
        os.rename(name, aside, src_dir_fd=folder, dst_dir_fd=folder)
        os.rename(aside, name, src_dir_fd=folder, dst_dir_fd=folder)


def touch_all(tree: Tree, folder: int) -> None:
    """So that change times do not single out what was rewritten."""
    for text, entry in tree.entries.items():
        if isinstance(entry.node, Tree):
            with open_folder(encode_path(text), folder) as child:
                touch_all(entry.node, child)
        else:
            os.utime(encode_path(text), UNIFORM_TIMES, dir_fd=folder, follow_symlinks=False)
    os.utime(folder, UNIFORM_TIMES)


def _stays(before: Entry | None, after: Entry | None) -> bool:
    if not (before and after and before.mode == after.mode):
        return False
    return before.node is after.node or not before.is_link


def _write_blob(name: bytes, entry: Entry, folder: int) -> None:
    if entry.is_link:
        os.symlink(entry.node.data, name, dir_fd=folder)
        os.utime(name, UNIFORM_TIMES, dir_fd=folder, follow_symlinks=False)
        return
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW
    descriptor = os.open(name, flags, entry.mode & 0o777, dir_fd=folder)
    try:
        unwritten = memoryview(entry.node.data)
        while unwritten:
            unwritten = unwritten[os.write(descriptor, unwritten) :]
        os.utime(descriptor, UNIFORM_TIMES)
    finally:
        os.close(descriptor)
