"""Keeps recently used trees in memory, and rebuilds others from their pieces."""

from __future__ import annotations

import math
import stat
from collections.abc import Iterable

from cachetools import LRUCache

from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.trees import Blob, Content, Entry, Tree, parse_listing

# A task holds its repository one level down.
_MAX_DEPTH = limits.WORKSPACE_DEPTH + 2


class ContentCache:
    """Holds on to trees, dropping the least recently used while content exceeds a budget."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        # Trees share content, so no tree has a size of its own for the cache to add up.
        self._recent = LRUCache[bytes, Tree](math.inf)

    def keep(self, tree: Tree) -> Tree:
        self._recent[tree.digest] = tree
        while Content.live_bytes > self._max_bytes and len(self._recent) > 1:
            self._recent.popitem()
        return tree


class Assembly:
    """Gathers the pieces of some trees: `add` what is `wanted` until nothing is, then `build`."""

    def __init__(self, digests: Iterable[bytes]) -> None:
        self._unresolved = {(digest, True) for digest in digests}
        self._pieces: dict[bytes, Blob] = {}
        self._listings: dict[bytes, list[tuple[str, int, bytes]]] = {}
        self._nodes: dict[tuple[bytes, bool], Blob | Tree] = {}

    def add(self, piece: Blob) -> None:
        """A file's bytes, or a listing."""
        self._pieces[piece.digest] = piece

    def wanted(self) -> list[bytes]:
        queue, self._unresolved = list(self._unresolved), set()
        while queue:
            key = digest, is_tree = queue.pop()
            if key in self._nodes or (is_tree and digest in self._listings):
                continue
            if node := Tree.in_memory(digest) if is_tree else Blob.in_memory(digest):
                self._nodes[key] = node
            elif digest not in self._pieces:
                self._unresolved.add(key)
            elif is_tree:
                rows = self._listings[digest] = _rows(self._pieces[digest].data)
                queue.extend((child, stat.S_ISDIR(mode)) for _, mode, child in rows)
            else:
                self._nodes[key] = self._pieces[digest]
        return list({digest for digest, _ in self._unresolved})

    def build(self, digest: bytes, depth: int = 1) -> Tree:
        if isinstance(known := self._nodes.get((digest, True)), Tree):
            return known
        if depth > _MAX_DEPTH:
            raise InvalidRequestError(f"a tree nests deeper than {_MAX_DEPTH}")
        entries = {
            name: Entry(
                mode,
                self.build(child, depth + 1) if stat.S_ISDIR(mode) else self._nodes[child, False],
            )
            for name, mode, child in self._listings[digest]
        }
        try:
            tree = self._nodes[digest, True] = Tree.of(entries)
        except ValueError as error:
            raise InvalidRequestError(str(error)) from None
        return tree


def _rows(listing: bytes) -> list[tuple[str, int, bytes]]:
    try:
        return list(parse_listing(listing))
    except ValueError as error:
        raise InvalidRequestError(f"malformed tree: {error}") from None
