"""Applies each form of patch to a tree."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Sequence

from sandbox_service.patches.budget import MAX_PATCHES, Budget
from sandbox_service.patches.draft import Draft
from sandbox_service.patches.envelope import is_envelope, parse_envelope
from sandbox_service.patches.hunks import apply_hunks
from sandbox_service.patches.model import FileDiff
from sandbox_service.patches.parse import parse_diff
from sandbox_service.patches.refusals import PatchError, clipped, excerpt, refusing_as
from sandbox_service.patches.replace import replace_once
from sandbox_service.patches.targets import Target, choose_target, named_target
from sandbox_service.patches.text import visible_lines
from service_base.workspace_rules import SIZE_LIMITS, fits_workspace
from whetstone.trees import FILE, LINK, Entry, Tree
from whetstone.v1.actions_pb2 import Patch

_FIELDS = ("unified_diff", "new_content", "old_text", "new_text")
_FORMS = (["unified_diff"], ["new_content"], ["old_text", "new_text"])
_MAX_LINK_BYTES = 4000


def apply_patches(files: Tree, patches: Sequence[Patch]) -> Tree:
    """The tree after every patch, in order. Raises PatchError, and nothing else."""
    if not 1 <= len(patches) <= MAX_PATCHES:
        raise PatchError(f"Give from 1 to {MAX_PATCHES:,} patches, not {len(patches):,}.")
    budget = Budget()
    draft = Draft(files, budget.listings)
    for number, patch in enumerate(patches, 1):
        with refusing_as(f"Nothing was changed. Patch {number} of {len(patches)}"):
            _apply_patch(draft, patch, budget)
    result = draft.tree()
    if not fits_workspace(result):
        raise PatchError(f"Nothing was changed. A workspace holds at most {SIZE_LIMITS}.")
    return result


def _apply_patch(draft: Draft, patch: Patch, budget: Budget) -> None:
    present = {field.name for field, _ in patch.ListFields()}
    given = [name for name in _FIELDS if name in present]
    if given not in _FORMS:
        raise PatchError(
            "Give exactly one of unified_diff, new_content, or old_text with new_text."
            f" This patch has {' and '.join(given) or 'none'}."
        )
    if is_envelope(patch.unified_diff):
        diffs = parse_envelope(patch.unified_diff, budget)
        for diff in diffs:
            with refusing_as(clipped(diff.old_name)):
                target = named_target(diff, patch.path if len(diffs) == 1 else "", draft)
                _apply_diff(draft, diff, target, None, budget)
        return
    if "unified_diff" in given:
        _apply_diffs(draft, parse_diff(patch.unified_diff, budget), patch.path, budget)
        return
    if not patch.path:
        raise PatchError("Give the path of the file.")
    with refusing_as(clipped(patch.path)):
        if "new_content" in given:
            path, entry = _find_for_writing(draft, patch.path, follow=True)
            data = patch.new_content.encode()
        else:
            path, entry = _find_existing(draft, patch.path, follow=True)
            budget.read(entry.node.data)
            data = replace_once(entry.node.data, patch.old_text, patch.new_text)
        draft.put(path, Entry.file(data, entry.mode if entry else FILE))


def _apply_diffs(draft: Draft, diffs: list[FileDiff], path: str, budget: Budget) -> None:
    targets = [choose_target(diff, path, draft, alone=len(diffs) == 1) for diff in diffs]
    # git lists files by name, not in an order that can be followed: a file may arrive before the
    # folder in its way is emptied, or be copied after it is changed. So sources are taken first.
    sources: dict[int, Entry] = {}
    written: set[str | None] = set()
    for copies in (True, False):
        for index, (diff, target) in enumerate(zip(diffs, targets, strict=True)):
            leaves = target.old not in (None, target.new) and target.old not in written
            if diff.copies == copies and leaves:
                with refusing_as(clipped(target.name)):
                    sources[index] = _take(draft, target.name, keep=copies)
            if not copies:
                written.add(target.new)
    for index, (diff, target) in enumerate(zip(diffs, targets, strict=True)):
        with refusing_as(clipped(target.name)):
            _apply_diff(draft, diff, target, sources.get(index), budget)


def _apply_diff(
    draft: Draft, diff: FileDiff, target: Target, source: Entry | None, budget: Budget
) -> None:
    in_place = target.old == target.new
    if in_place and not (diff.hunks or diff.new_mode):
        raise PatchError("The diff has no hunk. Start each hunk with a line that begins with @@.")
    if target.old and not in_place:
        source = source or _take(draft, target.old, keep=diff.copies)
    if target.new is None:
        _check_deleted_whole(_edited(source, diff, budget) if diff.hunks else b"")
        return
    follow = in_place and diff.old_mode != LINK
    path, present = _find_for_writing(draft, target.new, follow=follow)
    if in_place:
        only_adds = diff.hunks and not any(h.old or (h.old_start or 0) > 1 for h in diff.hunks)
        source = present if only_adds else _find_existing(draft, target.new, follow=follow)[1]
    elif present:
        held = excerpt(visible_lines(present.node.data[:4096]), 0)
        raise PatchError(f"{clipped(path)} already exists. {held}")
    data = _edited(source, diff, budget)
    mode = diff.new_mode or (source.mode if source else FILE)
    if mode == LINK and (b"\0" in data or not 0 < len(data) <= _MAX_LINK_BYTES):
        raise PatchError("A link's content must be a usable path.")
    unchanged = source is not None and source.node.data is data
    draft.put(path, Entry(mode, source.node) if source and unchanged else Entry.file(data, mode))


def _edited(source: Entry | None, diff: FileDiff, budget: Budget) -> bytes:
    data = source.node.data if source else b""
    if not diff.hunks:
        return data
    budget.read(data)
    budget.file_lines.spend(data.count(b"\n"))
    return apply_hunks(data, diff, budget.searched)


def _check_deleted_whole(rest: bytes) -> None:
    if rest.removeprefix(BOM_UTF8):
        kept = clipped(visible_lines(rest[:4096])[0])
        raise PatchError(f"The diff deletes the file, but its hunks leave lines such as {kept!r}.")


def _take(draft: Draft, name: str, *, keep: bool) -> Entry:
    path, entry = _find_existing(draft, name, follow=False)
    if not keep:
        draft.put(path, None)
    return entry


def _find_existing(draft: Draft, name: str, *, follow: bool) -> tuple[str, Entry]:
    path, entry = _find_for_writing(draft, name, follow=follow)
    if entry is None:
        raise PatchError("There is no such file. To create one, use new_content.")
    return path, entry


def _find_for_writing(draft: Draft, name: str, *, follow: bool) -> tuple[str, Entry | None]:
    path, entry = draft.find(name, follow=follow)
    if name.endswith("/") or (entry and isinstance(entry.node, Tree)):
        raise PatchError(f"{clipped(name)} is a directory. Give the path of a file.")
    return path, entry
