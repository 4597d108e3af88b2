"""Runs a command as a user other than root, who can reach this Python and this checkout."""

import os
import sys
from pathlib import Path

from sandbox_service.inside import linux

USER = 54321
LAUNCHER = (sys.executable, __file__)


def open_the_way(needed):
    """Covers each closed parent in a private mount namespace, changing nothing on the host."""
    linux.call("unshare", linux.CLONE_NEWNS)
    linux.mount("", "/", flags=linux.MS_REC | linux.MS_PRIVATE)
    os.umask(0o022)
    for path, descriptor in [(path, os.open(path, os.O_PATH)) for path in needed]:
        for parent in reversed(path.parents):
            if parent.exists() and not parent.stat().st_mode & 0o001:
                linux.mount("tmpfs", parent, "tmpfs", options="mode=755")
        if not path.exists():
            path.mkdir(parents=True)
            linux.mount(f"/proc/self/fd/{descriptor}", path, flags=linux.MS_BIND | linux.MS_REC)


if __name__ == "__main__":
    if os.geteuid() == 0:
        checkout = Path(__file__).resolve().parents[2]
        # The checkout may itself be closed, as a clone into `mktemp -d` is.
        folders = [path for path in checkout.iterdir() if path.is_dir()]
        open_the_way([Path(sys.base_prefix).resolve(), *folders, Path(sys.prefix).resolve()])
        os.chdir(checkout)
        os.setgroups([])
        os.setgid(USER)
        os.setuid(USER)
    os.execv(sys.argv[1], sys.argv[1:])
