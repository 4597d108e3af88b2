"""The work as a diff from the task's start, whatever the agent did to its own repository."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from glob import escape

from env_service.kinds.base import Services, Turn
from env_service.workspace.checkout import GIT, starting_repository, succeeded, without_git
from env_service.workspace.effect import Effect, RefusedError
from env_service.workspace.text import decoded, fitting
from service_base.workspace_rules import fits_workspace, resolve_path
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Entry, Tree, encode_path
from whetstone.v1.actions_pb2 import GitDiff
from whetstone.v1.sandbox_pb2 import Job

PATCH_BYTES = 16 * limits.MIB
_MAX_PATHS = 100
_MORE = "[The diff is cut here. Use stat_only, narrow it with paths, or view the files.]"

# Naming each path to update-index passes over .gitignore, and over nested repositories.
# Deleted paths go first, and by name alone: a link or a directory may now stand in their place.
_DIFF = """
set -e
git update-index --force-remove -z --stdin < .git/deleted
git update-index --add --replace -z --stdin < .git/written
git -c core.quotePath=false diff --cached --no-ext-diff --no-textconv "$@" HEAD --
"""

Changes = Mapping[str, Entry | None]


async def export_patch(services: Services, task: Task, files: Tree) -> bytes:
    """A patch that `git apply` turns the task's start into these files with, byte for byte.

    Like git, it leaves out empty directories and anything inside a `.git`.
    """
    options = ["--binary", "--no-renames"]
    patch = await _diff(services, task, _changes(task, files), options, PATCH_BYTES)
    if patch is None or len(patch) >= PATCH_BYTES:
        raise InvalidRequestError(
            f"the changes are too large for a patch, which holds {PATCH_BYTES // limits.MIB} MiB"
        )
    return patch


async def git_diff(turn: Turn, files: Tree, request: GitDiff, room: int) -> Effect:
    changes = _chosen(_changes(turn.task, files), files, request.paths)
    options = ["--find-renames", *(["--stat=120,90"] if request.stat_only else [])]
    # The jail keeps the head and tail of long output. This makes the head alone fill the page.
    kept_bytes = min(8 * (room + 1), PATCH_BYTES)
    if (diff := await _diff(turn.services, turn.task, changes, options, kept_bytes)) is None:
        raise RefusedError("The changes are too large to compare. Narrow them with paths.")
    if not diff:
        return Effect(f"No changes{' in these paths' * bool(request.paths)} since the task began.")
    if len(text := decoded(diff)) > room:
        text = "\n".join([*fitting(text[:room].split("\n"), room - len(_MORE)), _MORE])
    return Effect.answer(text)


def _changes(task: Task, files: Tree) -> Changes:
    differences = without_git(task.repo).differences(without_git(files))
    return {path: new for path, _, new in differences if GIT not in path.lower().split("/")}


def _chosen(changes: Changes, files: Tree, paths: Sequence[str]) -> Changes:
    if not paths:
        return changes
    if len(paths) > _MAX_PATHS:
        raise RefusedError(f"Give at most {_MAX_PATHS} paths, or name their directory.")
    plain = [resolve_path(files, path, follow_last=False) or "." for path in paths]
    patterns = tuple({form for path in plain for form in (path, escape(path))})
    return {path: new for path, new in changes.items() if path_matches(path, patterns)}


async def _diff(
    services: Services, task: Task, changes: Changes, options: Sequence[str], kept_bytes: int
) -> bytes | None:
    """git's output, or None if the changes are beyond the jail's limits."""
    if not changes:
        return b""
    written = {path: new for path, new in changes.items() if new}
    lists = {
        "written": _listed(written),
        "deleted": _listed(p for p in changes if p not in written),
    }
    repository = await starting_repository(services, task)
    tree = Tree.from_files({**written, GIT: repository.changed(lists)})
    if not fits_workspace(tree):
        return None
    job = Job(
        argv=["bash", "-c", _DIFF, "diff", *options],
        wall_seconds=30,
        output_bytes=kept_bytes,
    )
    result, _ = await services.run(job, tree)
    return result.stdout if succeeded(result) else None


def _listed(paths: Iterable[str]) -> bytes:
    return b"".join(encode_path(path) + b"\0" for path in paths)
