"""What a workspace may hold, and where an agent's paths lead within it."""

from __future__ import annotations

import mmap
import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from whetstone import limits
from whetstone.trees import Tree, decode_path, encode_path, printable

WORKSPACE = "/workspace"
DEPENDENCIES = "/dependencies"
PATCH_FILE_LINE = re.compile(
    r"^\*\*\* (?P<verb>(?:Add|Update|Delete) File|Move to): *(?P<path>\S(?:.*\S)?)(?P<end>.*)",
    re.MULTILINE,
)
"""A line of a `*** Begin Patch` edit that names a file."""

PAGE_BYTES = mmap.PAGESIZE

# For each file: its objects in a service, and its inode in the kernel.
_ENTRY_BYTES, _INODE_BYTES = 500, 1024
_MAX_LINKS = 40
_MAX_PATH_BYTES = 4000
_MAX_NAME_BYTES = 255


class BadPathError(Exception):
    """The message tells the agent what is wrong with its path."""


class SizeLimit(NamedTuple):
    size: int
    entries: int

    def admits(self, tree: Tree) -> bool:
        return (
            tree.size <= self.size
            and tree.count <= self.entries
            and tree.depth <= limits.WORKSPACE_DEPTH
        )

    def __str__(self) -> str:
        return (
            f"{self.size // limits.MIB:,} MiB, {self.entries:,} files"
            f" and {limits.WORKSPACE_DEPTH} levels of folders"
        )


SIZE_LIMITS = SizeLimit(limits.WORKSPACE_BYTES, limits.WORKSPACE_ENTRIES)
TMP_LIMIT = SizeLimit(limits.TMP_BYTES, limits.TMP_ENTRIES)


def fits_workspace(tree: Tree) -> bool:
    return SIZE_LIMITS.admits(tree)


def workspace_limit(start: Tree) -> SizeLimit:
    """What a workspace that began as `start` may grow to."""
    return SizeLimit(
        min(2 * start.size + limits.WORK_BYTES, SIZE_LIMITS.size),
        min(start.count + limits.WORK_ENTRIES, SIZE_LIMITS.entries),
    )


class Sized(Protocol):
    size: int
    count: int


def bytes_in_a_service(tree: Sized) -> int:
    return tree.size + _ENTRY_BYTES * tree.count


def bytes_in_a_jail(tree: Sized) -> int:
    """The sandbox holds it twice: as a value, and as files that take whole pages."""
    return bytes_in_a_service(tree) + tree.size + (PAGE_BYTES + _INODE_BYTES) * tree.count


def job_bytes(shown: Iterable[Sized], origin: Sized | None) -> int:
    """The memory that a job's files may take in the sandbox, beyond what its slot allows for.

    Give `origin` if the job's changes are kept. It may leave twice that, which is read back.
    """
    return sum(map(bytes_in_a_jail, shown)) + (3 * bytes_in_a_service(origin) if origin else 0)


def resolve_path(tree: Tree, path: str, *, follow_last: bool = True) -> str:
    """The plain relative path ("" for the root) that `path` names. It need not exist.

    Links are followed within the tree, and never on disk.
    """
    shown = printable(repr(path[:200]))
    if "\0" in path or len(encode_path(path)) > _MAX_PATH_BYTES:
        raise BadPathError(f"{shown} is not a usable path.")
    if ".." in path.split("/"):
        raise BadPathError(f"{shown} contains '..'. Give a path from the workspace's root.")
    outside = BadPathError(f"{shown} leads out of the workspace, which is {WORKSPACE}.")
    resolved: list[str] = []
    pending = _names(path, resolved, outside)
    links = 0
    while pending:
        name = pending.pop()
        if name == "..":
            if not resolved:
                raise outside
            resolved.pop()
            continue
        if len(encode_path(name)) > _MAX_NAME_BYTES or len(resolved) >= limits.WORKSPACE_DEPTH:
            raise BadPathError(f"{shown} has too long a name, or too many levels of folders.")
        entry = tree.get("/".join([*resolved, name]))
        if entry and entry.is_link and (pending or follow_last):
            if (links := links + 1) > _MAX_LINKS:
                raise BadPathError(f"{shown} leads into a loop of links.")
            pending += _names(decode_path(entry.node.data), resolved, outside)
        elif entry and entry.is_file and pending:
            raise BadPathError(f"{shown} goes through {printable(name)}, which is a file.")
        else:
            resolved.append(name)
    return "/".join(resolved)


def _names(path: str, resolved: list[str], outside: BadPathError) -> list[str]:
    """A path's names, last first. An absolute path restarts `resolved` at the root."""
    names = [name for name in path.split("/") if name not in ("", ".")]
    if path.startswith("/"):
        if names[:1] != [WORKSPACE[1:]]:
            raise outside
        resolved.clear()
        del names[0]
    return names[::-1]
