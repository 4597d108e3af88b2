"""The system calls that Python's standard library lacks, or that conda's and uv's builds omit."""

from __future__ import annotations

import ctypes
import functools
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Every import makes the runner's forks slower.
    from pathlib import Path

CLONE_NEWNS = 0x00020000
CLONE_NEWCGROUP = 0x02000000
CLONE_NEWUTS = 0x04000000
CLONE_NEWIPC = 0x08000000
CLONE_NEWUSER = 0x10000000
CLONE_NEWPID = 0x20000000
CLONE_NEWNET = 0x40000000
ALL_NAMESPACES = (
    CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
)

MS_RDONLY = 0x1
MS_NOSUID = 0x2
MS_NODEV = 0x4
MS_NOEXEC = 0x8
MS_REMOUNT = 0x20
MS_NOATIME = 0x400
MS_BIND = 0x1000
MS_REC = 0x4000
MS_PRIVATE = 0x40000
MNT_DETACH = 0x2

PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22

NO_CAPABILITIES = bytes(24)
_CAPABILITY_HEADER = (0x20080522).to_bytes(8, "little")

AT_FDCWD = -100

# Calls added since Linux 5.1 have one number on every architecture.
SYS_PIDFD_SEND_SIGNAL = 424
SYS_OPEN_TREE = 428
SYS_MOVE_MOUNT = 429
SYS_PIDFD_OPEN = 434


def by_machine(x86_64: int, aarch64: int) -> int:
    return {"x86_64": x86_64, "aarch64": aarch64}[os.uname().machine]


SYS_PIVOT_ROOT = by_machine(155, 41)


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char]) -> int:
    """Calls a libc function, raising OSError where it fails."""
    widened = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc(), function)(*widened)
    if result == -1:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}: {os.strerror(code)}")
    return result


def mount(
    source: str | Path, target: str | Path, kind: str = "", flags: int = 0, options: str = ""
) -> None:
    call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def get_capabilities() -> bytes:
    sets = ctypes.create_string_buffer(len(NO_CAPABILITIES))
    call("capget", _CAPABILITY_HEADER, sets)
    return sets.raw


def set_capabilities(sets: bytes) -> None:
    call("capset", _CAPABILITY_HEADER, sets)


def map_own_ids(uid: int, gid: int) -> None:
    """In a user namespace just entered, keeps the ids this process had outside it."""
    for name, text in (
        ("setgroups", "deny"),
        ("uid_map", f"{uid} {uid} 1"),
        ("gid_map", f"{gid} {gid} 1"),
    ):
        write_setting(f"/proc/self/{name}", text)


def write_setting(path: str | Path, text: str) -> None:
    descriptor = os.open(path, os.O_WRONLY)
    try:
        os.write(descriptor, text.encode())
    finally:
        os.close(descriptor)


def clone_mount(path: Path) -> int:
    """A descriptor for a copy of a mount, which another namespace can attach."""
    open_tree_clone = 1
    return call(
        "syscall", SYS_OPEN_TREE, AT_FDCWD, os.fsencode(path), open_tree_clone | os.O_CLOEXEC
    )


def attach_mount(descriptor: int, target: bytes) -> None:
    from_descriptor = 4
    call("syscall", SYS_MOVE_MOUNT, descriptor, b"", AT_FDCWD, target, from_descriptor)
