"""Gives each job namespaces of its own within nsjail's, then takes away the power to do so."""

from __future__ import annotations

import ctypes
import errno
import fcntl
import functools
import os
import resource
import signal
import socket
import struct

from . import linux
from .linux import by_machine

_SCRATCH = {"/tmp": "size=256m,nr_inodes=20k", "/dev/shm": "size=64m,nr_inodes=1k"}
_PLAIN = linux.MS_NOSUID | linux.MS_NODEV

_LOAD, _JUMP_EQUAL, _JUMP_AT_LEAST, _JUMP_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_X32_CALLS = 0x40000000


def fork_into_namespaces() -> int:
    """Like `os.fork`, but the child is process 1 of new namespaces. It saves a second fork."""
    uid, gid = os.getuid(), os.getgid()
    flags = linux.ALL_NAMESPACES | signal.SIGCHLD
    pid = linux.call("syscall", by_machine(56, 220), flags, 0, 0, 0, 0)
    if pid == 0:
        linux.map_own_ids(uid, gid)
    return pid


def furnish() -> None:
    """Mounts fresh scratch space and /proc, and brings up the job's own loopback."""
    for path, options in _SCRATCH.items():
        linux.mount("tmpfs", path, "tmpfs", _PLAIN, options)
    linux.mount("proc", "/proc", "proc", _PLAIN | linux.MS_NOEXEC)
    with socket.socket() as any_socket:
        set_flags, up = 0x8914, 1
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))


def confine(processes: int) -> None:
    """The last use of this process's capabilities. What follows cannot get them back."""
    # If memory runs out, the kernel must choose the job rather than its supervisors.
    linux.write_setting("/proc/self/oom_score_adj", "1000")
    read_only = linux.MS_REMOUNT | linux.MS_BIND | linux.MS_RDONLY | linux.MS_NOEXEC | _PLAIN
    linux.mount("", "/proc", "", read_only)
    resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    linux.set_capabilities(linux.NO_CAPABILITIES)
    instructions = seccomp_filter()
    program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(instructions))
    filter_mode = 2
    linux.prctl(linux.PR_SET_SECCOMP, filter_mode, program)


@functools.cache
def seccomp_filter() -> ctypes.Array[ctypes.c_char]:
    """Forbids what nsjail's own policy has to allow so that a job can be set up."""
    refused = {
        by_machine(165, 40): errno.EPERM,  # mount
        by_machine(166, 39): errno.EPERM,  # umount2
        by_machine(272, 97): errno.EPERM,  # unshare
        linux.SYS_OPEN_TREE: errno.EPERM,
        linux.SYS_MOVE_MOUNT: errno.EPERM,
        **dict.fromkeys((430, 431, 432, 433, 442, 467), errno.EPERM),  # the other mount calls
        **dict.fromkeys((425, 426, 427), errno.ENOSYS),  # io_uring, which bypasses seccomp
        435: errno.ENOSYS,  # clone3 hides its flags from seccomp; libc then uses clone
        # inotify's quota is shared with the service, which needs it.
        **dict.fromkeys((by_machine(253, 26), by_machine(294, 26)), errno.ENOSYS),
        438: errno.EPERM,  # pidfd_getfd
        447: errno.ENOSYS,  # memfd_secret
    }
    rows = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_JUMP_EQUAL, 1, 0, by_machine(0xC000003E, 0xC00000B7)),
        (_RETURN, 0, 0, _FAIL_WITH | errno.ENOSYS),
        (_LOAD, 0, 0, _NUMBER),
        (_JUMP_AT_LEAST, 0, 1, _X32_CALLS),
        (_RETURN, 0, 0, _FAIL_WITH | errno.ENOSYS),
    ]
    for number, error in refused.items():
        rows += [(_JUMP_EQUAL, 0, 1, number), (_RETURN, 0, 0, _FAIL_WITH | error)]
    for number, bits in (
        (by_machine(56, 220), linux.ALL_NAMESPACES),  # clone, into new namespaces
        (by_machine(302, 261), 0xFFFFFFFF),  # prlimit64, on another process such as process 1
    ):
        rows += [
            (_JUMP_EQUAL, 0, 4, number),
            (_LOAD, 0, 0, _FIRST_ARGUMENT),
            (_JUMP_ANY_BIT, 0, 1, bits),
            (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM),
            (_RETURN, 0, 0, _ALLOW),
        ]
    rows.append((_RETURN, 0, 0, _ALLOW))
    code = b"".join(struct.pack("HBBI", *row) for row in rows)
    return ctypes.create_string_buffer(code, len(code))
