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

_MOUNT = Path("/sys/fs/cgroup")
_CONTROLLERS = ("memory", "pids", "cpu")
_SUPERVISOR_PROCESSES = 16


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
    if (own / "cgroup.procs").read_text().split() == [str(os.getpid())]:
        # A group can hand controllers down only while it holds no process itself.
        (own / "service").mkdir(0o755, exist_ok=True)
        write_setting(own / "service" / "cgroup.procs", "0")
    write_setting(own / "cgroup.subtree_control", "+memory +pids")
    with suppress(OSError):
        write_setting(own / "cgroup.subtree_control", "+cpu")
    return dict.fromkeys(_CONTROLLERS, own)


def _remove_orphans(parent: Path) -> None:
    for folder in parent.glob("whetstone-*-*"):
        if not Path("/proc", folder.name.split("-")[1]).exists():
            with suppress(OSError):
                folder.rmdir()
