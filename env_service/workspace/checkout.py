"""The workspace's git repository: making it, and reading its status. git runs only in the jail."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import PurePosixPath

from env_service.kinds.base import Services
from env_service.workspace.text import clipped, decoded, shown_path
from service_base.sandbox_client import was_cut_short
from service_base.shared_results import SharedResults
from whetstone import limits
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task
from whetstone.trees import Blob, Tree, decode_path
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job, JobResult
from whetstone.v1.workspace_pb2 import GitStatus

GIT = ".git"
FIXED_DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-01-01T00:00:00Z")

# info/attributes outranks a project's .gitattributes, so git keeps and shows the exact bytes.
# A threshold of 0 streams files straight into a pack: loose, each would take a page of the jail.
# The index is made again by read-tree, which records no inode numbers or times.
_CHECKOUT = """
set -e
git init --quiet --template= --initial-branch=main
git config gc.auto 0
git config maintenance.auto false
mkdir .git/info
echo '* -text !eol !filter !ident !working-tree-encoding !diff' > .git/info/attributes
git -c core.bigFileThreshold=0 add --force --all
git -c core.logAllRefUpdates=false commit --quiet --allow-empty --message 'Start the task'
git -c pack.threads=1 repack -d -n --quiet --window=0
rm .git/index .git/COMMIT_EDITMSG
git read-tree HEAD
"""

# The index knows no file's time, so git reads every file that it is asked about. Given the first
# commit and the paths that differ from it, only those and what is staged or committed can show.
# `git diff` gets an index that it cannot lock, or it would read every file to refresh it.
# The copy keeps its time, by which git knows not to trust the times of files.
_STATUS = """
git() { command git --literal-pathspecs -c core.fsmonitor=false "$@" 2>/dev/null; }
if [ "$FIRST" ]; then
  { git diff-index --cached -z --name-only "$FIRST" -- &&
    git diff-tree -r -z --name-only "$FIRST" HEAD --; } > /tmp/known &&
    mapfile -d '' known < /tmp/known && (( ${#known[@]} < 200 )) &&
    set -- .git "$@" "${known[@]}" || set --
fi
git status --porcelain=v1 -z --no-renames --untracked-files=all -- "$@" || exit
cp -p .git/index /tmp 2>/dev/null && : > /tmp/index.lock && export GIT_INDEX_FILE=/tmp/index
git diff --no-ext-diff --no-textconv --no-color --stat=100,70,20 HEAD -- "$@" >&2
exit 0
"""
# All that is needed after most edits: one process, where the script above takes four.
_STATUS_OF_EDITS = (
    *("git", "--literal-pathspecs", "diff-index", "-z", "--numstat", "--stat=100,70,20"),
    *("HEAD", "--"),
)
_STATUS_BYTES = 1 << 18
_STATUS_BYTES_PER_SECOND = 20 * limits.MIB
_STATUS_PATHS = 100
_STAT_CHARS = 4000
_PATHSPEC_CHARS = 500

# The largest task's repository must fit too, or every step would make it again.
_REPOSITORIES_BYTES = 256 * limits.MIB
_repositories = SharedResults[Tree](
    _REPOSITORIES_BYTES, weigh=lambda git: min(git.size + 10_000, _REPOSITORIES_BYTES // 2)
)
_statuses = SharedResults[tuple[GitStatus, bool]](
    16 * limits.MIB, weigh=lambda kept: kept[0].ByteSize() + 1000, worth_keeping=lambda k: k[1]
)


def without_git(files: Tree) -> Tree:
    return files.changed({GIT: None}) if GIT in files.entries else files


async def starting_repository(services: Services, task: Task) -> Tree:
    """The `.git` of the task's start: one commit, and the same bytes every time."""
    start = without_git(task.repo)

    async def commit() -> Tree:
        job = Job(
            argv=["bash", "-c", _CHECKOUT], env=FIXED_DATES, wall_seconds=300, keep_changes=True
        )
        result, after = await services.run(job, start)
        if not succeeded(result) or GIT not in after.entries:
            cause = clipped(result.files_note or decoded(result.stderr), 500)
            raise BrokenTaskError(f"{task.id}: git cannot commit repo/: {cause}")
        return after.subtree(GIT)

    return await _repositories.get(start.digest, commit)


async def git_status(services: Services, task: Task, files: Tree) -> GitStatus:
    """What the agent's own repository says, or nothing if it is broken. Do not change it."""

    async def read() -> tuple[GitStatus, bool]:
        repository = await starting_repository(services, task)
        paths = _few_changes(task.repo, files)
        job = Job(
            argv=["bash", "-c", _STATUS, "status", *(paths or ())],
            wall_seconds=5 + task.repo.size // _STATUS_BYTES_PER_SECOND,
            output_bytes=_STATUS_BYTES,
        )
        shown, origin, parse = files, task.repo, _parsed
        if paths is not None and files.subtree(GIT) is repository:
            if not paths:
                return GitStatus(), True
            shown, origin = _excerpt(files, paths), Tree.from_files({GIT: repository})
            if all(_is_edited(task.repo, files, path) for path in paths):
                job.argv[:], parse = [*_STATUS_OF_EDITS, *paths], _parsed_edits
        elif paths is not None:
            job.env["FIRST"] = decoded(repository.read("refs/heads/main") or b"").strip()
        result, _ = await services.run(job, shown, origin=origin)
        status = parse(result) if succeeded(result) else GitStatus()
        return status, not was_cut_short(result)

    return (await _statuses.get(files.digest, read))[0]


def succeeded(result: JobResult) -> bool:
    return result.outcome == OUTCOME_EXITED and result.exit_code == 0


def _few_changes(start: Tree, files: Tree) -> list[str] | None:
    """The paths that differ, if they are few and plain. git then need not read every file."""
    differences = without_git(start).differences(without_git(files))
    paths = [path for path, _, _ in islice(differences, _STATUS_PATHS)]
    plain = all(len(p) < _PATHSPEC_CHARS and p.isprintable() and f"{GIT}/" not in p for p in paths)
    return paths if plain and len(paths) < _STATUS_PATHS else None


def _is_edited(start: Tree, files: Tree, path: str) -> bool:
    old, new = start.get(path), files.get(path)
    return bool(old and new and old.is_file and new.is_file)


def _excerpt(files: Tree, paths: Sequence[str]) -> Tree:
    """All that git reads to give these paths' status."""
    rules = {str(folder / ".gitignore") for path in paths for folder in PurePosixPath(path).parents}
    found = {path: files.get(path) for path in (*paths, *rules)}
    kept = {path: entry for path, entry in found.items() if entry and isinstance(entry.node, Blob)}
    return Tree.from_files({**kept, GIT: files.entries[GIT]})


def _parsed_edits(result: JobResult) -> GitStatus:
    *rows, stat = result.stdout.split(b"\0")
    return GitStatus(
        has_changes=bool(rows),
        unstaged_files=[shown_path(decode_path(row.split(b"\t", 2)[2])) for row in rows],
        diff_stat=clipped(decoded(stat), _STAT_CHARS),
    )


def _parsed(result: JobResult) -> GitStatus:
    # The jail cuts long output near its middle.
    rows = result.stdout[: _STATUS_BYTES // 3].split(b"\0")[:-1]
    status = GitStatus(
        has_changes=bool(rows), diff_stat=clipped(decoded(result.stderr), _STAT_CHARS)
    )
    for row in rows:
        staged, unstaged = row[:1], row[1:2]
        for applies, paths in (
            (staged not in b" ?", status.staged_files),
            (unstaged not in b" ?", status.unstaged_files),
            (staged == b"?", status.untracked_files),
        ):
            if applies and len(paths) < _STATUS_PATHS:
                paths.append(shown_path(decode_path(row[3:])))
    return status
