"""Takes the place of bash and of a new interpreter, or hands the command to bash after all."""

from __future__ import annotations

import ctypes
import dataclasses
import marshal
import os
import runpy
import signal
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import _pytest.config
import pytest

from . import compiled
from .launching import DoubtError, Launch, plan
from .preloading import Preloaded

REPORT = 3


class Request(NamedTuple):
    command: str
    """As the agent wrote it. The rest is what it means."""
    folder: str
    words: list[str]
    merges_errors: bool
    filters: str


def run(request: Request, given: bytes, preloaded: Preloaded) -> NoReturn:
    """`given` is a marshalled cache of bytecode, or nothing."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.closerange(REPORT, REPORT + 2)
    home = os.getcwd()
    try:
        launch = _enter(request, preloaded)
    except (DoubtError, OSError, ValueError):
        os.chdir(home)
        _become_bash(request.command)
    if request.filters:
        _pipe_into(request.filters)
    os.environ.update(PWD=os.getcwd(), SHLVL="1" if request.filters else "0", _=launch.found)
    if request.folder:
        os.environ["OLDPWD"] = home
    if request.merges_errors:
        os.dup2(1, 2)
    compiled.offer(marshal.loads(given) if given else {}, _with_ready_config(preloaded))
    for name in sys.modules.keys() - preloaded.modules:
        del sys.modules[name]
    _become_pytest(launch, request.words)


def _enter(request: Request, preloaded: Preloaded) -> Launch:
    wanted = os.path.abspath(request.folder)
    os.chdir(request.folder or ".")
    # bash remembers the way that it came through a link.
    if os.getcwd() != wanted:
        raise DoubtError
    return plan(request.words[0], preloaded)


def _become_bash(command: str) -> NoReturn:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvp("bash", ["bash", "-c", command])


def _pipe_into(filters: str) -> None:
    """Returns in a child whose output the filters read. The job ends with them, as a pipeline."""
    reader, writer = os.pipe()
    if (tests := os.fork()) == 0:
        os.dup2(writer, 1)
        os.close(reader)
        os.close(writer)
        return
    os.close(writer)
    last = os.posix_spawnp(
        "bash",
        ["bash", "-c", filters],
        os.environ,
        file_actions=[(os.POSIX_SPAWN_DUP2, reader, 0)],
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
    )
    os.close(reader)
    codes = [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in (tests, last)]
    # A death is passed on, so that the caller runs the command again under bash.
    os._exit(128 - min(codes) if min(codes) < 0 else codes[1])


def _become_pytest(launch: Launch, words: list[str]) -> NoReturn:
    sys.modules["__main__"] = script = ModuleType("__main__")
    sys.path[:], sys.executable = launch.path, launch.executable
    sys.path_importer_cache.pop("/program", None)
    status: object = 0
    try:
        if launch.is_script:
            sys.argv[:] = [launch.found, *words[1:]]
            sys.orig_argv[:] = [launch.executable, *sys.argv]
            script.__file__ = launch.found
            script.__loader__ = SourceFileLoader("__main__", launch.found)
            exec(compile(Path(launch.found).read_bytes(), launch.found, "exec"), vars(script))
        else:
            sys.argv[:], sys.orig_argv[:] = ["-m", *words[3:]], words
            runpy._run_module_as_main("pytest")  # type: ignore[attr-defined]
    except SystemExit as stop:
        status = stop.code or 0
    if not isinstance(status, int):
        print(status, file=sys.stderr)
    # The interpreter's own ending: it waits for threads, runs `atexit` and closes files.
    ctypes.pythonapi.Py_Exit(int(status) if isinstance(status, int) else 1)
    raise AssertionError


def _with_ready_config(preloaded: Preloaded) -> list[pytest.Config]:
    """Has pytest's next run take the preloaded configuration. The list then holds that run's."""
    make, used = _pytest.config.get_config, []

    def get_config(args: list[str], plugins: Any = None, **options: Any) -> pytest.Config:
        _pytest.config.get_config = make
        if any(argument.startswith("-p") for argument in args):
            config = make(args, plugins, **options)
        else:
            config = preloaded.config
            config.invocation_params = dataclasses.replace(
                config.invocation_params, args=tuple(args), dir=Path.cwd()
            )
        used.append(config)
        return config

    _pytest.config.get_config = get_config  # type: ignore[assignment]
    return used
