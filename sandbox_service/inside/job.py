"""Runs one job's command or program, in a process that is already confined."""

from __future__ import annotations

import importlib
import os
import signal
import sys
import traceback
import warnings  # noqa: F401  # execvp imports it, by when a runtime may hide this Python's files.
from contextlib import suppress
from typing import NoReturn

PROGRAM_FOLDER = "/program"
WORKSPACE = "/workspace"
_COLD_START = (
    f"import sys; sys.path[0] = '{PROGRAM_FOLDER}'; import importlib;"
    " main = importlib.import_module(sys.argv[1]).main; sys.exit(main(sys.argv[2:]))"
)


def cold_command(python: str, module: str, argv: list[str]) -> list[str]:
    return [python, "-c", _COLD_START, module, *argv]


def run_job(
    argv: list[str], workdir: str, env: dict[str, str], module: str, cold: bool
) -> NoReturn:
    status = 126
    try:
        os.chdir(workdir)
        os.environ.update(env)
        if module and not cold:
            status = _call_program(module, argv)
        else:
            _execute(cold_command(sys.executable, module, argv) if module else argv)
    except (OSError, ValueError) as error:
        status = 127 if isinstance(error, FileNotFoundError) else 126
        os.write(2, f"cannot start the command: {error}\n".encode(errors="replace"))
    finally:
        os._exit(status & 0xFF)


def _execute(argv: list[str]) -> NoReturn:
    # Python ignores these, and a command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execvp(argv[0], argv)


def _reopen_streams() -> None:
    """The runner's own remember that they could seek, which a job's pipes cannot."""
    for number, (name, mode) in enumerate((("stdin", "r"), ("stdout", "w"), ("stderr", "w"))):
        old, buffering = getattr(sys, name), 1 if name == "stderr" else -1
        new = open(number, mode, buffering, old.encoding, old.errors, "\n", closefd=False)  # noqa: SIM115
        new.buffer.raw.name = f"<{name}>"  # type: ignore[attr-defined]
        vars(sys).update({name: new, f"__{name}__": new})


def _call_program(module: str, argv: list[str]) -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _reopen_streams()
    try:
        status = importlib.import_module(module).main(argv)
    except SystemExit as stop:
        status = stop.code
    except BaseException:
        traceback.print_exc()
        status = 1
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        with suppress(Exception):
            stream.flush()  # type: ignore[union-attr]
    return status if isinstance(status, int) else int(status is not None)
