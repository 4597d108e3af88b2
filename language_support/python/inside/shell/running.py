"""Takes the place of bash and of a new interpreter, or hands the command to bash after all."""

from __future__ import annotations

import argparse
import dataclasses
import marshal
import os
import signal
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import _pytest.config
import pytest

from . import compiled
from .ending import end
from .launching import DoubtError, Launch, plan
from .piping import pipe_into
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
        pipe_into(request.filters)
    level = "1" if request.filters or request.merges_errors else "0"  # Otherwise bash would exec.
    os.environ.update(PWD=os.getcwd(), SHLVL=level, _=launch.found)
    if request.folder:
        os.environ["OLDPWD"] = home
    if request.merges_errors:
        os.dup2(1, 2)
    _use_ready_config(preloaded.configs)
    compiled.offer(marshal.loads(given) if given else {}, preloaded.configs)
    for name in sys.modules.keys() - preloaded.modules:
        del sys.modules[name]
    status = _run_pytest(launch, request.words)
    preloaded.configs.clear()  # What it holds must be free to be collected.
    end(status)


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


def _run_pytest(launch: Launch, words: list[str]) -> int:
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
            import_module("runpy")._run_module_as_main("pytest")  # A script would not have it.
    except SystemExit as stop:
        status = stop.code or 0
    if not isinstance(status, int):
        print(status, file=sys.stderr)
    return int(status) if isinstance(status, int) else 1


def _use_ready_config(configs: list[pytest.Config]) -> None:
    """Has pytest's next run take the configuration in this list, or put its own there."""
    make = _pytest.config.get_config

    def get_config(args: list[str], plugins: Any = None, **options: Any) -> pytest.Config:
        _pytest.config.get_config = make
        if any(argument.startswith("-p") for argument in args):
            configs[0] = make(args, plugins, **options)
        config = configs[0]
        config.invocation_params = dataclasses.replace(
            config.invocation_params, args=tuple(args), dir=Path.cwd()
        )
        if parser := getattr(config._parser, "optparser", None):
            parser.prog = options.get("prog") or argparse.ArgumentParser().prog
        return config

    _pytest.config.get_config = get_config  # type: ignore[assignment]
