"""Size-capped workspaces. One is used again only if its last job provably left it untouched."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from sandbox_service.inside import linux
from sandbox_service.jail import disk
from sandbox_service.jail.stage import Stage
from service_base.workspace_rules import workspace_limit
from whetstone import limits
from whetstone.trees import Tree, encode_path

_FLAGS = linux.MS_NOSUID | linux.MS_NODEV | linux.MS_NOATIME
_IDLE_BYTES = 256 * limits.MIB

# inotify's modify, attrib, close-after-write, move, create and delete. Times alone would not do:
# tmpfs does not update them for a write through mmap.
_ANY_CHANGE = 0x2 | 0x4 | 0x8 | 0xC0 | 0x100 | 0x200


class Workspace:
    def __init__(self, stage: Stage) -> None:
        self.path = stage.new_folder()
        self.tree: Tree | None = None
        self._stage = stage
        self._events: int | None = None
        self._touched = False
        self._loaded_ns = 0
        options = f"size=1m,nr_inodes=1k,mode=755,uid={stage.uid},gid={stage.gid}"
        linux.mount("tmpfs", self.path, "tmpfs", _FLAGS, options)

    def load(self, tree: Tree) -> None:
        if tree is self.tree:
            return
        # Room for any tree within the limit, though tmpfs rounds each file up to a page.
        size, entries = workspace_limit(tree)
        room = f"size={size + entries * os.sysconf('SC_PAGE_SIZE')},nr_inodes={entries + 1000}"
        linux.mount("", self.path, flags=linux.MS_REMOUNT | _FLAGS, options=room)
        with disk.open_folder(self.path) as root, _creating_files_for(self._stage):
            disk.write_tree(tree, root, self.tree)
        self._loaded_ns = time.time_ns()
        if self.tree is None:
            self._watch(tree)
        else:
            self._read_events()
        self.tree = tree

    def snapshot(self) -> tuple[Tree, str]:
        """The files after a job, and a note on anything that was not kept."""
        assert self.tree
        if not self._is_touched():
            return self.tree, ""
        limit = workspace_limit(self.tree)
        reader = disk.TreeReader(limit)
        try:
            with disk.open_folder(self.path) as root:
                tree = reader.read(root)
        except disk.TooLargeError:
            return self.tree, (
                f"The workspace may hold up to {limit}. This command left more, so its"
                " changes were undone. Use /tmp for scratch files."
            )
        note = "Pipes and sockets in the workspace are not kept." if reader.special_files else ""
        return tree, note

    def is_reusable(self) -> bool:
        if self.tree is None or self._is_touched():
            return False
        try:
            # This fails while a file is still open for writing, so that no event can come late.
            linux.mount("", self.path, flags=linux.MS_REMOUNT | linux.MS_RDONLY | _FLAGS)
            linux.mount("", self.path, flags=linux.MS_REMOUNT | _FLAGS)
            with disk.open_folder(self.path) as root:
                return not (self._is_touched() or disk.changed_after(root, self._loaded_ns))
        except OSError:
            return False

    def destroy(self) -> None:
        linux.call("umount2", os.fsencode(self.path), linux.MNT_DETACH)
        self.path.rmdir()
        if self._events is not None:
            os.close(self._events)

    def _watch(self, tree: Tree) -> None:
        folders = [path for path, entry in tree.walk() if isinstance(entry.node, Tree)]
        try:
            self._events = linux.call("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)
            for folder in ("", *folders):
                path = encode_path(f"{self.path}/{folder}")
                linux.call("inotify_add_watch", self._events, path, _ANY_CHANGE)
        except OSError:  # Past the host's quota, or too long a path: read everything back instead.
            self._touched = True

    def _is_touched(self) -> bool:
        self._touched = self._touched or self._read_events()
        return self._touched

    def _read_events(self) -> bool:
        seen = False
        with suppress(BlockingIOError):
            while self._events is not None and os.read(self._events, 1 << 16):
                seen = True
        return seen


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


class Workspaces:
    def __init__(self, stage: Stage, idle_limit: int) -> None:
        self._stage = stage
        self._idle_limit = idle_limit
        self._idle: list[Workspace] = []
        self._lock = threading.Lock()
        # Checking and unmounting wait on the kernel, so they happen after the reply.
        self._janitors = ThreadPoolExecutor(idle_limit, "janitor")

    @contextmanager
    def holding(self, tree: Tree) -> Iterator[Workspace]:
        workspace = self._take_idle(tree) or Workspace(self._stage)
        try:
            workspace.load(tree)
            yield workspace
        except BaseException:
            workspace.destroy()
            raise
        self._janitors.submit(self._recycle, workspace)

    def _take_idle(self, tree: Tree) -> Workspace | None:
        with self._lock:
            for workspace in sorted(self._idle, key=lambda idle: idle.tree is not tree):
                held = workspace.tree
                if held and workspace_limit(tree).admits(held) and disk.same_shape(held, tree):
                    self._idle.remove(workspace)
                    return workspace
        return None

    def _recycle(self, workspace: Workspace) -> None:
        spent = [] if workspace.is_reusable() else [workspace]
        with self._lock:
            if not spent:
                self._idle.append(workspace)
            while len(self._idle) > self._idle_limit or self._idle_bytes() > _IDLE_BYTES:
                spent.append(self._idle.pop(0))
        for unwanted in spent:
            unwanted.destroy()

    def _idle_bytes(self) -> int:
        return sum(workspace.tree.size for workspace in self._idle if workspace.tree)
