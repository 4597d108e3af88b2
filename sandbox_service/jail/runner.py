"""One nsjail with a warm interpreter in it, seen from outside. It runs one job at a time."""

from __future__ import annotations

import fcntl
import os
import signal
import socket
import struct
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from nsjail import locate_nsjail

from sandbox_service.inside import linux
from sandbox_service.inside.runner import CONTROL_DESCRIPTOR, READY, STARTED, Orders
from sandbox_service.jail.cgroups import Cgroup
from sandbox_service.jail.toolbox import RUNNER

_START_SECONDS = 120
_BACK_TO_BACK_SECONDS = 0.01
_LOG_DESCRIPTOR, _CONFIG_DESCRIPTOR = 4, 5
_CLOSE_ON_EXEC_AND_SEALABLE, _ADD_SEALS, _NO_GROWTH_OR_WRITES = 0x3, 1033, 0xC
_BOOT = f"import sys; sys.path[0] = '{RUNNER}'; from inside.runner import main; main()"


class JailError(Exception):
    """The jail failed, through no act of the job's."""


@dataclass(frozen=True)
class Cell:
    """The namespaces of one running job."""

    channel: socket.socket
    """Brings the job's exit code, CPU time and any signal from outside, once nothing is alive."""
    warden: int
    """A pidfd. Killing this process ends everything in the cell."""
    proc: int
    """The cell's own /proc."""


def memory_file(data: bytes = b"", *, sealed: bool = False) -> int:
    """Seal any that a job gets, or it could keep unlimited data there."""
    descriptor = linux.call("memfd_create", b"job", _CLOSE_ON_EXEC_AND_SEALABLE)
    with open(descriptor, "wb", closefd=False) as file:
        file.write(data)
    os.lseek(descriptor, 0, os.SEEK_SET)
    if sealed:
        fcntl.fcntl(descriptor, _ADD_SEALS, _NO_GROWTH_OR_WRITES)
    return descriptor


def spawn_nsjail(config: str, argv: Sequence[str], output: int, log: int, control: int) -> int:
    """Uses posix_spawn, because a fork of a gRPC process can hang."""
    with ExitStack() as cleanup:
        config_file, nothing = memory_file(config.encode()), os.open(os.devnull, os.O_RDONLY)
        cleanup.callback(os.close, config_file)
        cleanup.callback(os.close, nothing)
        wanted = [nothing, output, output, control, log, config_file]
        # Copies above the target numbers, so that placing one cannot overwrite another.
        copies = [fcntl.fcntl(source, fcntl.F_DUPFD_CLOEXEC, len(wanted)) for source in wanted]
        for copy in copies:
            cleanup.callback(os.close, copy)
        options = {
            "--config": f"/proc/self/fd/{_CONFIG_DESCRIPTOR}",
            "--log_fd": _LOG_DESCRIPTOR,
            "--pass_fd": CONTROL_DESCRIPTOR,
        }
        return os.posix_spawn(
            locate_nsjail(),
            ["nsjail", *(f"{name}={value}" for name, value in options.items()), "--", *argv],
            {},
            file_actions=[(os.POSIX_SPAWN_DUP2, copy, n) for n, copy in enumerate(copies)],
            setpgroup=0,  # A Ctrl-C must reach the service alone, which then drains.
            setsigmask=(),
            setsigdef=signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP},
        )


class Runner:
    """The jail ends by itself when the control socket closes, however the service ends."""

    def __init__(self, config: str, python: str, orders: Orders, cgroup: Cgroup | None) -> None:
        self.cgroup = cgroup
        self.is_spent = False
        self._resources = ExitStack()
        self._next: socket.socket | None = None
        self._idle_since = 0.0
        try:
            self._launch(config, python, orders)
            self._resources.callback(lambda: self._next.close() if self._next else None)
            self.rest()
        except BaseException:
            self.close()
            raise

    def start(self, descriptors: Sequence[int], cleanup: ExitStack) -> Cell:
        """Hands a job to the waiting cell. Call `rest` once it is over."""
        assert self._next
        channel, self._next = cleanup.enter_context(self._next), None
        in_demand = time.monotonic() - self._idle_since < _BACK_TO_BACK_SECONDS
        try:
            message, handles, _, _ = socket.recv_fds(channel, 16, 2)
            for handle in handles:
                os.set_inheritable(handle, False)
                cleanup.callback(os.close, handle)
            if message == READY:
                socket.send_fds(channel, [READY], descriptors)
                if channel.recv(64) == STARTED:
                    # Forking now takes CPU from the job, so it pays only if the next is near.
                    self._next = self._order_cell() if in_demand else None
                    return Cell(channel, *handles)
        except OSError as error:
            raise self._failure(f"the jail does not answer ({error})") from None
        raise self._failure("a job's namespaces could not be set up")

    def rest(self) -> None:
        self._next = self._next or self._order_cell()
        self._idle_since = time.monotonic()

    def close(self) -> None:
        self._resources.close()

    def _launch(self, config: str, python: str, orders: Orders) -> None:
        if self.cgroup:
            self._resources.callback(self.cgroup.remove)
        # A failed launch exits 255 as a command can, so only the log tells what went wrong.
        self._log = memory_file()
        self._resources.callback(os.close, self._log)
        self._control, theirs = _socket_pair()
        self._resources.enter_context(self._control)
        self._control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        argv = [python, "-c", _BOOT, *orders.as_arguments()]
        with theirs:
            pid = spawn_nsjail(config, argv, self._log, self._log, theirs.fileno())
        self._resources.callback(_end, pid)
        message, credentials, _, _ = self._control.recvmsg(16, socket.CMSG_SPACE(12))
        if message != READY:
            raise self._failure("nsjail did not start")
        if self.cgroup:
            self.cgroup.add(struct.unpack("3i", credentials[0][2])[0])

    def _order_cell(self) -> socket.socket:
        ours, theirs = _socket_pair()
        with theirs, suppress(OSError):  # A dead runner shows when the cell is used.
            socket.send_fds(self._control, [READY], [theirs.fileno()])
        return ours

    def _failure(self, what: str) -> JailError:
        size = os.fstat(self._log).st_size
        log = os.pread(self._log, 1000, max(0, size - 1000)).decode(errors="replace").strip()
        return JailError(f"{what}: {log}" if log else what)


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    ours.settimeout(_START_SECONDS)
    return ours, theirs


def _end(nsjail: int) -> None:
    os.kill(nsjail, signal.SIGTERM)  # nsjail kills and reaps its jail before it exits.
    os.waitpid(nsjail, 0)
