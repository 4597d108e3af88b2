"""A git repository, read with plumbing commands, which run none of its hooks or filters."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from weakref import WeakValueDictionary

from task_builder.mining.rejection import RejectedError
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.trees import EXECUTABLE, FILE, LINK, Blob, Entry, Tree, decode_path

_MODES = {b"100755": EXECUTABLE, b"120000": LINK}
_URL = re.compile(r"(https?|ssh|git|file)://\S+|[\w.-]+@[\w.-]+:\S+")
_COMMIT_LINE = re.compile(r"^([0-9a-f]{40,64})\n", re.MULTILINE)
# As a hook's environment has them, these would name another repository.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


@dataclass(frozen=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    date: datetime
    """When it was committed, which may be long after it was written."""
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text))


def name_in(url: str) -> str:
    """`owner/name`, without the host or any password."""
    is_hosted = is_url(url) and not url.startswith("file:")
    path = re.sub(r"^\w+://[^/]*|^[^/:]+:", "", url) if is_hosted else url
    names = path.rstrip("/").removesuffix(".git").strip("/").split("/")
    plain = [re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII).strip("_.-")[:80] for name in names]
    return "/".join(filter(None, plain[-2 if is_hosted else -1 :])) or "project"


class Repository:
    """Threads may share one."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InvalidRequestError(f"{folder} is not a folder or the URL of a git repository")
        self._folder = folder
        self._blobs: WeakValueDictionary[bytes, Blob] = WeakValueDictionary()
        self._latest = Tree.of({})
        if self._git("rev-parse", "--show-prefix").strip():
            raise InvalidRequestError(f"{folder} is inside a git repository. Give its root.")
        tip = self._git("rev-parse", "--quiet", "--verify", "HEAD^{commit}", check=False)
        self.tip = tip.decode().strip()
        if not tip:
            raise InvalidRequestError(f"{folder} has no commits on its current branch")
        url = os.fsdecode(self._git("config", "remote.origin.url", check=False)).strip()
        self.full_name = name_in(url if is_url(url) else str(folder.resolve()))
        self.name = self.full_name.rpartition("/")[2]
        self.is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == b"true"

    @staticmethod
    def cloned(url: str, home: Path) -> Repository:
        """A clone that is kept under `home`, and is brought up to date if it is there already."""
        folder = home / f"{name_in(url).replace('/', '+')}.git"
        home.mkdir(parents=True, exist_ok=True)
        if folder.is_dir():
            _git(folder, "fetch", "--quiet", "--", url, "+refs/heads/*:refs/heads/*")
        else:
            _git(home, "clone", "--quiet", "--bare", "--", url, folder.name)
        return Repository(folder)

    def commits(self) -> list[Commit]:
        """The current branch's commits, its tip first."""
        form = "--format=%x00%H %P%n%ct%n%an%n%B%x00"
        listing = self._git("rev-list", "--topo-order", "--encoding=UTF-8", form, "HEAD", "--")
        commits = []
        for record in listing.decode(errors="replace").split("\0")[1::2]:
            ids, seconds, author, message = record.split("\n", 3)
            own, *parents = ids.split()
            date = datetime.fromtimestamp(int(seconds or 0), UTC)
            text = "\n".join(message.splitlines()).strip()
            commits.append(Commit(own, tuple(parents), date, author, text))
        return commits

    def time_of(self, commit: str) -> datetime | None:
        """When it was committed, if the repository has it."""
        options = "--max-count=1", "--timestamp", "--end-of-options", f"{commit}^{{commit}}", "--"
        found = self._git("rev-list", *options, check=False).split()
        return datetime.fromtimestamp(int(found[0]), UTC) if found else None

    def changed_paths(self, commits: Sequence[Commit]) -> dict[str, list[str]]:
        """By commit, the files in which it differs from its first parent."""
        pairs = "".join(f"{commit.id} {commit.parents[0]}\n" for commit in commits)
        options = "--stdin", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules"
        fields = iter(self._git("diff-tree", *options, stdin=pairs.encode()).split(b"\0")[:-1])
        paths: dict[str, list[str]] = {commit.id: [] for commit in commits}
        current: list[str] = []
        for field in fields:
            if field.startswith(b":"):
                current.append(decode_path(next(fields)))
            else:
                current = paths[field.decode()]
        return paths

    def patches(self, commits: Sequence[Commit], pattern: str) -> dict[str, str]:
        """By commit, how the matching files differ from its first parent's, with a line around."""
        pairs = "".join(f"{commit.id} {commit.parents[0]}\n" for commit in commits)
        options = "--stdin", "-r", "--unified=1", "--find-renames", "--ignore-submodules"
        text = self._git("diff-tree", *options, "--", pattern, stdin=pairs.encode())
        _, *parts = _COMMIT_LINE.split(text.decode(errors="replace"))
        return dict(zip(parts[::2], parts[1::2], strict=True))

    def files(self, commit: str) -> Tree:
        """A commit's files, without its submodules. Raises RejectedError."""
        listing = self._git("ls-tree", "-r", "-z", "--long", "--full-tree", commit)
        rows = [row.split(b"\t", 1) for row in listing.split(b"\0")[:-1]]
        found = {decode_path(path): about.split() for about, path in rows}
        found = {path: about for path, about in found.items() if about[1] == b"blob"}
        if missing := [path for path, about in found.items() if not about[3].isdigit()]:
            raise RejectedError("the clone lacks one of its files", missing[0], lasting=False)
        size = sum(int(about[3]) for about in found.values())
        if size > limits.TASK_BYTES or len(found) > limits.TASK_ENTRIES:
            raise RejectedError("the project is too large for a task", f"{size:,} bytes")
        blobs = self._read({about[2] for about in found.values()})
        entries = {p: Entry(_MODES.get(a[0], FILE), blobs[a[2]]) for p, a in found.items()}
        try:
            # Holding the latest tree keeps its content, most of which the next commit shares.
            self._latest = tree = Tree.from_files(entries)
        except ValueError as error:
            raise RejectedError("a file's name cannot be used", str(error)) from None
        return tree

    def _read(self, ids: set[bytes]) -> dict[bytes, Blob]:
        blobs = {name: blob for name in ids if (blob := self._blobs.get(name))}
        wanted = list(ids - blobs.keys())
        batch = self._git("cat-file", "--batch=%(objectsize)", stdin=b"\n".join(wanted))
        position = 0
        for name in wanted:
            start = batch.index(b"\n", position) + 1
            end = start + int(batch[position:start])
            blobs[name] = self._blobs[name] = Blob.of(batch[start:end])
            position = end + 1
        return blobs

    def _git(self, *arguments: str, stdin: bytes = b"", check: bool = True) -> bytes:
        return _git(self._folder, *arguments, stdin=stdin, check=check)


def _git(folder: Path, *arguments: str, stdin: bytes = b"", check: bool = True) -> bytes:
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", *arguments],
            cwd=folder,
            env={name: value for name, value in os.environ.items() if name not in _REDIRECTS},
            input=stdin,
            capture_output=True,
        )
    except OSError as error:
        raise InvalidRequestError(f"cannot run git in {folder}: {error.strerror}") from None
    if check and done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InvalidRequestError(f"git {arguments[0]} failed in {folder}: {said}")
    return done.stdout
