"""The jail's Python: a virtual environment that holds the grading tools and nothing else.

The server's own site-packages has the bundled solutions and hidden tests, and pip and setuptools
vendor clean copies of libraries that tasks are made from, so none of that may be visible.
"""

from __future__ import annotations

import compileall
import os
import platform
import shutil
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from language_support.python import tools
from runtimes.programs import libraries_of
from sandbox_service import inside
from sandbox_service.inside.runtime_root import ADDITIONS

TOOLBOX = "/runtime"
RUNNER = f"{TOOLBOX}/runner"
PYTHON = "python{}.{}".format(*platform.python_version_tuple())

_LAUNCHER = """\
#!/runtime/bin/python
import runpy
runpy.run_module({!r}, run_name="__main__", alter_sys=True)
"""


@dataclass(frozen=True)
class Toolbox:
    folder: Path
    versions: dict[str, str]

    @property
    def runner(self) -> Path:
        return self.folder / "runner"

    @property
    def portable(self) -> Path:
        """`bin` and `lib` with the commands that work in any task's runtime."""
        return self.folder / "portable"


def build_toolbox(folder: Path) -> Toolbox:
    packages, commands = folder / "lib" / PYTHON / "site-packages", folder / "bin"
    commands.mkdir()
    distributions = _with_requirements(tools.COMMANDS)
    for distribution in distributions.values():
        _copy_files(distribution, packages, commands)
    for name in tools.COMMANDS:
        if not (commands / name).exists():  # ruff and ty are binaries.
            (commands / name).write_text(_LAUNCHER.format(name))
    for command in commands.iterdir():
        command.chmod(0o755)
    for name in ("python", "python3", PYTHON):
        (commands / name).symlink_to(f"/python/bin/{PYTHON}")
    (folder / "pyvenv.cfg").write_text("home = /python/bin\ninclude-system-site-packages = false\n")
    shutil.copytree(
        Path(inside.__file__).parent,
        folder / "runner" / "inside",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    (folder / "runner" / "inside").chmod(0o755)
    for source in (folder / "runner" / "inside").iterdir():
        source.chmod(0o644)
    # Current bytecode came with the copy, unless the installer wrote none.
    compileall.compile_dir(folder, quiet=2, stripdir=str(folder), prependdir=TOOLBOX)
    versions = {name: distribution.version for name, distribution in distributions.items()}
    toolbox = Toolbox(folder, {"python": platform.python_version(), **versions})
    _make_portable(commands / "ruff", toolbox.portable)
    return toolbox


def _make_portable(program: Path, folder: Path) -> None:
    """An image may have another C library, or too old a one, so the program takes its own."""
    for name in ("bin", "lib"):
        (folder / name).mkdir(parents=True)
    (folder / "lib" / program.name).hardlink_to(program)
    command = f"{ADDITIONS}/lib/{program.name}"
    for library in libraries_of([program]):
        shutil.copy(library, folder / "lib")
        if library.name.startswith("ld-"):
            command = f"{ADDITIONS}/lib/{library.name} --library-path {ADDITIONS}/lib {command}"
    (folder / "bin" / program.name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / "bin" / program.name).chmod(0o755)


def _with_requirements(names: tuple[str, ...]) -> dict[str, metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    pending = list(names)
    while pending:
        name = canonicalize_name(pending.pop())
        if name not in found:
            found[name] = metadata.distribution(name)
            needs = map(Requirement, found[name].requires or ())
            pending += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found


def _copy_files(distribution: metadata.Distribution, packages: Path, commands: Path) -> None:
    for file in distribution.files or ():
        source = Path(str(file.locate()))
        if file.parts[0] != "..":
            target = packages / file
        elif file.name in ("ruff", "ty"):
            target = commands / file.name
        else:
            continue
        # A .pth file would run at every start, and direct_url.json names a path on the host.
        if source.is_file() and file.suffix != ".pth" and file.name != "direct_url.json":
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            times = source.stat()
            os.utime(target, ns=(times.st_atime_ns, times.st_mtime_ns))
