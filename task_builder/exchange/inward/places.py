"""Where an imported task's files and runtime come from: an image, or a local clone."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from runtimes import oci
from runtimes.extraction import extract, remove, resolve
from runtimes.store import Store
from task_builder.mining.commits.repository import Repository
from task_builder.mining.rejection import RejectedError
from task_builder.runtimes.importing import import_image, local_path
from task_builder.runtimes.jail import find_program, jail_owner, run_jailed
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.folders import LITTER, read_folder
from whetstone.trees import Tree

_PATH = "/usr/local/bin:/usr/bin:/bin"
_NOT_THE_PROJECT = LITTER | {"node_modules", ".venv"}
# The image's repository is anyone's, and so is read only by the image's own git, in the jail.
_CHECK_OUT = """
set -e
printf '[safe]\\ndirectory = *\\n' > /tmp/.gitconfig
export GIT_INDEX_FILE=/tmp/index
git read-tree "$(git rev-parse --quiet --verify "$1^{commit}" || echo HEAD)"
git checkout-index --all --prefix=/checked-out/
"""


def is_hash(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{7,64}", text))


def image_for(template: str, instance_id: str) -> str:
    published = instance_id.replace("__", "_1776_").lower()
    return template.replace("{id}", instance_id).replace("{swebench_id}", published)


def anchored(reference: str, folder: Path) -> str:
    """With a local image's path made absolute, so that the recipe holds wherever its pack goes."""
    if not (path := local_path(reference, folder)):
        return reference
    scheme, _, *name = reference.split(":", 2)
    return ":".join([scheme, str(path), *name])


@dataclass(frozen=True)
class Image:
    reference: str
    root: Path
    launch: oci.Launch
    out: Path

    def has(self, folder: str) -> bool:
        return os.path.isdir(resolve(self.root, folder))

    def files(self, workdir: str) -> Tree:
        """What lies in a folder, less what a runtime keeps."""
        folder = Path(resolve(self.root, workdir))
        return _read(folder, _NOT_THE_PROJECT) if folder.is_dir() else Tree.of({})

    def checkout(self, workdir: str, commit: str) -> Tree:
        """The files of this commit, or of HEAD if the image lacks it."""
        path = self.launch.env.get("PATH", _PATH)
        if not (self.has(f"{workdir}/.git") and find_program(self.root, path, "git")):
            return self.files(workdir)
        remove(self.out)
        self.out.mkdir()
        os.chown(self.out, *jail_owner())
        argv = ["bash", "-c", _CHECK_OUT, "bash", commit if is_hash(commit) else "HEAD"]
        writable = {"/checked-out": self.out}
        run_jailed(
            "the image's git", argv, self.root, {"PATH": path}, cwd=workdir, writable=writable
        )
        return _read(self.out, LITTER)


def _read(folder: Path, skip: frozenset[str]) -> Tree:
    size = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        size += sum(os.lstat(os.path.join(parent, name)).st_size for name in names)
        if size > limits.TASK_BYTES:
            raise RejectedError("the project is too large for a task")
    return read_folder(folder, skip)


class Images:
    """Keeps the latest one unpacked, since neighbouring tasks often share it."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._latest: Image | None = None
        self._failures: dict[str, str] = {}
        os.chown(scratch, *jail_owner())

    def open(self, reference: str) -> Image:
        """Raises InvalidRequestError if it cannot be had."""
        if reference in self._failures:
            raise InvalidRequestError(self._failures[reference])
        if not self._latest or self._latest.reference != reference:
            self._latest, root, store = None, self._scratch / "root", Store()
            remove(root)
            root.mkdir(0o755)
            try:
                config, layers = import_image(reference, Path(), store)
                extract(store, layers, root)
            except (InvalidRequestError, oci.ImageError) as error:
                self._failures[reference] = str(error)
                raise InvalidRequestError(str(error)) from None
            self._latest = Image(reference, root, config.config, self._scratch / "out")
        return self._latest


class Clones:
    """A commit's hash names its files, so whichever clone has the commit will do."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._clones = [Repository(clone) for folder in folders for clone in _clones_in(folder)]

    def find(self, commit: str) -> tuple[Tree, date] | None:
        for clone in self._clones if is_hash(commit) else ():
            if time := clone.time_of(commit):
                return clone.files(commit), time.date()
        return None


def _clones_in(folder: Path) -> list[Path]:
    def is_clone(path: Path) -> bool:
        return (path / ".git").exists() or (
            (path / "objects").is_dir() and (path / "HEAD").exists()
        )

    if is_clone(folder):
        return [folder]
    if not (found := sorted(filter(is_clone, [*folder.glob("*"), *folder.glob("*/*")]))):
        raise InvalidRequestError(f"--repo: {folder} is not a git clone, and holds none")
    return [path for path in found if path.name != ".git"]
