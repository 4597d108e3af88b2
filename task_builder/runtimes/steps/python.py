"""A Python project's dependencies, its compiled extensions, and its metadata without its code."""

from __future__ import annotations

import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from runtimes import oci
from runtimes.extraction import remove
from task_builder.runtimes.finding.declared import Declared, read_declared
from task_builder.runtimes.finding.units import python_roots
from task_builder.runtimes.steps.conda import PREFIX, PYTHON, bake
from task_builder.runtimes.workshop import Outcome, Step, Workshop
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

_BUILD_INPUTS = re.compile(
    r".*\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|pxi)|setup\.(py|cfg)|pyproject\.toml|(.*/)?meson\.build"
)
_LAUNCHER = """\
#!{python}
import sys
from {module} import {first}
sys.exit({function}())
"""
_VERSION_FILE = """\
__version__ = version = {version!r}
__version_tuple__ = version_tuple = {numbers!r}
"""


def steps(recipe: Recipe, project: Tree) -> Iterator[Step]:
    declared = read_declared(project)
    own = canonicalize_name(declared.name)
    requirements = sorted(recipe.requirements)

    def install(workshop: Workshop, outcome: Outcome) -> None:
        from task_builder.runtimes.wheels import Installer

        installer = Installer(workshop, workshop.done.versions["python"], recipe.as_of)
        versions = installer.resolve(requirements, without=own)
        if "coverage" not in {own, *versions}:
            versions |= installer.resolve(["coverage"], dated=False)
        installer.install(versions, target := workshop.folder("packages"))
        _move_in(workshop, target, _site_packages(recipe))
        outcome.versions = {name: versions[name] for name in versions.keys() - {"python"}}

    def compile_own(workshop: Workshop, outcome: Outcome) -> None:
        from task_builder.runtimes.compiling import build_wheel
        from task_builder.runtimes.wheels import Installer

        installer = Installer(workshop, workshop.done.versions["python"], recipe.as_of)
        wheel = build_wheel(installer, project, "the project's extensions", declared.version)
        outcome.installed = list(_keep_extensions(workshop, wheel, project))

    yield Step("the Python packages", [requirements, recipe.as_of, own], install)
    if declared.has_extensions:
        sources = {p: e.node.digest.hex() for p, e in project.files() if _BUILD_INPUTS.fullmatch(p)}
        yield Step("the project's extensions", [sources, recipe.as_of], compile_own)


def own_metadata(recipe: Recipe, project: Tree) -> Iterator[Step]:
    """What an editable install would leave, so that the workspace's code is what gets imported."""
    declared, packages = read_declared(project), _site_packages(recipe)
    workdir = recipe.workdir or oci.DEFAULT_WORKDIR
    roots = [posixpath.normpath(f"{workdir}/{root}") for root in python_roots(project)]
    files = {f"{packages}/_workspace.pth": "".join(f"{root}\n" for root in roots)}
    if declared.name:
        info = f"{packages}/{canonicalize_name(declared.name).replace('-', '_')}-{declared.version}"
        files |= {f"{info}.dist-info/{name}": text for name, text in _dist_info(declared).items()}
    scripts = dict(_scripts(declared))
    installed = [path for path in declared.version_files if not project.get(path)]
    numbers = tuple(map(int, re.findall(r"\d+", declared.version)[:3]))
    for path in installed:
        text = _VERSION_FILE.format(version=declared.version, numbers=numbers)
        files[f"{oci.INSTALLED_FOLDER}/{path}"] = text

    def write(workshop: Workshop, outcome: Outcome) -> None:
        for path, text in (files | scripts).items():
            workshop.write(path, text, 0o755 if path in scripts else 0o644)
        outcome.installed = installed

    yield Step("the project's metadata", [files, scripts], write, stands_alone=True)


def _site_packages(recipe: Recipe) -> str:
    return f"{PREFIX}/lib/python{recipe.python_minor}/site-packages"


def _move_in(workshop: Workshop, target: Path, packages: str) -> None:
    for script in target.glob("bin/*"):
        place = workshop.path(f"{PREFIX}/bin/{script.name}")
        if script.is_file() and not place.exists():
            ours = rf"\A#!(/bin/sh\n'''exec' .*\n' '''|\S*{re.escape(str(workshop.scratch))}.*)"
            place.write_bytes(re.sub(ours.encode(), f"#!{PYTHON}".encode(), script.read_bytes()))
            place.chmod(0o755)
    for record in target.glob("*.dist-info/RECORD"):
        # The scripts' hashes cover a path on this machine, which would change the layer's digest.
        record.write_bytes(re.sub(rb"(?m)^bin/.*\n", b"", record.read_bytes()))
    for local in (target / "bin", target / ".lock", *target.glob("*.dist-info/uv_*.json")):
        remove(local)
    shutil.copytree(target, workshop.path(packages), dirs_exist_ok=True, copy_function=shutil.move)
    bake(workshop, packages)


def _keep_extensions(workshop: Workshop, wheel: Path, project: Tree) -> Iterator[str]:
    roots = python_roots(project)
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if name.endswith(".so")]
        if not names or any({"", ".."} & {*name.split("/")} for name in names):
            raise InvalidRequestError("the project declares an extension, and its build made none")
        for name in names:
            places = [posixpath.normpath(f"{root}/{name}") for root in roots]
            path = next((p for p in places if project.get(posixpath.dirname(p))), places[0])
            copy = workshop.path(f"{oci.INSTALLED_FOLDER}/{path}")
            copy.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as source, copy.open("wb") as file:
                shutil.copyfileobj(source, file)
            yield path


def _dist_info(declared: Declared) -> dict[str, str]:
    about = [
        "Metadata-Version: 2.1",
        f"Name: {declared.name}",
        f"Version: {declared.version}",
        *(f"Requires-Dist: {requirement}" for requirement in declared.required),
    ]
    entry_points = "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in offers.items())
        for group, offers in declared.entry_points.items()
    )
    return {"METADATA": "\n".join(about) + "\n", "entry_points.txt": entry_points, "RECORD": ""}


def _scripts(declared: Declared) -> Iterator[tuple[str, str]]:
    for name, target in declared.entry_points.get("console_scripts", {}).items():
        called = re.match(r"([\w.]+) *: *((\w+)[\w.]*)", target)
        if called and re.fullmatch(r"\w[\w.-]*", name) and not re.fullmatch(r"python[\d.]*", name):
            module, function, first = called.groups()
            text = _LAUNCHER.format(python=PYTHON, module=module, first=first, function=function)
            yield f"{PREFIX}/bin/{name}", text
