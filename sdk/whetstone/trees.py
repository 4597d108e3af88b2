"""Immutable file trees, named by the SHA-256 of their content.

Equal content is one object for as long as anything holds it, so versions of a workspace share
memory and `is` compares them. Paths are `/`-separated strings that stand for bytes: a name that
is not UTF-8 keeps its bytes as surrogates, so pass it through `printable` before showing it.
"""

from __future__ import annotations

import hashlib
import stat
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from weakref import WeakValueDictionary

FILE = stat.S_IFREG | 0o644
EXECUTABLE = stat.S_IFREG | 0o755
LINK = stat.S_IFLNK | 0o777
DIRECTORY = stat.S_IFDIR | 0o755

_LISTING_HEADER = b"whetstone-tree 1\n"
_DIGEST_BYTES = 32
_OBJECT_OVERHEAD = 400

_lock = threading.RLock()
_blobs: WeakValueDictionary[bytes, Blob] = WeakValueDictionary()
_trees: WeakValueDictionary[bytes, Tree] = WeakValueDictionary()


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def decode_path(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    """The text with anything that UTF-8 cannot carry written as an escape."""
    return text.encode("utf-8", "backslashreplace").decode()


class Content:
    """Bytes and their digest."""

    __slots__ = ("__weakref__", "data", "digest")
    live_bytes = 0
    """Roughly the memory that all content in this process takes."""

    def __init__(self, data: bytes, digest: bytes) -> None:
        self.data = data
        self.digest = digest
        Content.live_bytes += len(data) + _OBJECT_OVERHEAD

    def __del__(self) -> None:
        if Content is not None:  # Module globals are cleared at exit.
            Content.live_bytes -= len(self.data) + _OBJECT_OVERHEAD


class Blob(Content):
    """A file's bytes, or a link's target."""

    __slots__ = ()

    @staticmethod
    def of(data: bytes) -> Blob:
        digest = hashlib.sha256(data).digest()
        with _lock:
            return _blobs.get(digest) or _blobs.setdefault(digest, Blob(data, digest))

    @staticmethod
    def in_memory(digest: bytes) -> Blob | None:
        return _blobs.get(digest)


class Entry(NamedTuple):
    mode: int
    node: Blob | Tree

    @staticmethod
    def file(data: bytes, mode: int = FILE) -> Entry:
        return Entry(mode, Blob.of(data))

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)


class Tree(Content):
    """A directory. `size`, `count` and `depth` cover everything beneath it."""

    __slots__ = ("count", "depth", "entries", "size")

    def __init__(self, entries: Mapping[str, Entry], data: bytes, digest: bytes) -> None:
        super().__init__(data, digest)
        self.entries = entries
        subtrees = [e.node for e in entries.values() if isinstance(e.node, Tree)]
        own_size = sum(len(e.node.data) for e in entries.values() if isinstance(e.node, Blob))
        self.size: int = own_size + sum(tree.size for tree in subtrees)
        self.count: int = len(entries) + sum(tree.count for tree in subtrees)
        self.depth: int = 1 + max((tree.depth for tree in subtrees), default=0)

    @staticmethod
    def of(entries: Mapping[str, Entry]) -> Tree:
        """The directory with these direct children."""
        ordered = {name: entries[name] for name in sorted(entries, key=encode_path)}
        data = _LISTING_HEADER + b"".join(
            b"%o %s\0%s" % (entry.mode, encode_path(_checked_name(name)), entry.node.digest)
            for name, entry in ordered.items()
        )
        digest = hashlib.sha256(data).digest()
        with _lock:
            return _trees.get(digest) or _trees.setdefault(digest, Tree(ordered, data, digest))

    @staticmethod
    def from_files(files: Mapping[str, Entry | Tree | bytes]) -> Tree:
        return Tree.of({}).changed(files)

    @staticmethod
    def in_memory(digest: bytes) -> Tree | None:
        return _trees.get(digest)

    def get(self, path: str) -> Entry | None:
        """The entry at a plain relative path. Links are not followed."""
        entry: Entry | None = Entry(DIRECTORY, self)
        for name in path.split("/") if path else ():
            if entry is None or not isinstance(entry.node, Tree):
                return None
            entry = entry.node.entries.get(name)
        return entry

    def read(self, path: str) -> bytes | None:
        """The bytes of a regular file."""
        entry = self.get(path)
        return entry.node.data if entry and entry.is_file else None

    def subtree(self, path: str) -> Tree:
        """The directory at a path, or an empty one."""
        entry = self.get(path)
        return entry.node if entry and isinstance(entry.node, Tree) else Tree.of({})

    def walk(self, prefix: str = "") -> Iterator[tuple[str, Entry]]:
        """Every entry in name order, each directory before its children."""
        for name, entry in self.entries.items():
            yield prefix + name, entry
            if isinstance(entry.node, Tree):
                yield from entry.node.walk(f"{prefix}{name}/")

    def files(self) -> Iterator[tuple[str, Entry]]:
        """Every regular file."""
        return ((path, entry) for path, entry in self.walk() if entry.is_file)

    def changed(self, changes: Mapping[str, Entry | Tree | bytes | None]) -> Tree:
        """A copy with these paths set, or removed by None. Parents become directories."""
        entries = dict(self.entries)
        nested: dict[str, dict[str, Entry | Tree | bytes | None]] = defaultdict(dict)
        for path, value in changes.items():
            name, slash, rest = path.partition("/")
            if slash:
                nested[name][rest] = value
            elif value is None:
                entries.pop(name, None)
            else:
                entries[name] = _as_entry(value)
        for name, below in nested.items():
            parent = entries.get(name)
            if parent and isinstance(parent.node, Tree):
                entries[name] = Entry(parent.mode, parent.node.changed(below))
            elif added := {path: value for path, value in below.items() if value is not None}:
                entries[name] = Entry(DIRECTORY, Tree.from_files(added))
        return Tree.of(entries)

    def overlaid(self, top: Tree) -> Tree:
        """A copy with another tree's files laid over it."""
        return self.changed({p: e for p, e in top.walk() if isinstance(e.node, Blob)})

    def differences(
        self, new: Tree, prefix: str = ""
    ) -> Iterator[tuple[str, Entry | None, Entry | None]]:
        """Each file or link that differs, as (path, old entry, new entry)."""
        if self is new:
            return
        for name in sorted(self.entries.keys() | new.entries.keys(), key=encode_path):
            sides = self.entries.get(name), new.entries.get(name)
            if sides[0] == sides[1]:
                continue
            before, after = (e if e and isinstance(e.node, Blob) else None for e in sides)
            if before != after:
                yield prefix + name, before, after
            yield from self.subtree(name).differences(new.subtree(name), f"{prefix}{name}/")

    def content_since(self, base: Tree | None) -> Iterator[Content]:
        """This tree's content, less what `base` has at the same paths."""
        if self is base:
            return
        yield self
        for name, entry in self.entries.items():
            before = base.entries.get(name) if base else None
            old = before.node if before else None
            if isinstance(entry.node, Tree):
                yield from entry.node.content_since(old if isinstance(old, Tree) else None)
            elif entry.node is not old:
                yield entry.node


def parse_listing(data: bytes) -> Iterator[tuple[str, int, bytes]]:
    """The (name, mode, digest) rows of a tree's `data`. Raises ValueError if it is not one."""
    if not data.startswith(_LISTING_HEADER):
        raise ValueError("this content is not a tree in a known format")
    position = len(_LISTING_HEADER)
    while position < len(data):
        end = data.index(b"\0", position)
        mode, name = data[position:end].split(b" ", 1)
        position = end + 1 + _DIGEST_BYTES
        yield decode_path(name), int(mode, 8), data[end + 1 : position]


def _as_entry(value: Entry | Tree | bytes) -> Entry:
    if isinstance(value, Tree):
        return Entry(DIRECTORY, value)
    return Entry.file(value) if isinstance(value, bytes) else value


def _checked_name(name: str) -> str:
    if name in ("", ".", "..") or "/" in name or "\0" in name or len(encode_path(name)) > 255:
        raise ValueError(f"{name[:80]!r} cannot be a file's name")
    return name


EMPTY = Tree.of({})
