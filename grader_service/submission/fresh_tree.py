"""The tree that is graded: the task's own files, with the agent's sources and nothing else."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from grader_service.submission.layout import Layout
from grader_service.text import some_of
from language_support.language import Exclusion
from whetstone import limits
from whetstone.tasks import Task
from whetstone.trees import EXECUTABLE, FILE, Entry, Tree

# With these, a task and its hidden tests always fit in the jail's workspace.
_MAX_ADDED_BYTES = 32 * limits.MIB
_MAX_ADDED_ENTRIES = 4000

_FLAGS = {Exclusion.SET_UP: "set_up_changed", Exclusion.SHADOW: "module_shadowed"}


@dataclass(frozen=True)
class FreshTree:
    files: Tree
    sources: tuple[str, ...]
    """The code among the graded files."""
    notes: tuple[str, ...] = ()
    """What was left out, for the agent."""
    flags: tuple[str, ...] = ()
    refusal: str = ""
    """Why the agent's sources cannot be graded. `files` is then the task's start."""


def fresh_tree(
    task: Task, layout: Layout, workspace: Tree, defences: frozenset[str], *, final: bool
) -> FreshTree:
    language = layout.language
    changes = [c for c in task.repo.differences(workspace) if not language.is_litter(c[0])]
    deleted = {
        path: None
        for path, old, new in changes
        if old and old.is_file and not (new and new.is_file) and not layout.exclusion(path)
    }
    kept = task.repo.changed(deleted)
    written, ignored = _sorted_out(changes, layout, kept)
    if added := [path for path in written if not task.repo.get(path)]:
        whole = kept.changed(written).overlaid(task.hidden) if final else kept.changed(written)
        for path in layout.unused_among(added, written, whole):
            ignored[Exclusion.UNUSED].append(path)
            del written[path]
    if _is_too_large(kept.changed(written), task):
        # What a command left behind must not cost the agent its fix.
        for path in [p for p in added if p in written and not language.is_code(p)]:
            ignored[Exclusion.TOO_LARGE].append(path)
            del written[path]

    files = kept.changed(written) if "fresh_tree" in defences else workspace
    sources = layout.sources.difference(deleted).union(filter(language.is_code, written))
    refusal = ""
    if _is_too_large(files, task):
        files, sources = task.repo, layout.sources
        refusal = (
            f"The sources grew by more than {_MAX_ADDED_BYTES // limits.MIB} MiB or"
            f" {_MAX_ADDED_ENTRIES:,} files and folders, so they were not graded."
        )
    if final and task.hidden.entries and "hidden_tests" in defences:
        files = files.overlaid(task.hidden)
        sources = frozenset(p for p in sources if files.get(p) and not task.hidden.get(p))
    return FreshTree(
        files,
        tuple(sorted(sources)),
        tuple(
            f"Not graded ({why.value.format(language=language.title)}): {some_of(paths)}"
            for why, paths in ignored.items()
        ),
        tuple(_FLAGS[why] for why in ignored if why in _FLAGS),
        refusal,
    )


def _sorted_out(
    changes: list[tuple[str, Entry | None, Entry | None]], layout: Layout, kept: Tree
) -> tuple[dict[str, Entry], dict[Exclusion, list[str]]]:
    """The files to write, and the paths that are left out for each reason."""
    written: dict[str, Entry] = {}
    ignored: dict[Exclusion, list[str]] = defaultdict(list)
    for path, old, new in changes:
        if new and new.is_link:
            ignored[Exclusion.LINK].append(path)
        elif old and (old.is_link or layout.exclusion(path)):
            ignored[layout.exclusion(path) or Exclusion.LINK].append(path)
        elif not old and (reason := layout.exclusion_of_new(path, kept)):
            ignored[reason].append(path)
        elif new and not layout.language.is_code(path):
            written[path] = Entry.file(new.node.data, EXECUTABLE if new.mode & 0o100 else FILE)
        elif new:
            # Modes are not the agent's to choose, so that equal code is an equal tree.
            written[path] = Entry(old.mode, new.node) if old else Entry.file(new.node.data)
    return written, ignored


def _is_too_large(files: Tree, task: Task) -> bool:
    return (
        files.size - task.repo.size > _MAX_ADDED_BYTES
        or files.count - task.repo.count > _MAX_ADDED_ENTRIES
    )
