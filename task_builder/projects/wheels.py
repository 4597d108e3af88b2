"""Unpacks wheels into the tree that the jail shows at /dependencies. None of their code is run."""

from __future__ import annotations

import hashlib
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Collection, Sequence
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from language_support.python import tools
from task_builder.projects.config import PytestConfig
from task_builder.projects.files import cache_folder
from whetstone.errors import InvalidRequestError
from whetstone.folders import read_folder
from whetstone.trees import Tree

_LAYOUT_VERSION = 1
# These name paths on this machine, or files that do.
_HOST_FILES = ("RECORD", "direct_url.json", "INSTALLER", "REQUESTED")


def installed_wheels(requirements: Sequence[str], without: Collection[str] = ()) -> Tree:
    """These packages and theirs, with bytecode. They are kept in the user's cache folder."""
    if not requirements:
        return Tree.of({})
    unwanted = sorted(tools.INSEPARABLE.union(map(canonicalize_name, without)))
    key = _LAYOUT_VERSION, sorted(requirements), unwanted, sysconfig.get_config_var("SOABI")
    folder = cache_folder() / "wheels" / hashlib.sha256(repr(key).encode()).hexdigest()
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            target = Path(scratch, "packages")
            target.mkdir()
            _install([checked_requirement(requirement) for requirement in requirements], target)
            _tidy(target, unwanted)
            if not folder.exists():
                target.rename(folder)
    return read_folder(folder, skip=()).changed({"bin": None})


def pytest_arguments(config: PytestConfig, dependencies: Tree) -> list[str]:
    """The grader loads only the plug-ins that it is told to."""
    plugins = (word for plugin in _plugins(dependencies) for word in ("-p", plugin))
    return ["-o", f"addopts={shlex.join(config.addopts)}", *plugins]


def _plugins(dependencies: Tree) -> list[str]:
    listings = (
        dependencies.read(f"{name}/entry_points.txt") or b"" for name in dependencies.entries
    )
    blocks = (
        listing.decode().partition("[pytest11]")[2].partition("\n[")[0] for listing in listings
    )
    return [
        line.partition("=")[0].strip() for b in blocks for line in b.splitlines() if "=" in line
    ]


def checked_requirement(text: str) -> str:
    """pip would run the build backend of a path or a URL, whatever it is told."""
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise InvalidRequestError(f"{text!r} is not a requirement, such as numpy>=2") from None
    if requirement.url or requirement.name.lower().endswith((".zip", ".whl", ".tar", "gz", "bz2")):
        raise InvalidRequestError(
            f"it needs {text}, and only wheels from a package index are installed"
        )
    return str(requirement)


def _install(requirements: Sequence[str], target: Path) -> None:
    options = ["--quiet", "--no-input", "--no-compile", "--only-binary=:all:", f"--target={target}"]
    done = _python("pip", "install", *options, *requirements, folder=target)
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR: ")]
        said = errors[-1].removeprefix("ERROR: ") if errors else done.stderr.strip()[-300:]
        raise InvalidRequestError(f"its dependencies cannot be installed from wheels: {said}")


def _tidy(target: Path, unwanted: Collection[str]) -> None:
    for distribution in list(distributions(path=[str(target)])):
        is_unwanted = canonicalize_name(distribution.name) in unwanted
        for file in distribution.files or ():
            is_record = file.name in _HOST_FILES and file.parent.suffix == ".dist-info"
            if (is_unwanted or is_record) and ".." not in file.parts and not file.is_absolute():
                (target / file).unlink(missing_ok=True)
    # The layer is read-only, so without this every run would compile what it imports.
    options = ["-qq", "--invalidation-mode=unchecked-hash", "-x", "/tests?/", "-d", "/dependencies"]
    _python("compileall", *options, ".", folder=target)


def _python(module: str, *arguments: str, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-P", "-m", module, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
