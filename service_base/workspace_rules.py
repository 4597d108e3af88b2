"""What a workspace may hold, and where an agent's paths lead within it."""

from __future__ import annotations

import re
from typing import NamedTuple

from whetstone import limits
from whetstone.trees import Tree, decode_path, encode_path, printable

WORKSPACE = "/workspace"
DEPENDENCIES = "/dependencies"
PATCH_FILE_LINE = re.compile(
    r"^\*\*\* (?P<verb>(?:Add|Update|Delete) File|Move to): *(?P<path>\S(?:.*\S)?)(?P<end>.*)",
    re.MULTILINE,
)
"""A line of a `*** Begin Patch` edit that names a file."""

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


def fits_workspace(tree: Tree) -> bool:
    return SIZE_LIMITS.admits(tree)


def workspace_limit(start: Tree) -> SizeLimit:
    """What a workspace that began as `start` may grow to."""
    return SizeLimit(
        min(2 * start.size + limits.WORK_BYTES, SIZE_LIMITS.size),
        min(start.count + limits.WORK_ENTRIES, SIZE_LIMITS.entries),
    )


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
