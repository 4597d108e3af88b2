"""The work as a diff from the task's start, whatever the agent did to its own repository."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterable, Mapping

from env_service.kinds.base import Services, Turn
from env_service.workspace.checkout import GIT, starting_repository, succeeded, without_git
from env_service.workspace.effect import Effect, RefusedError
from env_service.workspace.text import decoded, fitting
from service_base.workspace_rules import fits_workspace, resolve_path
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.trees import Entry, Tree, encode_path, printable
from whetstone.v1.actions_pb2 import GitDiff
from whetstone.v1.sandbox_pb2 import Job, JobResult

_OUTPUT_BYTES = 4 * limits.MIB
_MAX_PATHS = 100
_PATH_LIST_CHARS = 4 * limits.MIB
_WILDCARD = re.compile(r"[*?[]")
_MORE = "[The diff is cut here. Use stat_only, narrow it with paths, or view the files.]"

# Naming each path to update-index passes over .gitignore, and over nested repositories.
# Deleted paths go first, and by name alone: a link or a directory may now stand in their place.
_DIFF = """
set -e
git update-index --force-remove -z --stdin < .git/deleted
git update-index --add --replace -z --stdin < .git/written
git -c core.quotePath=false diff --cached --no-ext-diff --no-textconv "$@"
"""
# A patch may be longer than a job's output, so it comes back as the workspace's only file.
_EXPORT = f"""{{ {_DIFF} }} > /tmp/patch
find . -mindepth 1 -delete
mv /tmp/patch patch
"""
# An earlier step's side of each changed file becomes the commit to compare with.
_REBASE = """
set -e
git read-tree --empty
(cd .git/earlier && GIT_DIR=.. GIT_WORK_TREE=. git update-index --add -z --stdin < ../had)
git update-ref HEAD "$(git commit-tree -m earlier "$(git write-tree)")"
"""

Changes = Mapping[str, Entry | None]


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
            _REBASE * bool(earlier) + _EXPORT,
            "diff",
            "--binary",
            "--no-renames",
            "HEAD",
            "--",
        ],
        wall_seconds=120,
        keep_changes=True,
    )
    ran = await _compare(services, task, changes, job, earlier)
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
            argv=["bash", "-c", _DIFF, "diff", *options, "HEAD", "--", *pathspecs],
            wall_seconds=30,
            # The jail keeps the head and tail of long output. The head alone must fill the page.
            output_bytes=min(10 * room, _OUTPUT_BYTES),
        )
        if (ran := await _compare(turn.services, turn.task, changes, job)) is None:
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
    if earlier:
        had = {p: e for p in changes if (e := earlier.get(p)) and not isinstance(e.node, Tree)}
        repository = repository.changed({"earlier": Tree.from_files(had), "had": _listed(had)})
    if not fits_workspace(tree := await asyncio.to_thread(_job_files, changes, repository)):
        return None
    result, after = await services.run(job, tree)
    return (result, after) if succeeded(result) else None


def _job_files(changes: Changes, repository: Tree) -> Tree:
    written = {path: new for path, new in changes.items() if new}
    deleted = [path for path in changes if path not in written]
    lists = {"written": _listed(written), "deleted": _listed(deleted)}
    return Tree.from_files({**written, GIT: repository.changed(lists)})


def _listed(paths: Iterable[str]) -> bytes:
    return b"".join(encode_path(path) + b"\0" for path in paths)
