"""`list_directory`, and the outline of the workspace that every observation carries."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from env_service.workspace.checkout import GIT
from env_service.workspace.effect import Effect, RefusedError, within
from env_service.workspace.text import counted, fitting, shown_path
from service_base.workspace_rules import resolve_path
from whetstone import limits
from whetstone.trees import Entry, Tree
from whetstone.v1.actions_pb2 import ListDirectory
from whetstone.v1.workspace_pb2 import Codebase, FileEntry

_OUTLINE_ENTRIES = 100
_OVERVIEW_ENTRIES = 40
_TOP_ENTRIES = 25
_LISTING_ENTRIES = 1000
_DEFAULT_DEPTH = 3
_MAX_DEPTH = 8
_MORE = "[More entries are not shown. List a subdirectory, or use `ls` in run_shell.]"

_outlines: WeakKeyDictionary[Tree, Codebase] = WeakKeyDictionary()


def outline(files: Tree) -> Codebase:
    """The entries nearest the root, as `file_tree`. Do not change the result."""
    if (known := _outlines.get(files)) is None:
        found = islice(_by_level(files, "", limits.WORKSPACE_DEPTH), _OUTLINE_ENTRIES)
        known = _outlines[files] = _in_path_order([_described(*item) for item in found])
    return known


def overview(files: Tree, room: int) -> str:
    """Every file of a small project, and of a larger one only the top level, folders first."""
    if files.count <= _OVERVIEW_ENTRIES:
        return _listing(files, "", limits.WORKSPACE_DEPTH, _OVERVIEW_ENTRIES, room).text
    folders, names = [], []
    for name, entry in files.entries.items():
        if isinstance(entry.node, Tree):
            inside = counted(sum(1 for _ in entry.node.files()), "file")
            folders.append(f"{shown_path(name)}/ ({inside})")
        else:
            names.append(shown_path(name))
    top = sorted([*folders, *names], key=lambda line: line.startswith("."))
    return "\n".join([*fitting(top[:_TOP_ENTRIES], room - len(_MORE)), _MORE])


def list_directory(files: Tree, request: ListDirectory, room: int) -> Effect:
    depth = request.max_depth if request.HasField("max_depth") else _DEFAULT_DEPTH
    within("max_depth", depth, 1, _MAX_DEPTH)
    path = resolve_path(files, request.path)
    if (entry := files.get(path)) is None:
        raise RefusedError(f"{shown_path(path)} does not exist. List its parent, or '.'.")
    if not isinstance(entry.node, Tree):
        raise RefusedError(f"{shown_path(path)} is a file. Use view_file to read it.")
    levels = depth if request.recursive else 1
    return _listing(entry.node, path and f"{path}/", levels, _LISTING_ENTRIES, room)


def _listing(folder: Tree, prefix: str, levels: int, most: int, room: int) -> Effect:
    found = [_described(*item) for item in islice(_by_level(folder, prefix, levels), most + 1)]
    shown = len(fitting(map(_line, found[:most]), room - len(_MORE)))
    codebase = _in_path_order(found[:shown])
    lines = [*map(_line, codebase.file_tree), *([_MORE] if shown < len(found) else [])]
    return Effect("\n".join(lines) or "The directory is empty.", codebase=codebase, is_listing=True)


def _by_level(folder: Tree, prefix: str, levels: int) -> Iterator[tuple[str, Entry]]:
    """Shallow entries first, so that a cut listing still shows the top of the tree."""
    pending = deque([(prefix, folder, levels)])
    while pending:
        prefix, folder, levels = pending.popleft()
        for name, entry in folder.entries.items():
            if prefix + name == GIT:
                continue
            yield prefix + name, entry
            if isinstance(entry.node, Tree) and levels > 1:
                pending.append((f"{prefix}{name}/", entry.node, levels - 1))


def _described(path: str, entry: Entry) -> FileEntry:
    is_dir = isinstance(entry.node, Tree)
    size = 0 if is_dir else len(entry.node.data)
    return FileEntry(path=shown_path(path), is_dir=is_dir, size_bytes=size)


def _in_path_order(entries: Sequence[FileEntry]) -> Codebase:
    return Codebase(file_tree=sorted(entries, key=lambda entry: entry.path.split("/")))


def _line(entry: FileEntry) -> str:
    return f"{entry.path}/" if entry.is_dir else f"{entry.path} ({entry.size_bytes} B)"
