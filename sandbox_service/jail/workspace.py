"""A size-capped file system that holds one tree, for /workspace or for a /tmp that lasts.

A large one is mended after a job and changed into the next job's tree. A job must not learn from
inode numbers or change times what an earlier job did, such as which file another rollout fixed. So
they may single out a path only where the job's own files differ from their origin.
"""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sandbox_service.inside import linux
from sandbox_service.jail import disk
from sandbox_service.jail.reading import TooLargeError, TreeReader
from sandbox_service.jail.stage import Stage
from sandbox_service.jail.usage import used_bytes
from sandbox_service.jail.watching import Watcher
from service_base.workspace_rules import PAGE_BYTES, TMP_LIMIT, SizeLimit, workspace_limit
from whetstone import limits
from whetstone.trees import EMPTY, Entry, Tree, encode_path

_FLAGS = linux.MS_NOSUID | linux.MS_NODEV | linux.MS_NOATIME
_AMPLE = "size=8g,nr_inodes=1m"
# Below these, writing a workspace anew costs less than mending it.
_LARGE_ENTRIES, _LARGE_BYTES = 200, 4 * limits.MIB

_TMP_ROOM = "size=256m,nr_inodes=20k"
# What test runners and compilers leave. Kept, it would fill /tmp, change the paths in each run's
# output, or pass for current: such caches go by files' times, which are uniform here.
_TMP_LITTER = re.compile(
    r"pytest-of-.*|\.cache|\.npm|go-build\d*|jest(_\w+)?|(node|v8)-compile-cache.*"
)
_NO_LITTER = re.compile("")


class Wanted(NamedTuple):
    tree: Tree
    origin: Tree | None = None
    is_tmp: bool = False

    @property
    def limit(self) -> SizeLimit:
        return TMP_LIMIT if self.is_tmp else workspace_limit(self.origin or self.tree)

    @property
    def room(self) -> str:
        """For any tree within the limit, though tmpfs rounds each file up to a page."""
        if self.is_tmp:
            return _TMP_ROOM
        size, entries = map(max, self.limit, (self.tree.size, self.tree.count))
        return f"size={size + entries * PAGE_BYTES},nr_inodes={entries + 1000}"

    @property
    def is_large(self) -> bool:
        return self.tree.count > _LARGE_ENTRIES or self.tree.size > _LARGE_BYTES

    def may_single_out(self, paths: Iterable[str]) -> bool:
        def is_own(path: str) -> bool:
            entry = self.tree.get(path)
            return not entry or (self.origin is not None and entry != self.origin.get(path))

        return all(map(is_own, paths))


class Workspace:
    def __init__(self, stage: Stage, wanted: Wanted) -> None:
        self.path = stage.new_folder()
        self.held = wanted._replace(tree=EMPTY)
        self._stage = stage
        self._mode = 0o1777 if wanted.is_tmp else 0o755
        self._watcher = Watcher(self.path)
        self._is_new = True
        self._has_been_mended = False
        self._new_inodes: set[str] = set()
        self._new_times: set[str] = set()
        self._left: tuple[Tree, TreeReader] | None = None
        self._is_spent = False
        self._loaded_bytes = 0
        options = f"{_AMPLE},mode={self._mode:o},uid={stage.uid},gid={stage.gid}"
        linux.mount("tmpfs", self.path, "tmpfs", _FLAGS, options)

    @property
    def next_held(self) -> Wanted:
        """What it will hold once it is ready for another job."""
        return self.held._replace(tree=self._left[0]) if self._left else self.held

    @property
    def is_spent(self) -> bool:
        """Whether it is already plain that no other job may have it."""
        self._is_spent = self._is_spent or self._watcher.has_news()
        return self._is_spent

    def cost_of(self, wanted: Wanted) -> int | None:
        """How many entries must change for it to hold that tree, if it may and is worth it."""
        held = self.held
        if wanted == held:
            return 0
        is_related = wanted.origin is not None and wanted.origin is held.origin
        if wanted.is_tmp != held.is_tmp or (self._has_been_mended and not is_related):
            return None
        cost, created = 1, []
        for change in disk.changes(held.tree, wanted.tree):
            cost += change.entries
            if not change.in_place:
                if not (is_related and wanted.is_large and cost <= 100 + wanted.tree.count // 2):
                    return None
                created.append(change.path)
        if self._new_inodes and not is_related:
            return None
        return cost if wanted.may_single_out([*created, *self._new_inodes]) else None

    def load(self, wanted: Wanted) -> None:
        if self._is_new or wanted != self.held:
            self._write(wanted)
        self._loaded_bytes = used_bytes(self.path)

    def written_bytes(self) -> int:
        """The memory that the job's writes here have added."""
        return used_bytes(self.path) - self._loaded_bytes

    def snapshot(self) -> tuple[Tree, str]:
        """The files after a job, and a note on anything that was not kept."""
        held = self.held
        if not self._watcher.has_news():
            return held.tree, ""
        old = held.tree if held.is_large and self._watcher.is_whole else None
        reader = TreeReader(held.limit, _TMP_LITTER if held.is_tmp else _NO_LITTER, self._watcher)
        self._is_spent = True
        try:
            with disk.open_folder(self.path) as root:
                tree = reader.read(root, old)
                is_plain = stat.S_IMODE(os.fstat(root).st_mode) == self._mode
                if old and held.origin and is_plain and not os.listxattr(root):
                    self._left, self._is_spent = (tree, reader), False
        except TooLargeError:
            return held.tree, _too_large(held)
        dropped = reader.special_files and not held.is_tmp
        return tree, "Pipes and sockets in the workspace are not kept." if dropped else ""

    def make_ready(self) -> bool:
        """Removes every trace of the last job but the tree that it left, if that can be done."""
        try:
            # This fails while a file is still open for writing, so that no event can come late.
            self._remount(flags=linux.MS_RDONLY)
            self._remount()
            if self.is_spent:
                return False
            if self._left:
                self._mend(*self._left)
        except (OSError, RecursionError):  # Litter may nest to any depth.
            return False
        return self._watcher.is_whole and self.held.may_single_out(self._new_inodes)

    def destroy(self) -> None:
        linux.call("umount2", os.fsencode(self.path), linux.MNT_DETACH)
        self.path.rmdir()
        self._watcher.close()

    def _mend(self, left: Tree, reader: TreeReader) -> None:
        """Writes anew all that the job altered, which frees the job's memory of it too."""
        wanted, remaining = self.held._replace(tree=left), left
        for prefix, altered in reader.disturbed.items():
            remaining = remaining.changed({prefix + name: None for name in altered})
            with disk.open_folder(encode_path(f"{self.path}/{prefix}")) as folder:
                disk.remove(map(encode_path, altered), folder)
                disk.enter_again(map(encode_path, remaining.subtree(prefix[:-1]).entries), folder)
                os.utime(folder, disk.UNIFORM_TIMES)
            self._new_times.add(prefix[:-1])
        self.held, self._left = self.held._replace(tree=remaining), None
        self._has_been_mended = True
        self._write(wanted)

    def _write(self, wanted: Wanted) -> None:
        changes = list(disk.changes(self.held.tree, wanted.tree))
        replaced = [change for change in changes if not change.in_place]
        if not self._is_new:
            self._remount(_AMPLE)
            self._new_times.update(change.path for change in changes)
            self._new_times.update(change.path.rpartition("/")[0] for change in replaced)
            self._new_inodes.update(change.path for change in replaced)
            self._new_inodes = set(filter(wanted.tree.get, self._new_inodes))
        with disk.open_folder(self.path) as root, _creating_files_for(self._stage):
            disk.write_tree(wanted.tree, root, self.held.tree)
            if len(self._new_times) > _LARGE_ENTRIES or not wanted.may_single_out(self._new_times):
                disk.touch_all(wanted.tree, root)
                self._new_times.clear()
        self._remount(wanted.room)
        self._watcher.forget(f for change in replaced for f in _folders(change.path, change.before))
        added = [folder for change in replaced for folder in _folders(change.path, change.after)]
        self._watcher.watch(["", *added])
        self._watcher.restart(exactly=wanted.is_large)
        self.held, self._is_new = wanted, False

    def _remount(self, options: str = "", flags: int = 0) -> None:
        linux.mount("", self.path, flags=linux.MS_REMOUNT | _FLAGS | flags, options=options)


def _folders(path: str, entry: Entry | None) -> Iterator[str]:
    if entry and isinstance(entry.node, Tree):
        yield f"{path}/"
        inner = entry.node.walk(f"{path}/")
        yield from (f"{below}/" for below, found in inner if isinstance(found.node, Tree))


def _too_large(held: Wanted) -> str:
    if held.is_tmp:
        return (
            f"/tmp may keep up to {held.limit}. This command left more, so its changes there were"
            " undone. Delete large files before the command ends."
        )
    return (
        f"The workspace may hold up to {held.limit}. This command left more, so its changes were"
        " undone."
    )


@contextmanager
def _creating_files_for(stage: Stage) -> Iterator[None]:
    """Makes this thread's new files belong to the jail's user, keeping root's access to them."""
    if os.geteuid() == stage.uid:
        yield
        return
    capabilities = linux.get_capabilities()
    linux.call("setfsgid", stage.gid)
    linux.call("setfsuid", stage.uid)
    linux.set_capabilities(capabilities)
    try:
        yield
    finally:
        linux.call("setfsuid", os.geteuid())
        linux.call("setfsgid", os.getegid())
