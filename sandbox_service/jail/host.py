"""Notices when the host replaces a file or folder that jails show, as a package manager does."""

from __future__ import annotations

import hashlib
import os
import shutil
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sandbox_service.jail.commands import copy_commands, host_commands
from sandbox_service.jail.filesystem import WATCHED, base_mounts
from sandbox_service.jail.stage import Stage
from sandbox_service.jail.toolbox import TOOLBOX, Toolbox

_NEVER_RUN = {"__pycache__", "site-packages", "dist-packages", "test"}


class HostView:
    """Mounts of the host as it was at one time. A mount follows a file, and not its name."""

    def __init__(self, stage: Stage, toolbox: Toolbox) -> None:
        self._stage = stage
        self._seen = {path: _identity(path) for path in WATCHED}
        self._shown: list[Path] = []
        commands, folder = host_commands(), stage.new_folder()
        weakref.finalize(self, shutil.rmtree, folder).atexit = False
        copy_commands(commands, folder)
        for name in ("python", "python3"):
            (folder / name).symlink_to(f"{TOOLBOX}/bin/python")
        self.mounts = base_mounts(self._expose, toolbox, folder)
        self.digest = _digest(toolbox, [*self._shown, *commands.values()])
        """Changes with any command, library or tool that a job can run."""

    def is_current(self) -> bool:
        return all(_identity(path) == seen for path, seen in self._seen.items())

    def _expose(self, source: Path) -> Path:
        self._seen.setdefault(str(source), _identity(str(source)))
        self._shown.append(source)
        exposed = self._stage.expose(source)
        weakref.finalize(self, self._stage.withdraw, exposed).atexit = False
        return exposed


def _digest(toolbox: Toolbox, shown: Iterable[Path]) -> str:
    """Sizes and times stand in for contents, which would take seconds to read."""
    digest = hashlib.sha256(repr(sorted(toolbox.versions.items())).encode())
    for top in shown:
        paths = [str(top)] if top.is_file() else []
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - _NEVER_RUN)
            paths += [f"{folder}/{name}" for name in sorted(names)]
        for path in paths:
            with suppress(FileNotFoundError):  # A package manager is at work.
                status = os.lstat(path)
                digest.update(repr((path, status.st_size, int(status.st_mtime))).encode())
    return digest.hexdigest()


def _identity(path: str) -> tuple[int, int, int] | None:
    """A folder's change time also shows that one which jails must not see was made or replaced."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_ctime_ns
