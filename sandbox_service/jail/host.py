"""Notices when the host replaces a file or folder that jails show, as a package manager does."""

from __future__ import annotations

import os
import weakref
from pathlib import Path

from sandbox_service.jail.filesystem import WATCHED, base_mounts
from sandbox_service.jail.runtime import Runtime
from sandbox_service.jail.stage import Stage


class HostView:
    """Mounts of the host as it was at one time. A mount follows a file, and not its name."""

    def __init__(self, stage: Stage, runtime: Runtime) -> None:
        self._stage = stage
        self._seen = {path: _identity(path) for path in WATCHED}
        self.mounts = base_mounts(self._expose, runtime)

    def is_current(self) -> bool:
        return all(_identity(path) == seen for path, seen in self._seen.items())

    def _expose(self, source: Path) -> Path:
        self._seen.setdefault(str(source), _identity(str(source)))
        exposed = self._stage.expose(source)
        weakref.finalize(self, self._stage.withdraw, exposed).atexit = False
        return exposed


def _identity(path: str) -> tuple[int, int, int] | None:
    """A folder's change time also shows that one which jails must not see was made or replaced."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_ctime_ns
