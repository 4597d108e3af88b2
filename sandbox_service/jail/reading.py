"""Reads back what a finished job left. No link is ever followed."""

from __future__ import annotations

import os
import re
import stat

from sandbox_service.jail.disk import open_folder
from sandbox_service.jail.watching import Watcher
from service_base.workspace_rules import SizeLimit
from whetstone import limits
from whetstone.trees import LINK, Blob, Entry, Tree, decode_path, encode_path


class TooLargeError(Exception):
    pass


class TreeReader:
    """Counts before it reads, so sparse files and hard links cost no more than the limits."""

    def __init__(self, limit: SizeLimit, litter: re.Pattern[str], watcher: Watcher) -> None:
        self.special_files = 0
        self.disturbed: dict[str, list[str]] = {}
        """Each folder of the old tree that the job changed, and the names in it that it altered."""
        self._limit = limit
        self._litter = litter
        self._watcher = watcher
        self._entries = 0
        self._bytes = 0

    def read(self, folder: int, old: Tree | None, prefix: str = "", depth: int = 1) -> Tree:
        """Given the tree that the folder held, reads only the files that may differ from it."""
        if depth > limits.WORKSPACE_DEPTH:
            raise TooLargeError
        known, named = (old.entries, self._watcher.named_in(prefix)) if old else ({}, set())
        since_ns, entries, altered = self._watcher.since_ns, {}, []
        for listed in os.listdir(folder):
            status = os.stat(listed, dir_fd=folder, follow_symlinks=False)
            name = listed if listed.isascii() else decode_path(os.fsencode(listed))
            before = known.get(name)
            if before and before.mode != status.st_mode:
                before = None
            if before and isinstance(before.node, Tree):
                entry = self._known_folder(name, folder, before, status, prefix, depth)
            elif before and status.st_ctime_ns <= since_ns and name not in named:
                self._count(status.st_size)
                entry = before
            else:
                entry = None
            if entry is None:
                altered.append(name)
                entry = self._entry(name, folder, status, prefix, depth)
            if entry:
                entries[name] = entry
        if old and (altered or os.fstat(folder).st_ctime_ns > since_ns):
            self.disturbed[prefix] = altered
        return old if old and entries == known else Tree.of(entries)

    def _known_folder(
        self, name: str, parent: int, before: Entry, status: os.stat_result, prefix: str, depth: int
    ) -> Entry | None:
        assert isinstance(before.node, Tree)
        path = f"{prefix}{name}/"
        if not self._watcher.is_same_folder(path, status.st_ino) or self._is_litter(name, depth):
            return None
        with open_folder(encode_path(name), parent) as folder:
            if status.st_ctime_ns > self._watcher.since_ns and os.listxattr(folder):
                return None
            self._count(0)
            tree = self.read(folder, before.node, path, depth + 1)
        return before if tree is before.node else Entry(before.mode, tree)

    def _entry(
        self, text: str, folder: int, status: os.stat_result, prefix: str, depth: int
    ) -> Entry | None:
        if self._is_litter(text, depth):
            return None
        name, kind = encode_path(text), stat.S_IFMT(status.st_mode)
        self._count(0 if kind == stat.S_IFDIR else status.st_size)
        mode = kind | status.st_mode & 0o777
        if kind == stat.S_IFDIR:
            with open_folder(name, folder) as child:
                return Entry(mode, self.read(child, None, f"{prefix}{text}/", depth + 1))
        if kind == stat.S_IFLNK:
            return Entry(LINK, Blob.of(os.readlink(name, dir_fd=folder)))
        if kind == stat.S_IFREG:
            with open(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb", 0) as file:
                return Entry.file(file.readall(), mode)
        self.special_files += 1
        return None

    def _is_litter(self, name: str, depth: int) -> bool:
        return name == "__pycache__" or (depth == 1 and bool(self._litter.fullmatch(name)))

    def _count(self, size: int) -> None:
        self._entries += 1
        self._bytes += size
        if self._entries > self._limit.entries or self._bytes > self._limit.size:
            raise TooLargeError
