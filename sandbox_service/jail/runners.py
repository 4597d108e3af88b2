"""Keeps runners warm between jobs, for each program and set of dependencies."""

from __future__ import annotations

import shutil
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from sandbox_service.inside.job import PROGRAM_FOLDER
from sandbox_service.jail import disk
from sandbox_service.jail.cgroups import Cgroups
from sandbox_service.jail.filesystem import bind
from sandbox_service.jail.host import HostView
from sandbox_service.jail.policy import nsjail_config
from sandbox_service.jail.runner import Runner
from sandbox_service.jail.runtime import Runtime
from sandbox_service.jail.stage import Stage
from service_base.workspace_rules import DEPENDENCIES
from whetstone.trees import Tree


class Equipment(NamedTuple):
    """All that sets one runner apart from another."""

    program: Tree
    module: str
    dependencies: Tree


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
        runtime: Runtime,
        cgroups: Cgroups | None,
        processes: int,
        idle_limit: int,
    ) -> None:
        self._stage = stage
        self._runtime = runtime
        self._host = HostView(stage, runtime)
        self._cgroups = cgroups
        self._processes = processes
        self._idle_limit = idle_limit
        self._idle: list[_Warm] = []
        self._lock = threading.Lock()
        self._layers: weakref.WeakValueDictionary[bytes, _Layer] = weakref.WeakValueDictionary()
        self._layers_lock = threading.Lock()

    @contextmanager
    def lend(self, equipment: Equipment, *, new: bool = False) -> Iterator[Runner]:
        self._follow_host()
        warm = (None if new else self._take_idle(equipment)) or self._start(equipment)
        try:
            yield warm.runner
        except BaseException:
            warm.runner.close()
            raise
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

    def close(self) -> None:
        while self._idle:
            self._idle.pop().runner.close()

    def _follow_host(self) -> None:
        if (host := self._host).is_current():
            return
        with self._lock:
            if self._host is not host:
                return
            self._host = HostView(self._stage, self._runtime)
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
        host = self._host
        config = nsjail_config(self._stage, [*host.mounts, *own])
        cgroup = self._cgroups.create() if self._cgroups else None
        runner = Runner(config, equipment.module, self._processes, cgroup)
        return _Warm(equipment, runner, (program, dependencies), host)

    def _layer(self, tree: Tree) -> _Layer:
        with self._layers_lock:
            layer = self._layers.get(tree.digest) or _Layer(self._stage, tree)
            self._layers[tree.digest] = layer
            return layer
