"""How a task's runtime is shown to a runner, and what it changes about a job."""

from __future__ import annotations

import re
import weakref
from collections.abc import Iterator
from pathlib import PurePosixPath

from runtimes.unpacked import UnpackedRuntime
from sandbox_service.inside.job import cold_command
from sandbox_service.inside.runtime_root import ADDITIONS, CARRIED_OVER, IMAGE, LAYER
from sandbox_service.jail.filesystem import Mount, bind, cell_mounts, empty_folder
from sandbox_service.jail.stage import Stage
from sandbox_service.jail.toolbox import RUNNER, TOOLBOX, Toolbox
from whetstone.errors import InvalidRequestError
from whetstone.trees import LINK, Blob, Entry, Tree
from whetstone.v1.sandbox_pb2 import Job

_INSTALLED = "/.installed"
_IGNORED = f"{ADDITIONS}/ignored"
_USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_NEVER_THE_IMAGES = ("HOME", "USER")
_TAKEN = {"/.cell", "/etc", TOOLBOX, *CARRIED_OVER}
_SYSTEM_FOLDERS = ("bin", "lib", "lib64", "opt", "usr")


class RuntimeView:
    """The runtime stays on disk for as long as this lives."""

    def __init__(self, stage: Stage, runtime: UnpackedRuntime) -> None:
        self.workdir = _checked(runtime.workdir, "workspace")
        self.python = runtime.python and _checked(runtime.python, "Python")
        self._runtime = runtime
        self._root = stage.expose(runtime.root)
        weakref.finalize(self, stage.withdraw, self._root).atexit = False

    def mounts_for_cells(self, toolbox: Toolbox) -> list[Mount]:
        """What a warden makes its root from."""
        ignored = [re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) for path in self._runtime.installed]
        return [
            bind(self._root, IMAGE),
            empty_folder(LAYER),
            *(bind(toolbox.portable / name, f"{ADDITIONS}/{name}") for name in ("bin", "lib")),
            Mount(_IGNORED, src_content="".join(f"/{path}\n" for path in ignored) or "\n"),
        ]

    def mounts_for_runner(self, toolbox: Toolbox) -> Iterator[Mount]:
        """In place of the host's, for a runner that is the runtime's own Python."""
        for name in dict.fromkeys((*_SYSTEM_FOLDERS, *PurePosixPath(self.python).parts[1:2])):
            path = self._root / name
            if path.is_symlink():
                yield Mount(f"/{name}", str(path.readlink()), is_symlink=True)
            elif path.is_dir():
                yield bind(path, f"/{name}")
        yield bind(toolbox.runner, RUNNER)
        yield from cell_mounts()

    def adapted(self, job: Job) -> Job:
        """The job with the runtime's variables. A cold program becomes a plain command."""
        if job.program.module and not self.python:
            raise InvalidRequestError("a program needs a runtime that has Python")
        own = {k: v for k, v in self._runtime.env.items() if k not in _NEVER_THE_IMAGES}
        own["PATH"] = f"{own.get('PATH', _USUAL_PATH)}:{ADDITIONS}/bin"
        if self._runtime.installed:
            own.update(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="core.excludesFile")
            own.update(GIT_CONFIG_VALUE_0=_IGNORED)
        adapted = Job(env=own)
        adapted.MergeFrom(job)
        if job.program.cold:
            adapted.argv[:] = cold_command(self.python, job.program.module, list(job.argv))
        return adapted

    def with_installed(self, files: Tree) -> Tree:
        """The files, with a link to each thing that was installed or built among them."""
        links = {
            path: Entry(LINK, Blob.of(f"{_INSTALLED}/{path}".encode()))
            for path in self._linkable(files)
        }
        return files.changed(links)

    def without_installed(self, after: Tree, before: Tree) -> Tree:
        return after.changed({path: before.get(path) for path in self._linkable(after)})

    def _linkable(self, files: Tree) -> Iterator[str]:
        for path in self._runtime.installed:
            parent = files.get(path.rpartition("/")[0])
            if parent and isinstance(parent.node, Tree):
                yield path


def _checked(place: str, what: str) -> str:
    root, *names = PurePosixPath(place).parts or ("",)
    if root != "/" or not names or ".." in names or f"/{names[0]}" in _TAKEN:
        raise InvalidRequestError(f"a runtime cannot have its {what} at {place!r}")
    return str(PurePosixPath(place))
