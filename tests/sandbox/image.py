"""An image with the host's commands and a copy of its Python, for the jail's own tests."""

import functools
import io
import sys
import sysconfig
import tarfile
from pathlib import Path

from runtimes.programs import libraries_of
from tests.support.images import link, write_image

PYTHON = "/opt/python/bin/python3"
COMMANDS = (
    *("bash", "cat", "chmod", "cut", "env", "fallocate", "find", "git", "grep", "head", "ln", "ls"),
    *("mkdir", "mkfifo", "rm", "seq", "setsid", "sleep", "sort", "stat", "tail", "tee", "test"),
    *("timeout", "touch", "true", "truncate", "xargs", "yes"),
)
_UNNEEDED = ("site-packages", "dist-packages", "test", "idlelib", "ensurepip", "lib2to3", "config-")


@functools.cache
def _python_layer():
    def wanted(member):
        name = Path(member.name).name
        return None if name.startswith(_UNNEEDED) or ".opt-" in name else member

    executable, library = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", dereference=True) as archive:
        archive.add(executable, PYTHON[1:])
        archive.add(library, f"opt/python/lib/{library.name}", filter=wanted)
        for shared in libraries_of([executable, *library.glob("lib-dynload/*.so")]):
            archive.add(shared, f"usr/lib/{shared.name}")
    return buffer.getvalue()


def write_python_image(store, files=None, **options):
    commands = {"usr/bin/python": link(PYTHON), **(files or {})}
    return write_image(
        store, commands, programs=COMMANDS, layers=[_python_layer()], python=PYTHON, **options
    )
