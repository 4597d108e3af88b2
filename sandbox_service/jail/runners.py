"""Keeps runners warm between jobs, for each program, set of dependencies and runtime."""

from __future__ import annotations

import shutil
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from sandbox_service.inside.job import PROGRAM_FOLDER
from sandbox_service.inside.runner import Orders
from sandbox_service.jail import disk
from sandbox_service.jail.cgroups import Cgroups
from sandbox_service.jail.filesystem import bind
from sandbox_service.jail.host import HostView
from sandbox_service.jail.policy import nsjail_config
from sandbox_service.jail.runner import Runner
from sandbox_service.jail.runtime_view import RuntimeView
from sandbox_service.jail.stage import Stage
from sandbox_service.jail.toolbox import TOOLBOX, Toolbox
from service_base.workspace_rules import DEPENDENCIES
from whetstone.trees import Tree


class Equipment(NamedTuple):
    """All that sets one runner apart from another."""

    program: Tree
    module: str
    dependencies: Tree
    runtime: RuntimeView | None = None


class _Layer:
    """A tree on disk, for as long as some runner shows it."""

    def __init__(self, stage: Stage, tree: Tree) -> None:
        self.path = stage.new_folder()
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        with disk.open_folder(self.path) as folder:
            disk.write_tree(tree, folder)


class _Warm(NamedTuple):
    equipment: Equipment
    runner: Runner
    layers: tuple[_Layer, _Layer]
    host: HostView


class Runners:
    def __init__(
        self,
        stage: Stage,
        toolbox: Toolbox,
        cgroups: Cgroups | None,
        processes: int,
        idle_limit: int,
    ) -> None:
        self._stage = stage
        self._toolbox = toolbox
        self._host = HostView(stage, toolbox)
        self._cgroups = cgroups
        self._processes = processes
        self._idle_limit = idle_limit
        self._idle: list[_Warm] = []
        self._lock = threading.Lock()
        self._layers: weakref.WeakValueDictionary[bytes, _Layer] = weakref.WeakValueDictionary()
        self._layers_lock = threading.Lock()

    @property
    def host_digest(self) -> str:
        return self._host.digest

    @contextmanager
    def lend(self, equipment: Equipment, *, new: bool = False) -> Iterator[Runner]:
        self._follow_host()
        warm = (None if new else self._take_idle(equipment)) or self._start(equipment)
        try:
            yield warm.runner
        except BaseException:
            warm.runner.close()
            raise
        if warm.runner.is_spent:
            warm.runner.close()
            return
        warm.runner.rest()
        with self._lock:
            self._idle.append(warm)
            if warm.host is not self._host:
                surplus: _Warm | None = self._idle.pop()
            else:
                surplus = self._idle.pop(0) if len(self._idle) > self._idle_limit else None
        if surplus:
            surplus.runner.close()

    @contextmanager
    def on_trial(self, equipment: Equipment) -> Iterator[Runner]:
        """A new runner that is not kept."""
        self._follow_host()
        warm = self._start(equipment)
        with closing(warm.runner):
            yield warm.runner

    def release_a_runtime(self) -> bool:
        """Ends the idle runners of the runtime that has waited longest, if there is one."""
        with self._lock:
            oldest = next(filter(None, (warm.equipment.runtime for warm in self._idle)), None)
            ending = [warm for warm in self._idle if oldest and warm.equipment.runtime is oldest]
            self._idle = [warm for warm in self._idle if warm not in ending]
        for warm in ending:
            warm.runner.close()
        return bool(ending)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().runner.close()

    def _follow_host(self) -> None:
        if (host := self._host).is_current():
            return
        with self._lock:
            if self._host is not host:
                return
            self._host = HostView(self._stage, self._toolbox)
            outdated, self._idle = self._idle, []
        for warm in outdated:
            warm.runner.close()

    def _take_idle(self, equipment: Equipment) -> _Warm | None:
        with self._lock:
            for index in reversed(range(len(self._idle))):
                if self._idle[index].equipment == equipment:
                    return self._idle.pop(index)
        return None

    def _start(self, equipment: Equipment) -> _Warm:
        program, dependencies = self._layer(equipment.program), self._layer(equipment.dependencies)
        own = [bind(program.path, PROGRAM_FOLDER), bind(dependencies.path, DEPENDENCIES)]
        host, runtime = self._host, equipment.runtime
        python, system = f"{TOOLBOX}/bin/python", host.mounts
        if runtime:
            own += runtime.mounts_for_cells(self._toolbox)
            if equipment.module:
                python, system = runtime.python, [*runtime.mounts_for_runner(self._toolbox)]
        config = nsjail_config(self._stage, [*system, *own])
        cgroup = self._cgroups.create() if self._cgroups else None
        orders = Orders(self._processes, equipment.module, runtime.workdir if runtime else "")
        runner = Runner(config, python, orders, cgroup)
        return _Warm(equipment, runner, (program, dependencies), host)

    def _layer(self, tree: Tree) -> _Layer:
        with self._layers_lock:
            layer = self._layers.get(tree.digest) or _Layer(self._stage, tree)
            self._layers[tree.digest] = layer
            return layer
