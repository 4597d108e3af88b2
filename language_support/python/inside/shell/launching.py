"""What starting a command would give a new interpreter, if this one can stand in for it."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .preloading import Preloaded

_READ_AT_START = re.compile(
    r"PYTHON(?!PATH$)|PYTEST_(?!ADDOPTS$)|LD_|LC_|LANG|TZ|GLIBC|MALLOC|BASH"
)


class DoubtError(Exception):
    """A new interpreter might do otherwise."""


class Launch(NamedTuple):
    executable: str
    found: str
    """The command's own file."""
    is_script: bool
    path: list[str]


def plan(command: str, preloaded: Preloaded) -> Launch:
    """For `pytest` or a Python, in the current folder. Raises DoubtError or OSError."""
    changed = {name for name, _ in preloaded.environment.items() ^ os.environ.items()}
    if any(map(_READ_AT_START.match, changed)) or os.path.lexists(os.path.expanduser("~/.local")):
        raise DoubtError
    found = executable = shutil.which(command) or ""
    if is_script := command == "pytest":
        executable = Path(found).read_text().partition("\n")[0].removeprefix("#!")
    is_beside = os.path.dirname(executable) == os.path.dirname(sys.executable)
    if not (is_beside and os.path.samefile(executable, sys.executable)):
        raise DoubtError
    first = os.path.dirname(os.path.realpath(found)) if is_script else os.getcwd()
    listed = os.environ["PYTHONPATH"].split(os.pathsep)
    path = [first, *dict.fromkeys([*map(os.path.abspath, listed), *preloaded.path])]
    for folder in (first, *listed):
        if preloaded.sought.intersection(_module_names(folder)):
            raise DoubtError
    if not set(_added_by_site(preloaded.path)).issubset(path[1:]):
        raise DoubtError
    return Launch(executable, found, is_script, path)


def _module_names(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder) if os.path.lexists(folder) else ():
        if entry.name.endswith((".py", ".pyc", ".so")) or (
            "." not in entry.name and entry.is_dir()
        ):
            yield entry.name.partition(".")[0]


def _added_by_site(path: list[str]) -> Iterator[str]:
    """`site` skips a folder that is absent, as the workspace's were when this interpreter began."""
    for folder in path:
        for file in Path(folder).glob("*.pth") if folder.endswith("-packages") else ():
            for line in file.read_text().splitlines():
                if line.strip() and os.path.exists(added := os.path.join(folder, line.rstrip())):
                    yield os.path.abspath(added)
