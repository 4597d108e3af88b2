"""A control group for each runner, where the host lets one be made."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sandbox_service.inside.linux import write_setting
from service_base.supervisor import SUPERVISOR_PID

_MOUNT = Path("/sys/fs/cgroup")
_CONTROLLERS = ("memory", "pids", "cpu")
_SUPERVISOR_PROCESSES = 16
# In version 2, the service's group is divided into these.
_JAILS, _OTHERS = "whetstone-jails", "whetstone-others"
_SYSTEMD_UNITS = (".service", ".scope", ".slice")
_DELEGATION_MARKS = {"trusted.delegate", "user.delegate"}
_MOVING_ROUNDS = 5


@dataclass(frozen=True)
class Cgroup:
    folders: tuple[Path, ...]
    memory_events: Path

    def add(self, pid: int) -> None:
        for folder in self.folders:
            write_setting(folder / "cgroup.procs", str(pid))

    def memory_kills(self) -> int:
        counted = re.search(r"^oom_kill (\d+)", self.memory_events.read_text(), re.M)
        return int(counted[1]) if counted else 0

    def remove(self) -> None:
        for folder in self.folders:
            with suppress(OSError):  # The next service to start removes what is still busy.
                folder.rmdir()


@dataclass(frozen=True)
class Cgroups:
    version: int
    parents: dict[str, Path]
    memory_bytes: int
    processes: int
    _names: itertools.count[int] = field(default_factory=itertools.count)

    def create(self) -> Cgroup:
        name = f"whetstone-{os.getpid()}-{next(self._names)}"
        memory, pids = self.parents["memory"] / name, self.parents["pids"] / name
        limit, swap, swap_value, events = (
            ("limit_in_bytes", "memsw.limit_in_bytes", self.memory_bytes, "oom_control")
            if self.version == 1
            else ("max", "swap.max", 0, "events")
        )
        folders = tuple(parent / name for parent in dict.fromkeys(self.parents.values()))
        group = Cgroup(folders, memory / f"memory.{events}")
        try:
            for folder in folders:
                folder.mkdir(0o755, exist_ok=True)
            write_setting(memory / f"memory.{limit}", str(self.memory_bytes))
            with suppress(FileNotFoundError):  # The kernel may not account for swap.
                write_setting(memory / f"memory.{swap}", str(swap_value))
            write_setting(pids / "pids.max", str(self.processes + _SUPERVISOR_PROCESSES))
        except OSError:
            group.remove()
            raise
        return group


def find_cgroups(memory_bytes: int, processes: int) -> Cgroups | None:
    """Tries to make one, since a mounted hierarchy may still be read-only or undelegated."""
    unified = (_MOUNT / "cgroup.controllers").exists()
    try:
        parents = _unified_parents() if unified else dict(_separate_parents())
        cgroups = Cgroups(2 if unified else 1, parents, memory_bytes, processes)
        cgroups.create().remove()
    except (OSError, KeyError):
        return None
    for parent in set(parents.values()):
        _remove_orphans(parent)
    return cgroups


def _memberships() -> Iterator[tuple[list[str], str]]:
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        yield controllers.split(","), path.lstrip("/")


def _separate_parents() -> Iterator[tuple[str, Path]]:
    for controllers, path in _memberships():
        for name in set(controllers).intersection(_CONTROLLERS):
            # A container often sees its own group at the mount's root.
            own = _MOUNT / name / path
            yield name, own if own.is_dir() else _MOUNT / name


def _unified_parents() -> dict[str, Path]:
    own = _MOUNT / {controllers[0]: path for controllers, path in _memberships()}[""]
    if own.name == _OTHERS:
        own = own.parent
    elif (own / "cgroup.type").exists():
        # Only the machine's root, which has no type, can hand controllers down and hold processes.
        _vacate(own)
    jails = own / _JAILS
    jails.mkdir(0o755, exist_ok=True)
    for group in (own, jails):
        write_setting(group / "cgroup.subtree_control", "+memory +pids")
        with suppress(OSError):
            write_setting(group / "cgroup.subtree_control", "+cpu")
    return dict.fromkeys(_CONTROLLERS, jails)


def _vacate(group: Path) -> None:
    offered = (group / "cgroup.controllers").read_text().split()
    if not ("memory" in offered and "pids" in offered and _may_divide(group)):
        raise PermissionError(f"{group} is not this service's to divide")
    (group / _OTHERS).mkdir(0o755, exist_ok=True)
    for _ in range(_MOVING_ROUNDS):  # A process may fork before it is moved.
        for pid in _members(group):
            with suppress(ProcessLookupError):
                write_setting(group / _OTHERS / "cgroup.procs", str(pid))


def _may_divide(group: Path) -> bool:
    is_a_containers = group == _MOUNT
    if is_a_containers or _DELEGATION_MARKS.intersection(os.listxattr(group)):
        return True
    if group.suffix in _SYSTEMD_UNITS:
        # systemd would stop a unit that is not delegated as soon as one job ran out of memory.
        return False
    return all(map(_is_of_this_server, _members(group)))


def _members(group: Path) -> list[int]:
    return [int(pid) for pid in (group / "cgroup.procs").read_text().split()]


def _is_of_this_server(pid: int) -> bool:
    head = int(os.environ.get(SUPERVISOR_PID) or os.getpid())
    while pid and pid != head:
        try:
            pid = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
        except (FileNotFoundError, ProcessLookupError):
            return True  # It has ended, and is in nobody's way.
    return pid == head


def _remove_orphans(parent: Path) -> None:
    for folder in parent.glob("whetstone-*-*"):
        if not Path("/proc", folder.name.split("-")[1]).exists():
            with suppress(OSError):
                folder.rmdir()
