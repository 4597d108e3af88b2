"""Someone's image as a runtime: its own layers, and one more that takes its checkout away."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from runtimes import oci
from runtimes.extraction import remove, resolve
from task_builder.runtimes.importing import import_image, local_path
from task_builder.runtimes.jail import find_program
from task_builder.runtimes.steps import copies
from task_builder.runtimes.steps.installed import move_to_installed
from task_builder.runtimes.workshop import Outcome, Step, Workshop, key_of
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe, checked_workdir
from whetstone.trees import Tree

_USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# Anything else that the workspace lacks may be a part of the fix, or of the hidden tests.
_INSTALLED = re.compile(r"node_modules|vendor|\.?venv|_?version\.py|.*\.(so|node|egg-info)")
_CONDA_HOMES = ("/opt/miniconda3", "/opt/conda", "/opt/miniforge3", "/root/miniconda3")
_ASK_PYTHON = """
import json, os, sys
names = [name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)]
print("\\n" + json.dumps(["%d.%d.%d" % sys.version_info[:3], names]))
"""


def steps(recipe: Recipe, project: Tree, folder: Path) -> Iterator[Step]:
    def fetch(workshop: Workshop, outcome: Outcome) -> None:
        config, outcome.blobs = import_image(recipe.image, folder, workshop.store)
        outcome.diff_ids = config.rootfs.diff_ids
        # Those are only the image's word, and two images may differ in nothing but a variable.
        outcome.marks = [oci.digest_of(config.encoded()), *(blob.digest for blob in outcome.blobs)]
        outcome.env = {"PATH": _USUAL_PATH, **config.config.env}
        outcome.workdir = config.config.WorkingDir or ""

    def adapt(workshop: Workshop, outcome: Outcome) -> None:
        outcome.workdir = recipe.workdir or _own_workdir(workshop.done.workdir)
        outcome.env = _activated(workshop) | recipe.env
        search_path = (workshop.done.env | outcome.env)["PATH"]
        if not find_program(workshop.root, search_path, "bash"):
            raise InvalidRequestError("the image has no bash on its PATH, and the shell needs it")
        found = (find_program(workshop.root, search_path, name) for name in ("python", "python3"))
        outcome.python = next(filter(None, found), "")
        if outcome.python:
            outcome.versions = _python_versions(workshop, outcome)
        outcome.installed = _clear_checkout(workshop, outcome.workdir, project, recipe.keep)
        outcome.versions |= _node_versions(workshop, project)

    yield Step("the image", [recipe.image, _state(recipe.image, folder)], fetch, stands_alone=True)
    paths = key_of([path for path, _ in project.walk()])
    yield Step("the image without its checkout", [recipe.digest, paths], adapt)
    yield from copies.steps(project)


def _state(reference: str, folder: Path) -> object:
    """Changes when a local image does."""
    if (path := local_path(reference, folder)) is None:
        return None
    if not path.exists():
        raise InvalidRequestError(f"the image {path} does not exist")
    status = (path / "index.json" if (path / "index.json").exists() else path).stat()
    return str(path.resolve()), status.st_size, status.st_mtime_ns


def _own_workdir(named: str) -> str:
    try:
        return checked_workdir(named if named.strip("/") else oci.DEFAULT_WORKDIR)
    except ValueError as error:
        raise InvalidRequestError(f"the image's working folder {error}. Give `workdir`.") from None


def _activated(workshop: Workshop) -> dict[str, str]:
    """Images of task sets often choose a conda environment in .bashrc, which jobs do not read."""
    profile = Path(resolve(workshop.root, "/root/.bashrc"))
    text = profile.read_text(errors="replace") if profile.is_file() else ""
    for name in re.findall(r"^[^#\n]*conda activate ([\w.-]+)", text, re.MULTILINE)[-1:]:
        for prefix in (f"{home}/envs/{name}" for home in _CONDA_HOMES):
            if Path(resolve(workshop.root, prefix)).is_dir():
                return {"PATH": f"{prefix}/bin:{workshop.done.env['PATH']}", "CONDA_PREFIX": prefix}
    return {}


def _python_versions(workshop: Workshop, outcome: Outcome) -> dict[str, str]:
    said = workshop.jailed("the image's Python", [outcome.python, "-c", _ASK_PYTHON], outcome.env)
    try:
        version, names = json.loads(said.splitlines()[-1])
        found = (re.fullmatch(r"([\w.]+)-(\d[^-]*)(-py.*)?\.(dist|egg)-info", n) for n in names)
        versions = {str(canonicalize_name(info[1])): info[2] for info in reversed([*found]) if info}
    except (ValueError, TypeError, IndexError):
        raise InvalidRequestError(f"{outcome.python} in the image is not a Python") from None
    return {**versions, "python": str(version)}


def _node_versions(workshop: Workshop, project: Tree) -> dict[str, str]:
    versions = {}
    for name in ("jest", "mocha", "vitest") if project.get("package.json") else ():
        inside = f"{oci.INSTALLED_FOLDER}/node_modules/{name}/package.json"
        manifest = Path(resolve(workshop.root, inside))
        text = manifest.read_text(errors="replace") if manifest.is_file() else ""
        if found := re.search(r'"version": *"([^"]+)"', text):
            versions[name] = found[1]
    return versions


def _clear_checkout(
    workshop: Workshop, workdir: str, project: Tree, keep: tuple[str, ...]
) -> list[str]:
    checkout = Path(resolve(workshop.root, workdir))
    if checkout == workshop.root:
        raise InvalidRequestError(f"{workdir} in the image is a link to /")
    remove(workshop.path(oci.INSTALLED_FOLDER))
    found = list(_lacking(checkout, project, "")) if checkout.is_dir() else []
    kept: list[str] = []
    for path in sorted({*found, *keep}):
        if not any(path.startswith(f"{above}/") for above in kept):
            source = workshop.path(f"{workdir}/{path}")
            if not (source.is_symlink() or source.exists()):
                raise InvalidRequestError(f"keep: the image has no {workdir}/{path}")
            move_to_installed(workshop, source, path, workdir)
            kept.append(path)
    remove(checkout)
    checkout.mkdir(parents=True)
    return kept


def _lacking(folder: Path, project: Tree, prefix: str) -> Iterator[str]:
    for item in folder.iterdir():
        path = posixpath.join(prefix, item.name)
        if not (entry := project.get(path)):
            if _INSTALLED.fullmatch(item.name):
                yield path
        elif isinstance(entry.node, Tree) and not item.is_symlink() and item.is_dir():
            yield from _lacking(item, project, path)
