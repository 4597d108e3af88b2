"""The host's commands that a jail shows. Many others, such as gcc and pip, could not work there."""

from __future__ import annotations

import shutil
from pathlib import Path

SYSTEM_PATH = "/usr/bin:/bin"

_NEEDED = ("bash", "git")
_OFFERED = (
    "[ arch b2sum base32 base64 basename basenc cat chgrp chmod chown cksum comm cp csplit cut date"
    " dd df dir dirname du echo env expand expr factor false fmt fold groups head hostid id install"
    " join link ln logname ls md5sum mkdir mkfifo mknod mktemp mv nice nl nohup nproc numfmt od"
    " paste pathchk pr printenv printf ptx pwd readlink realpath rm rmdir seq sha1sum sha224sum"
    " sha256sum sha384sum sha512sum shred shuf sleep sort split stat stdbuf stty sum sync tac tail"
    " tee test timeout touch tr true truncate tsort tty uname unexpand uniq unlink wc whoami yes"
    " sh dash awk gawk mawk sed grep egrep fgrep rg find xargs which perl make bc jq tree"
    " cmp diff diff3 sdiff patch git-receive-pack git-upload-archive git-upload-pack"
    " tar gzip gunzip zcat zgrep bzip2 bunzip2 bzcat xz unxz xzcat zip unzip zstd"
    " ps pgrep pkill kill free uptime time flock setsid script taskset prlimit getopt fallocate"
    " column hexdump xxd rev strings less more hostname getconf getent locale openssl"
)


def missing_commands() -> list[str]:
    return [name for name in _NEEDED if not shutil.which(name, path=SYSTEM_PATH)]


def host_commands() -> dict[str, Path]:
    """By name, the file of each command that this host has."""
    names = (*_NEEDED, *_OFFERED.split())
    found = {name: shutil.which(name, path=SYSTEM_PATH) for name in names}
    return {name: Path(path).resolve() for name, path in found.items() if path}


def copy_commands(commands: dict[str, Path], folder: Path) -> None:
    """A mount for each would slow the start of every job."""
    copies: dict[int, Path] = {}
    for name, source in commands.items():
        # Some distributions build a hundred commands as one file.
        first = copies.setdefault(source.stat().st_ino, folder / name)
        if first.exists():
            (folder / name).hardlink_to(first)
        else:
            shutil.copyfile(source, first)
            first.chmod(0o755)
