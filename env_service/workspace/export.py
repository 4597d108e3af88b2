"""The work as a diff from the task's start, whatever the agent did to its own repository."""

from __future__ import annotations

import asyncio
import hashlib
import re
import stat
from collections.abc import Mapping

from env_service.kinds.base import Services, Turn
from env_service.workspace.checkout import GIT, starting_repository, succeeded, without_git
from env_service.workspace.effect import Effect, RefusedError
from env_service.workspace.text import clipped, decoded, fitting
from service_base.workspace_rules import fits_workspace, resolve_path
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.trees import FILE, Blob, Entry, Tree, encode_path, printable
from whetstone.v1.actions_pb2 import GitDiff
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job, JobResult

_OUTPUT_BYTES = 4 * limits.MIB
_MAX_PATHS = 100
_PATH_LIST_CHARS = 4 * limits.MIB
_WILDCARD = re.compile(r"[*?[]")
_NO_ROOM = re.compile(r"No space left|Out of memory|Cannot allocate|File too large", re.IGNORECASE)
_MORE = "[The diff is cut here. Use stat_only, narrow it with paths, or view the files.]"

# No file is laid out under its own name or mode, where it might be unreadable or too deep to open.
# git gets the contents as files named by their ids, and the paths as rows for its index.
_STORE = """
set -e
git hash-object -w --no-filters --stdin-paths < .git/contents > /dev/null
index() { git -c core.protectNTFS=false update-index --add --replace -z --index-info < "$1"; }
"""
# An earlier step's side of each changed file becomes the commit to compare with.
_REBASE = """
git read-tree --empty
index .git/earlier
git update-ref HEAD "$(git commit-tree -m earlier "$(git write-tree)")"
"""
_DIFF = """
index .git/now
git -c core.quotePath=false diff --cached --no-ext-diff --no-textconv "$@"
"""
# A patch may be longer than a job's output, so it comes back as the workspace's only file.
_EXPORT = f"""{{ {_DIFF} }} > /tmp/patch
find . -mindepth 1 -delete
mv /tmp/patch patch
"""

Changes = Mapping[str, Entry | None]


class _GitFailedError(Exception):
    """For a reason other than size."""


async def export_patch(
    services: Services, task: Task, files: Tree, earlier: Tree | None = None
) -> bytes:
    """A patch that `git apply` turns the start, or `earlier`, into these files with, byte for byte.

    Like git, it leaves out empty directories and anything inside a `.git`.
    """
    if not (changes := await asyncio.to_thread(_changes, earlier or task.repo, files, ("",))):
        return b""
    job = Job(
        argv=[
            "bash",
            "-c",
            _STORE + _REBASE * bool(earlier) + _EXPORT,
            "diff",
            "--binary",
            "--no-renames",
            "HEAD",
            "--",
        ],
        wall_seconds=120,
        keep_changes=True,
    )
    try:
        ran = await _compare(services, task, changes, job, earlier)
    except _GitFailedError as error:
        raise InvalidRequestError(f"git cannot compare the changes: {error}") from None
    if ran is None or ran[0].files_note or (patch := ran[1].read("patch")) is None:
        raise InvalidRequestError("the changes are too large for git to compare within the jail")
    return patch


async def git_diff(turn: Turn, files: Tree, request: GitDiff, room: int) -> Effect:
    if len(request.paths) > _MAX_PATHS:
        raise RefusedError(f"Give at most {_MAX_PATHS} paths, or name their directory.")
    paths = [resolve_path(files, path, follow_last=False) for path in request.paths] or [""]
    # git matches the paths, which may be globs. Files that cannot match stay out of the job.
    prefixes = tuple(_WILDCARD.split(path)[0] for path in paths)
    text = ""
    if changes := await asyncio.to_thread(_changes, turn.task.repo, files, prefixes):
        options = ["--find-renames", *(["--stat=120,90"] if request.stat_only else [])]
        pathspecs = [f"./{printable(path)}" for path in paths]
        job = Job(
            argv=["bash", "-c", _STORE + _DIFF, "diff", *options, "HEAD", "--", *pathspecs],
            wall_seconds=30,
            # The jail keeps the head and tail of long output. The head alone must fill the page.
            output_bytes=min(10 * room, _OUTPUT_BYTES),
        )
        try:
            ran = await _compare(turn.services, turn.task, changes, job)
        except _GitFailedError as error:
            raise RefusedError(f"git cannot compare the changes: {error}") from None
        if ran is None:
            raise RefusedError("The changes are too large to compare. Narrow them with paths.")
        text = decoded(ran[0].stdout)
    if not text:
        return Effect(f"No changes{' in these paths' * bool(request.paths)} since the task began.")
    if len(text) > room:
        text = "\n".join([*fitting(text[:room].split("\n"), room - len(_MORE)), _MORE])
    return Effect.answer(text)


def _changes(before: Tree, files: Tree, prefixes: tuple[str, ...]) -> Changes:
    return {
        path: new
        for path, _, new in without_git(before).differences(without_git(files))
        if path.startswith(prefixes) and GIT not in path.lower().split("/")
    }


async def _compare(
    services: Services, task: Task, changes: Changes, job: Job, earlier: Tree | None = None
) -> tuple[JobResult, Tree] | None:
    """Runs a job on the changed files and the starting `.git`. None if it is beyond the jail."""
    if sum(map(len, changes)) > _PATH_LIST_CHARS:
        return None
    repository = await starting_repository(services, task)
    had = {
        path: entry
        for path in changes
        if earlier and (entry := earlier.get(path)) and isinstance(entry.node, Blob)
    }
    tree = await asyncio.to_thread(_job_files, {"now": changes, "earlier": had}, repository)
    if not fits_workspace(tree):
        return None
    result, after = await services.run(job, tree)
    if succeeded(result):
        return result, after
    said = decoded(result.stderr).strip()
    if result.outcome != OUTCOME_EXITED or _NO_ROOM.search(said):
        return None
    raise _GitFailedError(clipped(said.rpartition("\n")[2], 500))


def _job_files(sides: Mapping[str, Changes], repository: Tree) -> Tree:
    blobs = {entry.node for side in sides.values() for entry in side.values() if entry}
    ids = {blob: _blob_id(blob.data) for blob in blobs}
    contents = {name: Entry(FILE, blob) for blob, name in ids.items()}
    lists = {name: _index_rows(side, ids) for name, side in sides.items()}
    lists["contents"] = "".join(f"{name}\n" for name in sorted(contents)).encode()
    return Tree.from_files({**contents, GIT: repository.changed(lists)})


def _blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _index_rows(changes: Changes, ids: Mapping[Blob | Tree, str]) -> bytes:
    """Deleted paths go first, as a file may now stand where their folder was."""
    rows = [f"0 {'0' * 40}\t{path}\0" for path, entry in changes.items() if not entry]
    rows += [f"{_git_mode(e)} {ids[e.node]}\t{path}\0" for path, e in changes.items() if e]
    return encode_path("".join(rows))


def _git_mode(entry: Entry) -> str:
    return "120000" if entry.is_link else "100755" if entry.mode & stat.S_IXUSR else "100644"
