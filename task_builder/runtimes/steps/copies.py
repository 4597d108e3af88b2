"""Takes every other copy of the project out of a runtime, since a clean one holds the answer."""

from __future__ import annotations

import json
import posixpath
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from runtimes import oci
from runtimes.extraction import remove
from task_builder.runtimes.finding.declared import read_declared
from task_builder.runtimes.finding.modules import module_name
from task_builder.runtimes.finding.packages import manifests
from task_builder.runtimes.finding.units import python_units
from task_builder.runtimes.layers import Listing, listing
from task_builder.runtimes.workshop import Outcome, Step, Workshop
from whetstone.limits import MIB
from whetstone.trees import Tree

_SHARED_LINES = 0.3
_TELLING_LENGTH = 12
_ARCHIVE = r"-\d.*\.(whl|egg|tar\.gz|tgz|zip|conda|tar\.bz2)"
_DOWNLOAD_CACHES = ("/.cache/pip", "/.cache/uv", "/.cache/yarn", "/.npm/_cacache")


def steps(project: Tree, workdir: str = "") -> Iterator[Step]:
    """Without `workdir`, the image's own is meant."""
    units = python_units(project)
    packages = {
        manifest["name"]: posixpath.dirname(path)
        for path, manifest in manifests(project).items()
        if isinstance(manifest.get("name"), str)
    }
    module = module_name(project)
    names = [name for name in (read_declared(project).name if units else "", *packages) if name]
    spelled = (re.sub(r"[\W_]+", "[-_.]", name.lstrip("@")) for name in names)
    archive = re.compile(f"({'|'.join(spelled) or '(?!)'}){_ARCHIVE}", re.IGNORECASE)

    def original(root: Path, files: Listing, path: str) -> str | None:
        """Where the workspace has what `path` is a copy of."""
        folder, name = posixpath.split(path)
        if (unit := units.get(name)) and f"{folder}/os.py" not in files:
            is_installed = folder.endswith(("site-packages", "dist-packages"))
            if is_installed or _resembles(project, unit, root, files, path):
                return unit
        if packages and (package := _package_name(_read(root, files, f"{path}/package.json"))):
            return packages.get(package)
        # The go.mod that a project from before modules is given has no code beside it.
        is_stand_in = f"/{path}" == oci.INSTALLED_FOLDER
        if module and not is_stand_in and (manifest := _read(root, files, f"{path}/go.mod")):
            return "" if module_name(Tree.from_files({"go.mod": manifest})) == module else None
        return None

    def sweep(workshop: Workshop, outcome: Outcome) -> None:
        root, files, gone = workshop.root, listing(workshop.root), "\0"
        for path, status in files.items():
            if path.startswith(gone) or stat.S_ISLNK(status.st_mode):
                continue
            own = original(root, files, path)
            if own is None and not (
                _is_history(files, path) or archive.fullmatch(posixpath.basename(path))
            ):
                continue
            gone = f"{path}/"
            _remove_with_bytecode(copy := root / path)
            if own is not None:
                # Whatever imported the copy now gets the workspace's code.
                copy.symlink_to(posixpath.normpath(f"{workdir or workshop.done.workdir}/{own}"))
            outcome.notes.append(f"Took /{path} out, as it may hold a copy of the project")

    yield Step("the runtime without copies", [units, packages, module, names, workdir], sweep)


def _remove_with_bytecode(copy: Path) -> None:
    remove(copy)
    if not (copy.parent / "__pycache__").is_symlink():
        for bytecode in copy.parent.glob(f"__pycache__/{copy.stem}.*.pyc"):
            remove(bytecode)


def _is_history(files: Listing, path: str) -> bool:
    is_repository = all(f"{path}/{part}" in files for part in ("HEAD", "objects", "refs"))
    return is_repository or path.endswith(("/.hg", *_DOWNLOAD_CACHES))


def _read(root: Path, files: Listing, path: str) -> bytes:
    status = files.get(path)
    is_source = status and stat.S_ISREG(status.st_mode) and status.st_size < 4 * MIB
    return (root / path).read_bytes() if is_source else b""


def _package_name(manifest: bytes) -> str:
    try:
        return str(json.loads(manifest)["name"]) if manifest else ""
    except (ValueError, TypeError, KeyError, RecursionError):
        return ""


def _resembles(project: Tree, unit: str, root: Path, files: Listing, path: str) -> bool:
    """Another version, or a vendored one, still shares many lines. A namesake does not."""
    below = [f"/{name}" for name, _ in project.subtree(unit).files() if name.endswith(".py")]
    total = shared = 0
    for name in below or [""]:
        ours = _lines(project.read(unit + name) or b"")
        total += len(ours)
        shared += len(ours & _lines(_read(root, files, path + name)))
    return shared > _SHARED_LINES * total


def _lines(source: bytes) -> set[bytes]:
    return {line for line in map(bytes.strip, source.splitlines()) if len(line) >= _TELLING_LENGTH}
