"""Lays an image's layers over one another in a folder. No layer is trusted.

tarfile only reads here. Each path is resolved as if the folder were `/`, so no link leads out.
"""

from __future__ import annotations

import gzip
import io
import os
import shutil
import stat
import tarfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, cast

import zstandard

from runtimes import oci
from runtimes.oci import ImageError
from whetstone.limits import MIB

MAX_DEPTH = 128
MAX_LINKS = 40
MAX_EXPANSION = 100
"""How many times its stored size an image may take up, beyond `FREE_BYTES`."""
FREE_BYTES = 256 * MIB
BLOCK = 4096

_HEADER_BYTES = MIB
_WHITEOUT = ".wh."
_OPAQUE = ".wh..wh..opq"
_UNREADABLE = (tarfile.TarError, zstandard.ZstdError, zlib.error, gzip.BadGzipFile, EOFError)
_ABSURD = (ValueError, OverflowError, RecursionError)


def resolve(root: Path | str, path: str) -> str:
    """Where `path` leads for a process whose `/` is `root`, as a path on the host."""
    pending, found, links = path.split("/")[::-1], [str(root)], 0
    while pending:
        part = pending.pop()
        if part == "..":
            found = found[:-1] or found
        elif part not in ("", "."):
            here = "/".join([*found, part])
            if not os.path.islink(here):
                found.append(part)
            else:
                target, links = os.readlink(here), links + 1
                found = found[:1] if target.startswith("/") else found
                pending += target.split("/")[::-1]
        if links > MAX_LINKS or len(found) > MAX_DEPTH:
            raise ImageError(f"{path[:200]!r} is nested too deeply, or its links form a loop")
    return "/".join(found)


def remove(path: Path | str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def on_disk(size: int) -> int:
    return (size // BLOCK + 1) * BLOCK


def extract(
    source: oci.Source,
    layers: Iterable[oci.Descriptor],
    root: Path,
    owner: tuple[int, int] | None = None,
    make_room: Callable[[int], None] = lambda total_bytes: None,
) -> None:
    """`make_room` is told what the folder is about to grow to, and may raise."""
    layers = list(layers)
    most = FREE_BYTES + MAX_EXPANSION * sum(layer.size for layer in layers)
    total = 0

    def charge(size: int) -> None:
        nonlocal total
        total += on_disk(size)
        if size < 0 or total > most:
            raise ImageError(f"it unpacks to over {MAX_EXPANSION} times its size")
        make_room(total)

    for layer in layers:
        with oci.checked_blob(source, layer) as stream:
            try:
                _Layer(str(root), owner, charge).apply(decompressed(stream))
            except (*_UNREADABLE, *_ABSURD) as error:
                raise ImageError(f"the layer {layer.digest} is damaged: {error}") from None


def decompressed(stream: io.BufferedReader[Any]) -> IO[bytes]:
    # Tools label layers wrongly often enough that the first bytes are the better guide.
    start = stream.peek(4)
    if start.startswith(zstandard.FRAME_HEADER):
        reader = zstandard.ZstdDecompressor().stream_reader
        return reader(stream, read_across_frames=True, closefd=False)
    if start.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream))
    return stream


class _Rationed:
    """tarfile would read a header of any size into memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.left = _HEADER_BYTES

    def read(self, size: int) -> bytes:
        if self.left < 0:
            raise ValueError(f"a header is over {_HEADER_BYTES // MIB} MiB")
        data = self._stream.read(size)
        self.left -= len(data)
        return data


class _Layer:
    def __init__(
        self, root: str, owner: tuple[int, int] | None, charge: Callable[[int], None]
    ) -> None:
        self._root = root
        self._owner = owner
        self._charge = charge
        self._folders: dict[str, str] = {}
        self._written = {root}

    def apply(self, stream: IO[bytes]) -> None:
        if not os.path.isdir(self._root):
            self._make_folder(self._root)
        rationed = _Rationed(stream)
        with tarfile.open(fileobj=cast(IO[bytes], rationed), mode="r|") as archive:
            while member := archive.next():
                self._charge(member.size)
                rationed.left = member.size + _HEADER_BYTES
                self._add(archive, member)
                archive.members.clear()  # type: ignore[attr-defined]

    def _add(self, archive: tarfile.TarFile, member: tarfile.TarInfo) -> None:
        parent, name = _split(member.name)
        if not name:
            return
        folder = self._folder(parent)
        path = f"{folder}/{name}"
        if name == _OPAQUE:
            self._hide_lower(folder)
        elif name.startswith(_WHITEOUT):
            if (hidden := name.removeprefix(_WHITEOUT)) in ("", ".", ".."):
                raise ValueError(f"{member.name!r} hides no file")
            self._hide_lower(f"{folder}/{hidden}")
        else:
            self._written.add(path)
            if not member.isdir():
                self._remove(path)
                self._write(archive, member, path)
            elif os.path.islink(path) or not os.path.isdir(path):
                self._remove(path)
                self._make_folder(path)

    def _write(self, archive: tarfile.TarFile, member: tarfile.TarInfo, path: str) -> None:
        """Devices and pipes are left out, as are setuid bits and extended attributes."""
        if member.islnk():
            parent, name = _split(member.linkname)
            original = f"{resolve(self._root, parent)}/{name}"
            if not os.path.lexists(original):
                raise ValueError(f"{member.name!r} is a hard link to a file that the image lacks")
            os.link(original, path, follow_symlinks=False)
            self._folders.clear()
            return
        if member.issym():
            os.symlink(member.linkname, path)
            self._folders.clear()
        elif member.isreg():
            with open(path, "xb", opener=_private) as file:
                shutil.copyfileobj(cast(IO[bytes], archive.extractfile(member)), file, MIB)
            os.chmod(path, 0o755 if member.mode & 0o111 else 0o644)
        else:
            return
        self._give(path)
        os.utime(path, (member.mtime, member.mtime), follow_symlinks=False)

    def _folder(self, name: str) -> str:
        if name not in self._folders:
            path = above = resolve(self._root, name)
            new = []
            while above not in self._written or not os.path.isdir(above):
                new.append(above)
                above = os.path.dirname(above)
            for folder in reversed(new):
                self._written.add(folder)
                if not os.path.isdir(folder):
                    self._charge(0)
                    self._remove(folder)
                    self._make_folder(folder)
            self._folders[name] = path
        return self._folders[name]

    def _make_folder(self, path: str) -> None:
        os.mkdir(path, 0o755)
        os.chmod(path, 0o755)
        self._give(path)

    def _give(self, path: str) -> None:
        if self._owner:
            os.lchown(path, *self._owner)

    def _hide_lower(self, path: str) -> None:
        """A whiteout hides what earlier layers hold, and nothing of its own layer."""
        if path not in self._written:
            self._remove(path)
        elif os.path.isdir(path) and not os.path.islink(path):
            for name in os.listdir(path):
                self._hide_lower(f"{path}/{name}")

    def _remove(self, path: str) -> None:
        try:
            mode = os.lstat(path).st_mode
        except FileNotFoundError:
            return
        if not stat.S_ISREG(mode):
            self._folders.clear()
        remove(path)


def _split(name: str) -> tuple[str, str]:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts:
        raise ValueError(f"the path {name[:200]!r} has `..` in it")
    return "/".join(parts[:-1]), "".join(parts[-1:])


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
