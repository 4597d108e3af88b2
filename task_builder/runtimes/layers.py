"""Turns what has changed in a folder into a layer. The same files always give the same digest."""

from __future__ import annotations

import hashlib
import os
import posixpath
import stat
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import zstandard

from runtimes import oci
from runtimes.store import Store
from whetstone.limits import MIB

MTIME = 1_577_836_800
"""Of every file that a build adds. Bytecode is baked after it is set, and so stays valid."""

Listing = dict[str, os.stat_result]


def listing(root: Path) -> Listing:
    return dict(_walk(str(root), ""))


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, os.stat_result]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        status = entry.stat(follow_symlinks=False)
        yield prefix + entry.name, status
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(entry.path, f"{prefix}{entry.name}/")


def changed(before: Listing, after: Listing) -> Listing:
    def mark(status: os.stat_result) -> object:
        return stat.S_ISDIR(status.st_mode) or (status.st_ino, status.st_size, status.st_mtime_ns)

    return {p: s for p, s in after.items() if p not in before or mark(before[p]) != mark(s)}


def write_layer(
    store: Store, root: Path, before: Listing, mtime: int
) -> tuple[oci.Descriptor, str] | None:
    """The layer and the digest of its tar, or None if nothing has changed."""
    after = listing(root)
    new = changed(before, after)
    folders = {"", *(path for path, status in after.items() if stat.S_ISDIR(status.st_mode))}
    gone = [path for path in before if path not in after and posixpath.dirname(path) in folders]
    if not (new or gone):
        return None
    tar_hash = hashlib.sha256()

    def write(file: IO[bytes]) -> None:
        with zstandard.ZstdCompressor(level=1).stream_writer(file, closefd=False) as compressing:

            class Tee:
                def write(self, data: bytes) -> None:
                    tar_hash.update(data)
                    compressing.write(data)

            with tarfile.open(
                fileobj=cast(IO[bytes], Tee()), mode="w|", format=tarfile.GNU_FORMAT
            ) as archive:
                archive.copybufsize = MIB // 16  # type: ignore[attr-defined]
                for folder, name in map(posixpath.split, gone):
                    archive.addfile(tarfile.TarInfo(posixpath.join(folder, f".wh.{name}")))
                for path, status in new.items():
                    _add(archive, root, path, status, mtime)

    blob = store.add(f"{oci.LAYER}+zstd", write)
    return blob, f"sha256:{tar_hash.hexdigest()}"


def _add(
    archive: tarfile.TarFile, root: Path, path: str, status: os.stat_result, mtime: int
) -> None:
    member = tarfile.TarInfo(path)
    member.mtime, member.mode = mtime, usual_mode(status)
    if stat.S_ISREG(status.st_mode):
        member.size = status.st_size
        with (root / path).open("rb") as file:
            archive.addfile(member, file)
    elif stat.S_ISLNK(status.st_mode):
        member.type, member.linkname = tarfile.SYMTYPE, os.readlink(root / path)
        archive.addfile(member)
    elif stat.S_ISDIR(status.st_mode):
        member.type = tarfile.DIRTYPE
        archive.addfile(member)


def usual_mode(status: os.stat_result) -> int:
    return 0o755 if stat.S_ISDIR(status.st_mode) or status.st_mode & 0o111 else 0o644
