"""A Node project's packages, as its lock file has them. No install script is run."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from runtimes import oci
from task_builder.runtimes.finding.packages import LOCK_FILES, manifests, read_json
from task_builder.runtimes.steps.conda import PREFIX
from task_builder.runtimes.steps.installed import move_to_installed
from task_builder.runtimes.workshop import Outcome, Step, Workshop, download, output_of
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

_LISTS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# npm runs a repository's or a folder's `prepare` script, whatever it is told.
_FROM_THE_REGISTRY = re.compile(r"(npm:(@[\w.-]+/)?[\w.-]+@?)?(?!\.)[\w.*^~<>=|+ -]*")
_OPTIONS = ("--ignore-scripts", "--git=false", "--no-audit", "--no-fund", "--include=dev")
_ENV = {
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
    "NPM_CONFIG_OFFLINE": "true",
}


def steps(recipe: Recipe, project: Tree) -> Iterator[Step]:
    found = manifests(project)
    files = {path: json.dumps(manifest, sort_keys=True) for path, manifest in found.items()}
    for path, manifest in found.items():
        _check_sources(path, manifest)
    lock = next((name for name in LOCK_FILES if project.read(name)), "")
    is_old = bool(recipe.as_of and recipe.as_of.year < 2021)
    if lock.endswith(".json"):
        locked = read_json(project, lock)
        is_old = locked.get("lockfileVersion") == 1
        # A release changes these, and nothing that is installed.
        for own in (locked, locked.get("packages", {}).get("", {})):
            own.pop("version", None)
        files[lock] = json.dumps(locked)
    elif lock:
        files[lock] = (project.read(lock) or b"").decode(errors="replace")
    if lock:
        _check_lock(lock, files[lock], found)

    def install(workshop: Workshop, outcome: Outcome) -> None:
        folder = workshop.folder("project")
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        if found:
            # Before npm 7, peers were not installed and could not conflict.
            dated = [f"--before={recipe.as_of}T23:59:59Z"] if recipe.as_of else []
            _npm(workshop, folder, [*dated, *(["--legacy-peer-deps"] if is_old else [])])
            outcome.versions, outcome.notes = _report(folder, found["package.json"])
        for path in found:
            modules = posixpath.join(posixpath.dirname(path), "node_modules")
            if (folder / modules).is_dir():
                workdir = recipe.workdir or oci.DEFAULT_WORKDIR
                move_to_installed(workshop, folder / modules, modules, workdir)
                outcome.installed.append(modules)
        tools = f"{oci.INSTALLED_FOLDER}/node_modules/.bin"
        outcome.env = {**_ENV, "PATH": f"{workshop.done.env['PATH']}:{tools}"}

    yield Step("the Node packages", [files, recipe.as_of, recipe.workdir], install)


def _check_sources(path: str, manifest: dict[str, Any]) -> None:
    for name, wanted in (item for key in _LISTS for item in manifest.get(key, {}).items()):
        if not _FROM_THE_REGISTRY.fullmatch(str(wanted)):
            raise InvalidRequestError(
                f"{path} wants {name} from {wanted}, and only packages from a registry are"
                " installed. Give the task an image as its runtime."
            )


def _check_lock(name: str, text: str, members: Collection[str]) -> None:
    """A lock file could have npm take a folder of this machine for a package."""
    for key, place in re.findall(r'\b(resolved|version)"?:? "([^"]*)"', text):
        is_member = f"{place.removeprefix('file:')}/package.json" in members
        is_plain = key == "version" and _FROM_THE_REGISTRY.fullmatch(place)
        if not (is_member or is_plain or place.startswith(("https://", "http://"))):
            raise InvalidRequestError(
                f"{name} takes a package from {place}, and only packages from a registry are"
                " installed. Give the task an image as its runtime."
            )


def _npm(workshop: Workshop, folder: Path, options: list[str]) -> None:
    prefix = workshop.path(PREFIX)
    npm = [f"{prefix}/bin/node", f"{prefix}/lib/node_modules/npm/bin/npm-cli.js"]
    argv = [*npm, "install", *_OPTIONS, "--no-update-notifier", "--loglevel=error", *options]
    env = {"PATH": f"{prefix}/bin:{os.environ.get('PATH', '')}"}
    done = download(argv, folder, env)
    if "ERESOLVE" in done.stderr and not (folder / "package-lock.json").exists():
        # yarn and pnpm only warn of such a conflict.
        done = download([*argv, "--legacy-peer-deps"], folder, env)
    output_of(done, "npm cannot install the project's packages")


def _report(folder: Path, manifest: dict[str, Any]) -> tuple[dict[str, str], list[str]]:
    record = folder / "node_modules/.package-lock.json"
    packages = json.loads(record.read_bytes())["packages"] if record.exists() else {}
    scripted = [path for path, package in packages.items() if package.get("hasInstallScript")]
    for path in scripted:
        is_native = (folder / path / "binding.gyp").exists()
        if is_native and not (
            packages[path].get("optional") or any((folder / path).rglob("*.node"))
        ):
            raise InvalidRequestError(
                f"{path} is an add-on that must be compiled. Give the task an image as its runtime."
            )
    names = sorted({path.rpartition("node_modules/")[2] for path in scripted})
    versions = {
        name: version
        for name in (name for key in _LISTS for name in manifest.get(key, {}))
        if (version := packages.get(f"node_modules/{name}", {}).get("version"))
    }
    return versions, [f"Install scripts were not run: {', '.join(names)}"] if names else []
