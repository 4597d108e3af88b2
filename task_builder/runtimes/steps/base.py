"""The shell's tools and the C library, copied from this machine. That needs no root or download."""

from __future__ import annotations

import shutil
from pathlib import Path

from runtimes.programs import libraries_of
from task_builder.runtimes.workshop import Outcome, Step, Workshop
from whetstone.errors import InvalidRequestError

_SYSTEM_PATH = "/usr/bin:/bin"
_NEEDED = "bash cat diff env find git grep ls sed"
_USUAL = """
[ awk base64 basename chmod cksum cmp comm cp csplit cut date dd df diff3 dirname du echo egrep
expand expr false fgrep fmt fold getconf gunzip gzip head hostname id install join kill ln md5sum
mkdir mkfifo mktemp mv nice nl nohup nproc od paste patch printenv printf ps pwd readlink realpath
rm rmdir seq sha1sum sha256sum shuf sleep sort split stat stty tac tail tar tee test timeout touch
tr true truncate tty uname unexpand uniq unlink wc which whoami xargs yes zcat
"""
_LINKS = {
    "bin": "usr/bin",
    "usr/bin/sh": "bash",
    "usr/bin/git-upload-pack": "git",
    "usr/bin/git-receive-pack": "git",
}
# Packages are built to find these beside the C library, whether or not the tools load them.
_WITH_LIBC = """
libanl.so.1 libdl.so.2 libm.so.6 libmvec.so.1 libnsl.so.1 libnss_files.so.2 libpthread.so.0
libresolv.so.2 librt.so.1 libutil.so.1 libcrypt.so.1 libgcc_s.so.1 libz.so.1
"""
_DATA = (
    "/etc/protocols",
    "/etc/services",
    "/usr/lib/locale/C.utf8",
    "/usr/share/git-core/templates/info",
    "/usr/share/zoneinfo",
)


def step() -> Step:
    found = {name: shutil.which(name, path=_SYSTEM_PATH) for name in f"{_NEEDED} {_USUAL}".split()}
    if missing := [name for name in _NEEDED.split() if not found[name]]:
        raise InvalidRequestError(f"install {', '.join(missing)}: runtimes get them from /usr/bin")
    files = {f"/usr/bin/{name}": Path(path) for name, path in found.items() if path}
    libraries = libraries_of(files.values())
    libc = next((path for path in libraries if path.name == "libc.so.6"), None)
    if libc is None:
        raise InvalidRequestError("building a runtime needs a Linux with the GNU C library")
    libraries += [libc.parent / name for name in _WITH_LIBC.split()]
    files |= {str(path): path for path in libraries if path.exists()}
    marks = {name: (path.stat().st_size, path.stat().st_mtime) for name, path in files.items()}

    def make(workshop: Workshop, outcome: Outcome) -> None:
        root = workshop.root
        for name in ("usr/bin", "etc", "usr/share/git-core/templates/hooks"):
            (root / name).mkdir(parents=True)
        for name, target in _LINKS.items():
            (root / name).symlink_to(target)
        first: dict[Path, str] = {}
        for name, source in files.items():
            (copy := workshop.path(name)).parent.mkdir(parents=True, exist_ok=True)
            if first.setdefault(source.resolve(), name) == name:
                shutil.copy(source, copy)
            else:
                copy.symlink_to(first[source.resolve()])
        for data in map(Path, _DATA):
            if data.is_dir():
                others = shutil.ignore_patterns("right", "posix", "localtime")
                shutil.copytree(data, workshop.path(str(data)), symlinks=True, ignore=others)
            elif data.exists():
                shutil.copyfile(data, workshop.path(str(data)))
        workshop.write("/etc/nsswitch.conf", "hosts: files\n")
        outcome.env = {"PATH": _SYSTEM_PATH}

    return Step("the shell's tools", marks, make, stands_alone=True)
