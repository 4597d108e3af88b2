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
from .signals import SENDING_CALLS

OPEN_FILES = 1024

_SCRATCH = {"/tmp": "size=256m,nr_inodes=20k", "/dev/shm": "size=64m,nr_inodes=1k"}
_PLAIN = linux.MS_NOSUID | linux.MS_NODEV

_LOAD, _AND, _RETURN = 0x20, 0x54, 0x06
_JUMP_EQUAL, _JUMP_AT_LEAST, _JUMP_ANY_BIT = 0x15, 0x35, 0x45
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _TELL_WARDEN, _FAIL_WITH = 0x7FFF0000, 0x7FF00000, 0x00050000
_X32_CALLS = 0x40000000
_CLONE_UNTRACED, _EXIT_SIGNAL = 0x00800000, 0xFF
_SET_PARENT_DEATH_SIGNAL = 1
_SET_LINE_DISCIPLINE = 0x5423
_SET_FILE_FLAGS, _SET_MORE_FILE_FLAGS = 0x40086602, 0x401C5820

_Row = tuple[int, int, int, int]


def fork_into_namespaces() -> int:
    """Like `os.fork`, but the child is process 1 of new namespaces. It saves a second fork."""
    uid, gid = os.getuid(), os.getgid()
    flags = linux.ALL_NAMESPACES | signal.SIGCHLD
    pid = linux.call("syscall", by_machine(56, 220), flags, 0, 0, 0, 0)
    if pid == 0:
        linux.map_own_ids(uid, gid)
    return pid


def furnish() -> None:
    """Mounts fresh scratch space, terminals and /proc, and brings up the job's own loopback."""
    for path, options in _SCRATCH.items():
        linux.mount("tmpfs", path, "tmpfs", _PLAIN, options)
    terminals = "newinstance,ptmxmode=666,max=16"
    linux.mount("devpts", "/dev/pts", "devpts", linux.MS_NOSUID | linux.MS_NOEXEC, terminals)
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
    # This also caps the descriptors that all jobs together keep in flight on sockets. The warden
    # and the service have a higher limit, or a job could stop them from handing over the next one.
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
    linux.set_capabilities(linux.NO_CAPABILITIES)
    instructions = seccomp_filter()
    program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(instructions))
    filter_mode = 2
    linux.prctl(linux.PR_SET_SECCOMP, filter_mode, program)


@functools.cache
def seccomp_filter() -> ctypes.Array[ctypes.c_char]:
    """Forbids what nsjail's own policy has to allow so that a job can be set up.

    It also shows the warden each call by which a job could bring a signal on itself.
    """
    refused = {
        by_machine(101, 117): errno.EPERM,  # ptrace
        by_machine(165, 40): errno.EPERM,  # mount
        by_machine(166, 39): errno.EPERM,  # umount2
        by_machine(272, 97): errno.EPERM,  # unshare
        linux.SYS_PIVOT_ROOT: errno.EPERM,
        linux.SYS_OPEN_TREE: errno.EPERM,
        linux.SYS_MOVE_MOUNT: errno.EPERM,
        **dict.fromkeys((430, 431, 432, 433, 442, 467), errno.EPERM),  # the other mount calls
        **dict.fromkeys((425, 426, 427), errno.ENOSYS),  # io_uring, which bypasses seccomp
        435: errno.ENOSYS,  # clone3 hides its flags from seccomp; libc then uses clone
        # inotify's quota is shared with the service, which needs it.
        **dict.fromkeys((by_machine(253, 26), by_machine(294, 26)), errno.ENOSYS),
        438: errno.EPERM,  # pidfd_getfd
        447: errno.ENOSYS,  # memfd_secret
        469: errno.ENOSYS,  # file_setattr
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
    watched = (
        *SENDING_CALLS,
        by_machine(222, 107),  # timer_create
        by_machine(244, 184),  # mq_notify
        by_machine(317, 277),  # seccomp, since a filter of the job's own could hide the others
    )
    for number in watched:
        rows += [(_JUMP_EQUAL, 0, 1, number), (_RETURN, 0, 0, _TELL_WARDEN)]
    by_argument = {
        by_machine(56, 220): [  # clone
            *_refuse_bits(linux.ALL_NAMESPACES | _CLONE_UNTRACED),
            (_AND, 0, 0, _EXIT_SIGNAL),
            (_JUMP_EQUAL, 2, 0, 0),
            (_JUMP_EQUAL, 1, 0, signal.SIGCHLD),
            (_RETURN, 0, 0, _TELL_WARDEN),
        ],
        by_machine(302, 261): [  # prlimit64
            *_refuse_bits(0xFFFFFFFF),  # On another process, such as process 1.
            *_watch_values(1, resource.RLIMIT_CPU),
        ],
        by_machine(16, 29): [  # ioctl, by which a terminal can load rarely used kernel code
            (_LOAD, 0, 0, _FIRST_ARGUMENT + 8),
            # A file's flags change with no word from inotify, and the next job would see them.
            (_JUMP_EQUAL, 2, 0, _SET_FILE_FLAGS),
            (_JUMP_EQUAL, 1, 0, _SET_MORE_FILE_FLAGS),
            (_JUMP_EQUAL, 0, 1, _SET_LINE_DISCIPLINE),
            (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM),
        ],
        by_machine(160, 164): _watch_values(0, resource.RLIMIT_CPU),  # setrlimit
        by_machine(72, 25): _watch_values(1, fcntl.F_SETSIG),  # fcntl
        by_machine(157, 167): _watch_values(0, _SET_PARENT_DEATH_SIGNAL, linux.PR_SET_SECCOMP),
    }
    for number, checks in by_argument.items():
        rows += [(_JUMP_EQUAL, 0, len(checks) + 1, number), *checks, (_RETURN, 0, 0, _ALLOW)]
    rows.append((_RETURN, 0, 0, _ALLOW))
    code = b"".join(struct.pack("HBBI", *row) for row in rows)
    return ctypes.create_string_buffer(code, len(code))


def _refuse_bits(bits: int) -> list[_Row]:
    return [
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_JUMP_ANY_BIT, 0, 1, bits),
        (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM),
    ]


def _watch_values(argument: int, *values: int) -> list[_Row]:
    rows = [(_LOAD, 0, 0, _FIRST_ARGUMENT + 8 * argument)]
    for value in values:
        rows += [(_JUMP_EQUAL, 0, 1, value), (_RETURN, 0, 0, _TELL_WARDEN)]
    return rows
