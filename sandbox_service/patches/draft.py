"""A tree under edit. Changes are gathered, so that a folder is not hashed again for each file."""

from __future__ import annotations

from sandbox_service.patches.budget import Allowance
from service_base.workspace_rules import BadPathError, resolve_path
from whetstone.trees import Entry, Tree


class Draft:
    def __init__(self, tree: Tree, listings: Allowance) -> None:
        self._tree = tree
        self._listings = listings
        self._pending: dict[str, Entry | None] = {}
        self._folders: set[str] = set()

    def find(self, path: str, *, follow: bool) -> tuple[str, Entry | None]:
        """The plain path, and what is there now."""
        try:
            plain = resolve_path(self._tree, path, follow_last=follow)
            stale = plain in self._folders or any(p in self._pending for p in _parents(plain))
        except BadPathError:
            stale = True  # The file in the way may have been deleted.
        if stale:
            plain = resolve_path(self.tree(), path, follow_last=follow)
        return plain, self._pending.get(plain, self._tree.get(plain))

    def has(self, path: str) -> bool:
        try:
            return bool(path) and self.find(path, follow=False)[1] is not None
        except BadPathError:
            return False

    def put(self, path: str, entry: Entry | None) -> None:
        """Sets or removes what is at a path that `find` has just returned."""
        before = self._tree.get(path)
        self._pending[path] = entry
        self._folders.update(_parents(path))
        if any(side and side.is_link for side in (before, entry)):
            self.tree()  # Later paths may lead through the link.

    def tree(self) -> Tree:
        changes, self._pending, self._folders = self._pending, {}, set()
        while changes:
            folders = {"", *(parent for path in changes for parent in _parents(path))}
            self._listings.spend(sum(len(self._tree.subtree(f).entries) for f in folders))
            self._tree = self._tree.changed(changes)
            # As in git, a folder goes with its last file.
            left = {path.rpartition("/")[0] for path, entry in changes.items() if entry is None}
            changes = {folder: None for folder in left if folder and self._is_empty(folder)}
        return self._tree

    def _is_empty(self, folder: str) -> bool:
        entry = self._tree.get(folder)
        return entry is not None and isinstance(entry.node, Tree) and not entry.node.entries


def _parents(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names))]
