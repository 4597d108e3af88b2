"""Builds a wheel in the jail, from a dependency's source release or from the project itself."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from task_builder.projects.config import read_section
from task_builder.runtimes.inside import wheel as driver
from task_builder.runtimes.jail import BUILD
from task_builder.runtimes.layers import MTIME
from task_builder.runtimes.steps import conda
from whetstone.errors import InvalidRequestError
from whetstone.folders import write_folder
from whetstone.trees import Tree

if TYPE_CHECKING:
    from task_builder.runtimes.wheels import Installer

NATIVE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".pyx")

_COMPILER = "/compiler"
# Later ones refuse much C that was accepted when it was written.
_GCC = "12"
_USUAL_NEEDS = ("setuptools", "wheel")
_USUAL_BACKEND = "setuptools.build_meta:__legacy__"
# setuptools has had that backend since February 2019.
_EARLIEST_TOOLS = date(2019, 3, 1)


def build_wheel(installer: Installer, source: Tree, title: str, version: str) -> Path:
    """The compiler and the build's own requirements stay out of the runtime."""
    workshop = installer.workshop
    system = read_section(source, "pyproject.toml", "build-system")
    needs = [*system.get("requires", ()), *(() if "build-backend" in system else _USUAL_NEEDS)]
    backend = [system.get("build-backend", _USUAL_BACKEND), *system.get("backend-path", ())]
    env = {
        "PATH": f"{workshop.done.env['PATH']}:{BUILD}/tools/bin:{_COMPILER}/bin",
        "PYTHONPATH": f"{BUILD}/tools",
        "CPATH": f"{_COMPILER}/include",
        "CC": "gcc",
        "CXX": "g++",
        "LDSHARED": "gcc -shared",
        "LDCXXSHARED": "g++ -shared",
        "SOURCE_DATE_EPOCH": str(MTIME),
        "SETUPTOOLS_SCM_PRETEND_VERSION": version,
    }
    shown = _compiler(workshop.scratch, source)

    def call(action: str) -> Path:
        # A new folder each time, since the host must not write where the backend has made links.
        folder = Path(tempfile.mkdtemp(dir=workshop.scratch))
        write_folder(source, folder / "source")
        shutil.copyfile(driver.__file__, folder / "wheel.py")
        (folder / "out").mkdir()
        installer.install(installer.resolve(needs, earliest=_EARLIEST_TOOLS), folder / "tools")
        argv = [conda.PYTHON, "-S", f"{BUILD}/wheel.py", action, *map(str, backend)]
        options = {"cwd": f"{BUILD}/source", "shown": shown}
        workshop.jailed(f"building {title}", argv, env, {BUILD: folder}, **options)
        return folder

    try:
        listed = _plain_file(call("needs"), os.path.basename(driver.NEEDS))
        needs += TypeAdapter(list[str]).validate_json(listed.read_bytes())
    except ValidationError:
        raise InvalidRequestError(f"{title} does not say what its build needs") from None
    return _plain_file(call("build"), "out/*.whl")


def _compiler(scratch: Path, source: Tree) -> dict[str, Path]:
    suffixes = {os.path.splitext(path)[1] for path, _ in source.files()} & {*NATIVE_SUFFIXES}
    if not suffixes:
        return {}
    # Python 3.7's own header includes crypt.h, which the C library no longer has.
    specs = [f"gcc={_GCC}", "libxcrypt", *([f"gxx={_GCC}"] if suffixes != {".c"} else [])]
    folder = scratch / f"compiler-{len(specs)}"
    if not folder.exists():
        conda.install(specs, folder, _COMPILER)
    return {_COMPILER: folder}


def _plain_file(folder: Path, pattern: str) -> Path:
    """What the jail left, unless it is reached through a link."""
    for path in folder.glob(pattern):
        if not path.parent.is_symlink() and stat.S_ISREG(path.lstat().st_mode):
            return path
    raise InvalidRequestError(f"the build left no {pattern}")
