"""Makes a task's runtime the root of one cell, under a writable layer that ends with the cell."""

from __future__ import annotations

import os

from . import linux
from .job import PROGRAM_FOLDER, WORKSPACE
from .system_files import IDENTITY, NETWORK_NAMES

IMAGE = "/.cell/image"
LAYER = "/.cell/layer"
ADDITIONS = "/.whetstone"
"""What the sandbox adds to any runtime."""
CARRIED_OVER = ("/proc", "/dev", "/tmp", "/dependencies", PROGRAM_FOLDER, ADDITIONS)

_LAYER_LIMITS = "size=512m,nr_inodes=50k"
_UPPER, _WORK, _ROOT = f"{LAYER}/upper", f"{LAYER}/work", f"{LAYER}/root"


def enter(workdir: str) -> None:
    """Afterwards nothing else that the runner sees can be reached."""
    plain = linux.MS_NOSUID | linux.MS_NODEV
    linux.mount("tmpfs", LAYER, "tmpfs", plain, _LAYER_LIMITS)
    _fill_layer(workdir)
    options = f"userxattr,lowerdir={IMAGE},upperdir={_UPPER},workdir={_WORK}"
    linux.mount("overlay", _ROOT, "overlay", plain, options)
    for path in CARRIED_OVER:
        linux.mount(path, _ROOT + path, flags=linux.MS_BIND | linux.MS_REC)
    os.chdir(_ROOT)
    linux.call("syscall", linux.SYS_PIVOT_ROOT, b".", b".")
    linux.call("umount2", b".", linux.MNT_DETACH)
    os.chdir("/")


def _fill_layer(workdir: str) -> None:
    """What is made here hides any link of the image's that would send a mount elsewhere."""
    for folder in (_WORK, _ROOT, *(_UPPER + path for path in ("/etc", workdir, *CARRIED_OVER))):
        os.makedirs(folder, exist_ok=True)
    if not os.path.lexists(_UPPER + WORKSPACE):
        os.symlink(workdir, _UPPER + WORKSPACE)
    lacking = {path: text for path, text in NETWORK_NAMES.items() if not _image_has(path)}
    for path, text in (IDENTITY | lacking).items():
        with open(_UPPER + path, "wb") as file:
            file.write(text.encode())


def _image_has(path: str) -> bool:
    return not os.path.islink(f"{IMAGE}/etc") and os.path.lexists(IMAGE + path)
