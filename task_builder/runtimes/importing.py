"""Copies an image into the store, from a file, a folder or a registry."""

from __future__ import annotations

import io
import os
import platform
import posixpath
import re
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from pydantic import BaseModel, TypeAdapter, ValidationError

from runtimes import oci
from runtimes.oci import ImageError
from runtimes.store import Store
from whetstone.errors import InvalidRequestError
from whetstone.limits import MIB

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())

_LOCAL = re.compile(r"(oci|oci-archive|docker-archive):([^:]+)(?::(.+))?")
_IN_A_REGISTRY = re.compile(r"(.+?)(?::([\w][\w.-]*))?(?:@(sha256:[0-9a-f]{64}))?")
_NESTED_INDEXES = 4


def local_path(reference: str, folder: Path) -> Path | None:
    found = _LOCAL.fullmatch(reference)
    return (folder / Path(found[2]).expanduser()).absolute() if found else None


def import_image(
    reference: str, folder: Path, store: Store
) -> tuple[oci.Config, list[oci.Descriptor]]:
    """Its configuration, and its layers as the store now has them."""
    local, path = _LOCAL.fullmatch(reference), local_path(reference, folder)
    try:
        if not (local and path):
            return _copy(*_in_registry(reference), store)
        if local[1] == "oci":
            index = oci.parse(oci.Index, (path / "index.json").read_bytes())
            return _copy(Store(path), _named(index, local[3]), store)
        with tarfile.open(path) as file:
            archive = _Archive(file)
            if archive.has("index.json"):
                index = oci.parse(oci.Index, archive.read("index.json"))
                return _copy(archive, _named(index, local[3]), store)
            return _copy_saved(archive, store)
    except (ImageError, OSError, tarfile.TarError, EOFError, ValidationError) as error:
        shown = re.sub(r"(^|//)[^/]*@(?=.*/)", r"\1", reference)
        raise InvalidRequestError(f"the image {shown} cannot be read: {error}") from None


def _in_registry(reference: str) -> tuple[oci.Source, str]:
    from runtimes.registry import Repository

    parts = _IN_A_REGISTRY.fullmatch(reference.removeprefix("docker://"))
    if not parts or reference.endswith((".tar", ".tar.gz", ".tgz")):
        raise ImageError("put oci-archive: or docker-archive: before the name of a file")
    name, tag, digest = parts.groups()
    host, slash, rest = name.partition("/")
    if host == "docker.io" or not (slash and re.search(r"[.:]|^localhost$", host)):
        name = rest if host == "docker.io" else name
        name = f"registry-1.docker.io/{'' if '/' in name else 'library/'}{name}"
    elif login := os.environ.get("WHETSTONE_IMAGE_LOGIN"):
        name = re.sub(r"^(\w+://)?", lambda scheme: f"{scheme[0]}{login}@", name, count=1)
    return Repository(name), digest or tag or "latest"


def _named(index: oci.Index, name: str | None) -> str:
    names = [entry.annotation(oci.NAME) for entry in index.manifests]
    digests = {e.digest for e, n in zip(index.manifests, names, strict=True) if name in (None, n)}
    if len(digests) != 1:
        raise ImageError(f"end its path with :NAME, where NAME is one of: {', '.join(names)}")
    return digests.pop()


def _copy(
    source: oci.Source, reference: str, store: Store
) -> tuple[oci.Config, list[oci.Descriptor]]:
    data = oci.manifest_bytes(source, reference)
    for _ in range(_NESTED_INDEXES):
        if b'"layers"' in data:
            break
        ours = {"os": "linux", "architecture": ARCHITECTURE}.items()
        entries = oci.parse(oci.Index, data).manifests
        if not (fit := [e for e in entries if not e.platform or ours <= e.platform.items()]):
            raise ImageError(f"it has nothing for linux/{ARCHITECTURE}")
        data = oci.manifest_bytes(source, fit[0].digest)
    manifest = oci.parse(oci.Manifest, data)
    config = _suitable(oci.read_config(source, manifest))

    def keep(layer: oci.Descriptor) -> oci.Descriptor:
        def write(file: IO[bytes]) -> None:
            with oci.checked_blob(source, layer) as stream:
                shutil.copyfileobj(stream, file, MIB)

        if not store.has(layer):
            store.add(oci.LAYER, write)
        return _described(store, layer)

    return config, list(map(keep, manifest.layers))


class _Saved(BaseModel):
    Config: str
    Layers: list[str]


def _copy_saved(archive: _Archive, store: Store) -> tuple[oci.Config, list[oci.Descriptor]]:
    """What `docker save` wrote before it used the OCI layout."""
    saved = TypeAdapter(list[_Saved]).validate_json(archive.read("manifest.json"))
    if len(saved) != 1:
        raise ImageError("save one image in it, and no more")
    config = _suitable(oci.parse(oci.Config, archive.read(saved[0].Config)))

    def keep(name: str) -> oci.Descriptor:
        with archive.open(name) as stream:
            blob = store.add(oci.LAYER, lambda file: shutil.copyfileobj(stream, file, MIB))
        return _described(store, blob)

    return config, list(map(keep, saved[0].Layers))


def _suitable(config: oci.Config) -> oci.Config:
    if (config.os, config.architecture) != ("linux", ARCHITECTURE):
        raise ImageError(f"it is for {config.os}/{config.architecture}, not linux/{ARCHITECTURE}")
    return config


def _described(store: Store, layer: oci.Descriptor) -> oci.Descriptor:
    with store.open_blob(layer.digest) as blob:
        suffix = {b"\x1f\x8b": "+gzip", b"\x28\xb5": "+zstd"}.get(blob.read(2), "")
    return oci.Descriptor(media_type=oci.LAYER + suffix, digest=layer.digest, size=layer.size)


class _Archive:
    def __init__(self, file: tarfile.TarFile) -> None:
        self._file = file
        self._members = {posixpath.normpath(member.name): member for member in file}

    def has(self, name: str) -> bool:
        return name in self._members

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        try:
            stream = self._file.extractfile(self._members[name])
        except (KeyError, RecursionError):
            raise ImageError(f"it has no {name}") from None
        yield stream or io.BytesIO()

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            return stream.read(oci.DOCUMENT_BYTES)

    @contextmanager
    def open_blob(self, digest: str) -> Iterator[IO[bytes]]:
        with self.open(f"blobs/{digest.replace(':', '/')}") as stream:
            yield stream

    def open_manifest(self, reference: str) -> AbstractContextManager[IO[bytes]]:
        return self.open_blob(reference)
