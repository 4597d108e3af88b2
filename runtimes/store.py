"""Runtimes in a folder, which is one OCI image layout. They share their layers."""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from runtimes import oci
from runtimes.oci import Descriptor, ImageError, Index, MissingError
from whetstone.tasks.runtime import DIGEST_PATTERN


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "whetstone")


def default_folder() -> Path:
    return Path(os.environ.get("WHETSTONE_RUNTIMES") or cache_home() / "runtimes")


@contextmanager
def locked(path: Path, operation: int = fcntl.LOCK_EX) -> Iterator[None]:
    """Keeps out other threads as well as other processes. `path` may be a folder."""
    descriptor = os.open(path, os.O_RDONLY | (0 if path.is_dir() else os.O_CREAT), 0o644)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)


class Store:
    """Reading needs no right to write, and the folder is made by the first write."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or default_folder()).expanduser().absolute()
        self.blobs = self.folder / "blobs" / "sha256"

    def __str__(self) -> str:
        return str(self.folder)

    def path(self, digest: str) -> Path:
        if not re.fullmatch(DIGEST_PATTERN, digest):
            raise ImageError(f"{digest!r} is not a digest")
        return self.blobs / digest.removeprefix("sha256:")

    def open_blob(self, digest: str) -> IO[bytes]:
        try:
            return self.path(digest).open("rb")
        except FileNotFoundError:
            raise MissingError(f"{digest} is not there") from None

    def open_manifest(self, reference: str) -> IO[bytes]:
        return self.open_blob(reference)

    def has(self, blob: Descriptor) -> bool:
        path = self.path(blob.digest)
        return path.is_file() and path.stat().st_size == blob.size

    def has_image(self, digest: str) -> bool:
        try:
            return all(map(self.has, oci.read_manifest(self, digest).blobs))
        except ImageError:
            return False

    def entries(self) -> list[Descriptor]:
        index = self.folder / "index.json"
        return oci.parse(Index, index.read_bytes()).manifests if index.exists() else []

    def find(self, name: str) -> Descriptor | None:
        return next((e for e in self.entries() if e.annotation(oci.NAME) == name), None)

    def create(self) -> None:
        self.blobs.mkdir(0o755, parents=True, exist_ok=True)
        if not (layout := self.folder / "oci-layout").exists():
            self._replace(layout, b'{"imageLayoutVersion":"1.0.0"}')

    def add(self, media_type: str, write: Callable[[IO[bytes]], object]) -> Descriptor:
        """Keeps what `write` writes, unless it raises."""
        self.create()
        with self._draft() as draft:
            write(draft)
            size = draft.tell()
            draft.flush()
            with open(draft.name, "rb") as written:
                digest = f"sha256:{hashlib.file_digest(written, 'sha256').hexdigest()}"
            os.replace(draft.name, self.path(digest))
        return Descriptor(media_type=media_type, digest=digest, size=size)

    def add_bytes(self, media_type: str, data: bytes) -> Descriptor:
        return self.add(media_type, lambda file: file.write(data))

    def add_image(self, config: oci.Config, layers: list[Descriptor]) -> Descriptor:
        manifest = oci.Manifest(config=self.add_bytes(oci.CONFIG, config.encoded()), layers=layers)
        return self.add_bytes(oci.MANIFEST, manifest.encoded())

    def name(self, image: Descriptor, name: str, notes: dict[str, str] | None = None) -> None:
        entry = image.model_copy(update={"annotations": {**(notes or {}), oci.NAME: name}})
        self.edit(lambda old: [*(e for e in old if e.annotation(oci.NAME) != name), entry])

    def edit(self, change: Callable[[list[Descriptor]], list[Descriptor]]) -> None:
        self.create()
        with locked(self.blobs):
            index = Index(manifests=change(self.entries()))
            self._replace(self.folder / "index.json", index.encoded())

    def _replace(self, path: Path, data: bytes) -> None:
        with self._draft() as draft:
            draft.write(data)
            draft.flush()
            os.fsync(draft.fileno())
            os.replace(draft.name, path)

    @contextmanager
    def _draft(self) -> Iterator[IO[bytes]]:
        with tempfile.NamedTemporaryFile(dir=self.folder, prefix=".draft-", delete=False) as draft:
            try:
                os.fchmod(draft.fileno(), 0o644)
                yield draft
            finally:
                Path(draft.name).unlink(missing_ok=True)
