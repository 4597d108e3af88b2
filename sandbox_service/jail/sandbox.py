"""The jail as a function: files and a job in, a result and files out."""

from __future__ import annotations

import logging
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from runtimes.unpacked import UnpackedRuntimes
from sandbox_service.jail.cgroups import find_cgroups
from sandbox_service.jail.clock import Clock
from sandbox_service.jail.commands import SYSTEM_PATH, missing_commands
from sandbox_service.jail.runner import JailError
from sandbox_service.jail.runners import Equipment, Runners
from sandbox_service.jail.runtime_view import RuntimeView
from sandbox_service.jail.stage import Stage, enter_stage
from sandbox_service.jail.supervision import Ending, NotStartedError, supervise
from sandbox_service.jail.toolbox import build_toolbox
from sandbox_service.jail.workspace import Wanted, Workspace
from sandbox_service.jail.workspaces import Workspaces
from sandbox_service.room import Room
from sandbox_service.settings import SandboxSettings
from service_base.sandbox_client import TIMEOUT_STATUS
from service_base.telemetry import metrics
from whetstone import limits
from whetstone.errors import InfrastructureError
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job, JobResult

_PROBE = "git --version && ruff --version && python -c 'import coverage, radon, _pytest'"
_RUNS = 3
_NOTHING = Tree.of({})
_BARE = Equipment(_NOTHING, "", _NOTHING)

# A setting's path, the value that blocks the jail, and one that does not.
_BLOCKERS = (
    ("kernel/apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel/unprivileged_userns_clone", "0", "1"),
    ("user/max_user_namespaces", "0", "65536"),
)

_log = logging.getLogger(__name__)


class Files(NamedTuple):
    """A job's trees, as in sandbox.proto."""

    workspace: Tree
    tmp: Tree | None = None
    origin: Tree | None = None


class Sandbox:
    def __init__(self, stage: Stage, settings: SandboxSettings) -> None:
        self._memory_bytes = settings.job_memory_mb * limits.MIB
        processes = settings.job_processes
        cgroups = find_cgroups(self._memory_bytes, processes) if settings.use_cgroups else None
        self.limits_enforced_by = (
            f"cgroup v{cgroups.version}" if cgroups else "rlimits and watchdog"
        )
        self.toolbox = build_toolbox(stage.new_folder())
        self.stage = stage
        self._clock = Clock()
        self._runners = Runners(stage, self.toolbox, cgroups, processes, 4 * settings.slots)
        self.room = Room(settings.workspace_memory_mb * limits.MIB)
        self._workspaces = Workspaces(stage, min(32, 3 * settings.slots), self.room.spare_bytes)
        self._runtimes = UnpackedRuntimes(
            settings.runtimes,
            settings.runtime_registry,
            settings.runtime_cache,
            settings.runtime_cache_mb * limits.MIB,
            (stage.uid, stage.gid),
            self._runners.release_a_runtime,
        )
        self._views: WeakValueDictionary[str, RuntimeView] = WeakValueDictionary()
        self._views_lock = threading.Lock()

    @property
    def digest(self) -> str:
        """Of all that a job can run, apart from the runtime that it names."""
        return self._runners.host_digest

    def run(
        self, job: Job, files: Files, equipment: Equipment, abandoned: threading.Event
    ) -> tuple[JobResult, Files]:
        """Blocks until the job is over. Threads may call it side by side.

        A job that was disturbed from outside starts afresh. Nothing else gets it a second run.
        """
        if job.runtime:
            runtime = self._view_of(job.runtime)
            job = runtime.adapted(job)
            module = "" if job.program.cold else equipment.module
            equipment = equipment._replace(module=module, runtime=runtime)
        for _ in range(_RUNS):
            stalled = self._clock.stalled_seconds
            (result, outside_signal), after = self._run_once(job, files, equipment, abandoned)
            self._clock.read()
            # A clock of the job's own runs on while the whole machine stands still.
            misled = result.exit_code == TIMEOUT_STATUS and self._clock.stalled_seconds > stalled
            if not (outside_signal or misled):
                break
            metrics.JAIL_RUNS.labels("disturbed").inc()
            cause = signal.Signals(outside_signal).name if outside_signal else "a stall"
            _log.warning("a job was disturbed from outside, by %s", cause)
        # SIGKILL names no sender, and one that comes every time may be the kernel's, for memory.
        if outside_signal not in (0, signal.SIGKILL):
            raise InfrastructureError("something outside the jail keeps signalling its jobs")
        return result, after

    def problem(self) -> str:
        """Why a new jail cannot run a command now, or nothing if it can."""
        job = Job(argv=["bash", "-c", "git --version"], wall_seconds=60)
        try:
            with (
                self._workspaces.holding(Wanted(_NOTHING)) as workspace,
                self._runners.on_trial(_BARE) as runner,
            ):
                result, outside_signal = supervise(
                    runner, job, [workspace], self._memory_bytes, self._clock, threading.Event()
                )
        except (JailError, OSError, InfrastructureError) as error:
            return str(error)
        if result.exit_code and not outside_signal:
            return (
                f"a probe exited with {result.exit_code}: {result.stderr.decode(errors='replace')}"
            )
        return ""

    def close(self) -> None:
        self._runners.close()

    def _view_of(self, digest: str) -> RuntimeView:
        if view := self._views.get(digest):
            return view
        view = RuntimeView(self.stage, self._runtimes.hold(digest))
        with self._views_lock:
            return self._views.setdefault(digest, view)

    def _run_once(
        self, job: Job, files: Files, equipment: Equipment, abandoned: threading.Event
    ) -> tuple[Ending, Files]:
        runtime = equipment.runtime
        shown = runtime.with_installed(files.workspace) if runtime else files.workspace
        wanted = [Wanted(shown, files.origin)]
        if files.tmp:
            wanted.append(Wanted(files.tmp, _NOTHING, is_tmp=True))
        try:
            with ExitStack() as held:
                workspaces = [held.enter_context(self._workspaces.holding(one)) for one in wanted]
                ending = self._attempt(job, workspaces, equipment, abandoned)
                if job.keep_changes:
                    files = _kept(files, workspaces, runtime, ending.result)
        except (JailError, OSError) as error:
            raise InfrastructureError(f"the jail failed: {error}") from error
        ending.result.runtime_digest = self.digest
        return ending, files

    def _attempt(
        self,
        job: Job,
        workspaces: Sequence[Workspace],
        equipment: Equipment,
        abandoned: threading.Event,
    ) -> Ending:
        # An idle runner may have been killed since its last job.
        with suppress(NotStartedError), self._runners.lend(equipment) as runner:
            return supervise(runner, job, workspaces, self._memory_bytes, self._clock, abandoned)
        with self._runners.lend(equipment, new=True) as runner:
            return supervise(runner, job, workspaces, self._memory_bytes, self._clock, abandoned)


def _kept(
    before: Files, workspaces: Sequence[Workspace], runtime: RuntimeView | None, result: JobResult
) -> Files:
    """What a job left, which is also named in its result."""
    (after, *tmp), notes = zip(*(workspace.snapshot() for workspace in workspaces), strict=True)
    if runtime:
        after = runtime.without_installed(after, before.workspace)
    result.files, result.files_note = after.digest, " ".join(filter(None, notes))
    result.tmp = tmp[0].digest if tmp else b""
    return Files(after, *tmp)


def open_sandbox(settings: SandboxSettings) -> Sandbox:
    """A sandbox that has run a probe job. Call it before any thread starts."""
    if missing := missing_commands():
        raise InfrastructureError(f"install {' and '.join(missing)}: jails look in {SYSTEM_PATH}")
    try:
        sandbox = Sandbox(enter_stage(), settings)
        probe = Job(argv=["bash", "-c", _PROBE], wall_seconds=60)
        result, _ = sandbox.run(probe, Files(_NOTHING), _BARE, threading.Event())
    except (OSError, InfrastructureError) as error:
        raise InfrastructureError(f"no jail can start here: {error}\n{_remedy()}") from None
    if result.exit_code:
        sandbox.close()
        raise InfrastructureError(
            f"the jail's tools do not run: {result.stderr.decode(errors='replace')}"
            "Python, git and bash must be readable by every user."
        )
    return sandbox


def _remedy() -> str:
    yama = Path("/proc/sys/kernel/yama/ptrace_scope")
    if yama.exists() and yama.read_text().strip() == "3":
        return "The jail traces its jobs. Set kernel.yama.ptrace_scope to 2 or less, and reboot."
    for name, blocking, allowing in _BLOCKERS:
        setting = Path("/proc/sys", name)
        if setting.exists() and setting.read_text().strip() == blocking:
            cause = "AppArmor blocks" if "apparmor" in name else "This kernel is set to refuse"
            return (
                f"{cause} unprivileged user namespaces. Allow them with:"
                f" sudo sysctl -w {name.replace('/', '.')}={allowing}"
            )
    return (
        f"The jail needs Linux 5.14 or newer (this is {os.uname().release}) with user namespaces."
        " In a container, pass --privileged, or --security-opt seccomp=unconfined with"
        " --security-opt systempaths=unconfined (podman: unmask=ALL)."
    )
