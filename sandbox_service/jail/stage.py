"""The service's own mount namespace, and the place in it from which jails are furnished.

Nothing mounted or written here is visible to the host, and all of it ends with the process.
"""

from __future__ import annotations

import itertools
import os
import resource
from dataclasses import dataclass, field
from pathlib import Path

from sandbox_service.inside import linux
from sandbox_service.inside.system_files import NOBODY

# Every Linux has this folder and nobody installs software in it, so covering it hides nothing.
_ROOT = Path("/dev/shm")


@dataclass(frozen=True)
class Stage:
    uid: int
    """Who jailed processes are to the host. Never root."""
    gid: int
    _names: itertools.count[int] = field(default_factory=itertools.count)

    def new_folder(self) -> Path:
        folder = _ROOT / str(next(self._names))
        folder.mkdir(0o755)
        return folder

    def expose(self, source: Path) -> Path:
        """The same file or folder at a path that the jail's user can reach."""
        target = self.new_folder() / "source"
        if source.is_dir():
            target.mkdir()
        else:
            target.touch()
        linux.mount(source, target, flags=linux.MS_BIND | linux.MS_REC)
        return target

    def withdraw(self, exposed: Path) -> None:
        linux.call("umount2", os.fsencode(exposed), linux.MNT_DETACH)
        (exposed.rmdir if exposed.is_dir() else exposed.unlink)()
        exposed.parent.rmdir()


def enter_stage() -> Stage:
    """Call it before any thread starts: namespaces belong to single-threaded processes."""
    if os.geteuid() == 0 and _unshare_as_root():
        stage = Stage(NOBODY, NOBODY)
    else:
        stage = Stage(os.geteuid(), os.getegid())
        linux.call("unshare", linux.CLONE_NEWUSER | linux.CLONE_NEWNS)
        linux.map_own_ids(stage.uid, stage.gid)
    linux.mount("", "/", flags=linux.MS_REC | linux.MS_PRIVATE)
    linux.mount("tmpfs", _ROOT, "tmpfs", linux.MS_NOSUID | linux.MS_NODEV, "mode=755")
    os.umask(0)
    # Above a job's limit, since descriptors in flight are counted for each user and not process.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    return stage


def _unshare_as_root() -> bool:
    """In an unprivileged container root may not, and then carries on as an ordinary user."""
    try:
        linux.call("unshare", linux.CLONE_NEWNS)
    except PermissionError:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        linux.prctl(linux.PR_SET_DUMPABLE, 1)
        return False
    return True
