"""The warm interpreter. It forks ahead of each job, and never sees one.

runner     process 1 of nsjail; asked on the control socket for the next cell
  warden   process 1 of a cell's own namespaces; reports how the job ended, leaving nothing alive
    job    takes its descriptors from the cell's socket, is confined, and only then reads its job
"""

from __future__ import annotations

import array  # noqa: F401  # Passing descriptors imports it.
import gc
import importlib
import marshal
import os
import signal
import socket
import stat
import sys
from contextlib import suppress
from typing import NamedTuple, NoReturn

from . import confinement, linux, runtime_root
from .job import PROGRAM_FOLDER, WORKSPACE, run_job
from .signals import Tracer

CONTROL_DESCRIPTOR = 3
READY, STARTED = b"ready", b"started"


class Orders(NamedTuple):
    processes: int
    module: str
    runtime_workdir: str
    """If there is one, each cell enters the runtime, and has its workspace there."""

    def as_arguments(self) -> list[str]:
        return [str(self.processes), self.module, self.runtime_workdir]


def main() -> None:
    orders = Orders(int(sys.argv[1]), sys.argv[2], sys.argv[3])
    control = socket.socket(fileno=CONTROL_DESCRIPTOR)
    os.umask(0o022)
    sys.path[0] = PROGRAM_FOLDER
    if orders.module:
        # A program that cannot be imported fails again in each job, where its caller sees why.
        with suppress(Exception):
            importlib.import_module(orders.module)
    elif orders.runtime_workdir:
        sys.path.clear()  # In a cell these paths would be the image's.
    confinement.seccomp_filter()
    sys.stdout.flush()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.freeze()  # Collections in a fork would otherwise copy every inherited page.
    control.send(READY)
    while descriptors := socket.recv_fds(control, 16, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as cell:
            if confinement.fork_into_namespaces() == 0:
                control.close()
                _warden(cell, orders)
    os._exit(0)


def _warden(cell: socket.socket, orders: Orders) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if os.getpid() != 1:  # It will signal every process that it can see.
            raise RuntimeError("the cell has no process namespace of its own")
        os.setsid()
        confinement.furnish()
        if orders.runtime_workdir:
            runtime_root.enter(orders.runtime_workdir)
        if (job := os.fork()) == 0:
            _await_job(cell, orders)
        tracer = Tracer(job)
        own_pidfd = linux.call("syscall", linux.SYS_PIDFD_OPEN, 1, 0)
        handles = [own_pidfd, os.open("/proc", os.O_RDONLY | os.O_DIRECTORY)]
        linux.prctl(linux.PR_SET_DUMPABLE, 0)
        socket.send_fds(cell, [READY], handles)
        code = tracer.wait()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(-1, signal.SIGKILL)
            while True:
                os.wait()
        times = os.times()
        cpu = times.children_user + times.children_system
        cell.send(b"%d %f %d" % (code, cpu, tracer.outside_signal))
    except BaseException as error:
        print(f"a cell failed: {error!r}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def _await_job(cell: socket.socket, orders: Orders) -> NoReturn:
    descriptors = socket.recv_fds(cell, 16, 7)[1]
    if not descriptors:
        os._exit(0)
    top = orders.runtime_workdir or WORKSPACE
    linux.attach_mount(descriptors.pop(0), os.fsencode(top))
    if stat.S_ISDIR(os.fstat(descriptors[0]).st_mode):  # A /tmp that outlasts the job.
        linux.attach_mount(descriptors.pop(0), b"/tmp")
    description, *streams = descriptors
    confinement.confine(orders.processes)
    os.setsid()
    # The service's own words, so marshal is safe here; it spares the runner importing json.
    argv, workdir, env, cold = marshal.loads(
        os.pread(description, os.fstat(description).st_size, 0)
    )
    cell.send(STARTED)
    cell.detach()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.closerange(len(streams), confinement.OPEN_FILES)
    run_job(argv, os.path.join(top, workdir), env, orders.module, cold)


if __name__ == "__main__":
    main()
