"""Decides which files a diff means, from its headers, the patch's path and what exists."""

from __future__ import annotations

from typing import NamedTuple

from sandbox_service.patches.draft import Draft
from sandbox_service.patches.model import FileDiff
from sandbox_service.patches.refusals import PatchError, clipped


class Target(NamedTuple):
    """The path before and after. None where the diff creates or deletes the file."""

    old: str | None
    new: str | None

    @property
    def name(self) -> str:
        return self.old or self.new or ""


def choose_target(diff: FileDiff, path: str, draft: Draft, *, alone: bool) -> Target:
    """`alone` says that the diff has no other file, so that `path` must mean this one."""
    if diff.creates and diff.deletes:
        raise PatchError("The diff both creates and deletes the file.")
    if bool(diff.moved_from) != bool(diff.moved_to):
        raise PatchError("A rename or copy needs both its 'from' line and its 'to' line.")
    old, new = _names(diff, path, draft)
    if not old:
        raise PatchError("The diff names no file. Give a path, or --- and +++ lines.")
    renames = bool(diff.moved_to) or (_has_prefixes(diff) and draft.has(old))
    if path and alone:
        agrees = _plain(path, draft) in (_plain(old, draft), _plain(new, draft))
        mere_labels = not (diff.creates or diff.moved_to or draft.has(old) or draft.has(new))
        if not (agrees or mere_labels):
            raise PatchError(f"The path is {clipped(path)}, but the diff is for {clipped(new)}.")
        if not renames:
            old = new = path
    elif old != new and not renames:
        if draft.has(old):
            raise PatchError(
                f"The diff names both {clipped(old)} and {clipped(new)}. Give the path to edit,"
                " or use git's 'rename from' and 'rename to' lines."
            )
        old = new
    return Target(None if diff.creates else old, None if diff.deletes else new)


def named_target(diff: FileDiff, path: str, draft: Draft) -> Target:
    """For a `*** Begin Patch`, whose names have no `a/` or `b/`, and are never mere labels."""
    old, new = diff.old_name, diff.new_name
    if path and _plain(path, draft) not in (_plain(old, draft), _plain(new, draft)):
        raise PatchError(f"The path is {clipped(path)}, but the patch is for {clipped(new)}.")
    return Target(None if diff.creates else old, None if diff.deletes else new)


def _has_prefixes(diff: FileDiff) -> bool:
    return diff.old_name.startswith("a/") and diff.new_name.startswith("b/")


def _names(diff: FileDiff, path: str, draft: Draft) -> tuple[str, str]:
    if diff.moved_to:
        return diff.moved_from, diff.moved_to
    old, new = diff.old_name or diff.new_name, diff.new_name or diff.old_name
    if not old:
        return path, path
    if _has_prefixes(diff):
        return old[2:], new[2:]
    old_rest, new_rest = old.partition("/")[2], new.partition("/")[2]
    if old != new:
        if old_rest == new_rest and not (draft.has(old) or draft.has(new)):
            return (old_rest, new_rest) if old_rest and draft.has(old_rest) else (old, new)
        if new in (f"b/{old}", old.removeprefix("a/")):  # Only one side has its prefix.
            old = new = min(old, new, key=len)
        return old, new
    if not old.startswith(("a/", "b/")) or old == path:
        return old, new
    # A folder may really be called a or b.
    if diff.creates or diff.deletes:
        literal = bool(diff.old_name and diff.new_name) or old[0] != ("b" if diff.creates else "a")
    else:
        literal = draft.has(old)
    return (old, old) if literal else (old_rest, old_rest)


def _plain(path: str, draft: Draft) -> str:
    return (
        draft.find(path, follow=True)[0] if draft.has(path) else draft.find(path, follow=False)[0]
    )
