"""What a jail sees of the host: a short list of system folders, read-only."""

from __future__ import annotations

import json
import platform
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sandbox_service.inside.system_files import IDENTITY, NETWORK_NAMES
from sandbox_service.jail.toolbox import PYTHON, TOOLBOX, Toolbox

# Not /usr or /usr/lib whole: servers get installed there, and other programs vendor libraries.
_SYSTEM = (
    "/lib64",
    "/usr/lib64",
    "/usr/lib/git-core",
    "/usr/lib/locale",
    "/usr/libexec/git-core",
    "/usr/libexec/coreutils",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
)
_DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    "/dev/ptmx": "pts/ptmx",
}
_NOT_STANDARD_LIBRARY = ("site-packages", "dist-packages", "ensurepip", "test")
_INTERPRETER = Path(sys.executable).resolve()
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()

WATCHED = (*_SYSTEM, "/usr/bin", "/bin", str(_STANDARD_LIBRARY))
"""Paths that decide the mounts, even where they are links, absent, or inside another mount."""

Expose = Callable[[Path], Path]


@dataclass(frozen=True)
class Mount:
    """One `mount` of nsjail's configuration."""

    dst: str
    src: str = ""
    src_content: str = ""
    fstype: str = ""
    is_bind: bool = False
    is_symlink: bool = False
    rw: bool = False

    def __str__(self) -> str:
        fields = (f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in vars(self).items() if v)
        return f"mount {{ {' '.join(fields)} nosuid: true }}"


def bind(source: Path, target: str) -> Mount:
    return Mount(target, str(source), is_bind=True)


def empty_folder(target: str) -> Mount:
    return Mount(target, fstype="tmpfs")


def base_mounts(expose: Expose, toolbox: Toolbox, commands: Path) -> list[Mount]:
    return [
        *_system(expose),
        *_interpreter(expose),
        bind(commands, "/usr/bin"),
        Mount("/bin", "usr/bin", is_symlink=True),
        bind(toolbox.folder, TOOLBOX),
        *cell_mounts(),
    ]


def cell_mounts() -> list[Mount]:
    """What a runner needs, whichever Python it is."""
    return [
        *(Mount(f"/dev/{name}", f"/dev/{name}", is_bind=True, rw=True) for name in _DEVICES),
        *(Mount(path, target, is_symlink=True) for path, target in _LINKS.items()),
        *(Mount(path, src_content=text) for path, text in (IDENTITY | NETWORK_NAMES).items()),
        # Each job mounts its own over these.
        *(empty_folder(path) for path in ("/workspace", "/tmp", "/dev/shm", "/dev/pts")),
        Mount("/proc", fstype="proc", rw=True),
    ]


def _library_folders() -> list[Path]:
    """Where this distribution keeps shared libraries."""
    debian = f"lib/{platform.machine()}-linux-gnu"
    folders = [Path(top, name) for name in (debian, "lib64", "lib") for top in ("/usr", "/")]
    home = next(folder for folder in folders if (folder / "libc.so.6").exists())
    return [f for f in folders if f.name == home.name and f.is_dir() and f == f.resolve()]


def _system(expose: Expose) -> Iterator[Mount]:
    loaders = [*Path("/lib").glob("ld-linux*"), *Path("/usr/lib").glob("ld-linux*")]
    shown: list[Path] = []
    if Path("/lib").is_symlink():
        yield Mount("/lib", str(Path("/lib").readlink()), is_symlink=True)
        loaders = [path for path in loaders if path.parent != Path("/lib")]
    for path in (*_library_folders(), *map(Path, _SYSTEM), *loaders):
        if not path.exists() or any(path.is_relative_to(folder) for folder in shown):
            continue
        shown.append(path)
        if path.is_symlink():
            yield Mount(str(path), str(path.readlink()), is_symlink=True)
        else:
            yield bind(expose(path), str(path))
            yield from (empty_folder(str(hidden)) for hidden in _folders(path, "python*"))


def _interpreter(expose: Expose) -> Iterator[Mount]:
    library = _STANDARD_LIBRARY
    shown = f"/python/{sys.platlibdir}"
    yield bind(expose(_INTERPRETER), f"/python/bin/{PYTHON}")
    if sys.base_prefix == "/usr":
        yield bind(expose(library), f"{shown}/{PYTHON}")
    else:
        # Such an interpreter may keep the shared libraries that it needs beside its own.
        yield bind(expose(library.parent), shown)
        others = (folder for folder in _folders(library.parent, "*") if folder != library)
        yield from (empty_folder(f"{shown}/{folder.name}") for folder in others)
        for shared in library.parent.glob("libpython3*.so.*"):
            # The loader looks in the system's folder first, which may hold another build.
            rival = _library_folders()[0] / shared.name
            yield bind(
                expose(shared),
                str(rival if rival.exists() else Path("/usr/lib", shared.name)),
            )
    for name in _NOT_STANDARD_LIBRARY:
        yield from (empty_folder(f"{shown}/{PYTHON}/{name}") for _ in _folders(library, name))


def _folders(parent: Path, pattern: str) -> list[Path]:
    return [
        path for path in sorted(parent.glob(pattern)) if path.is_dir() and not path.is_symlink()
    ]
