"""The parts of the OCI image format that a runtime uses, and reading them with digests checked."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import PurePosixPath
from typing import IO, Annotated, Any, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from whetstone.errors import InfrastructureError
from whetstone.limits import MIB
from whetstone.tasks.documents import problems_in
from whetstone.tasks.runtime import DIGEST_PATTERN

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
INDEX = "application/vnd.oci.image.index.v1+json"
CONFIG = "application/vnd.oci.image.config.v1+json"
LAYER = "application/vnd.oci.image.layer.v1.tar"
NAME = "org.opencontainers.image.ref.name"

PYTHON_LABEL = "dev.whetstone.python"
INSTALLED_LABEL = "dev.whetstone.installed"
INSTALLED_FOLDER = "/.installed"
DEFAULT_WORKDIR = "/workspace"
DOCUMENT_BYTES = 4 * MIB


class ImageError(InfrastructureError):
    """An image is damaged, or cannot be read or kept."""


class MissingError(ImageError):
    """A store or a registry lacks an image, or a part of one."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", validate_by_name=True, serialize_by_alias=True)

    def encoded(self) -> bytes:
        content = self.model_dump(mode="json", exclude_none=True)
        return json.dumps(content, sort_keys=True, separators=(",", ":")).encode()


class Descriptor(_Part):
    media_type: str = Field(validation_alias="mediaType", serialization_alias="mediaType")
    digest: str = Field(pattern=DIGEST_PATTERN)
    size: int = Field(ge=0)
    annotations: dict[str, str] | None = None
    platform: dict[str, Any] | None = None

    def annotation(self, name: str) -> str:
        return (self.annotations or {}).get(name, "")


class Manifest(_Part):
    schemaVersion: int = 2  # noqa: N815
    mediaType: str = MANIFEST  # noqa: N815
    config: Descriptor
    layers: list[Descriptor]

    @property
    def blobs(self) -> list[Descriptor]:
        return [self.config, *self.layers]


class Index(_Part):
    schemaVersion: int = 2  # noqa: N815
    manifests: list[Descriptor]


def _below(path: str) -> str:
    parts = PurePosixPath("/", path).parts[1:]
    if not parts or ".." in parts or "\0" in path:
        raise ValueError(f"{path!r} must name a folder or file other than /, without `..`")
    return "/".join(parts)


_PATHS = TypeAdapter(tuple[Annotated[str, AfterValidator(_below)], ...])


class Launch(_Part):
    """How a job starts in the image."""

    Env: list[str] | None = None
    WorkingDir: str | None = None
    Labels: dict[str, str] | None = None

    @property
    def env(self) -> dict[str, str]:
        return dict(line.partition("=")[::2] for line in self.Env or ())

    @property
    def workdir(self) -> str:
        return "/" + _below(self.WorkingDir or DEFAULT_WORKDIR)

    @property
    def python(self) -> str:
        return (self.Labels or {}).get(PYTHON_LABEL, "")

    @property
    def installed(self) -> tuple[str, ...]:
        return _PATHS.validate_json((self.Labels or {}).get(INSTALLED_LABEL, "[]"))


class RootFs(_Part):
    type: str = "layers"
    diff_ids: list[str]


class Config(_Part):
    architecture: str
    os: str = "linux"
    config: Launch = Field(default_factory=Launch)
    rootfs: RootFs


class Source(Protocol):
    """Somewhere that images are read from. Its `str` names it in errors."""

    def open_manifest(self, reference: str) -> AbstractContextManager[IO[bytes]]: ...

    def open_blob(self, digest: str) -> AbstractContextManager[IO[bytes]]: ...


Part = TypeVar("Part", bound=_Part)


def digest_of(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def parse(model: type[Part], data: bytes) -> Part:
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        raise ImageError(f"not an image's {model.__name__.lower()}: {problems_in(error)}") from None


def manifest_bytes(source: Source, reference: str) -> bytes:
    """`reference` is a digest, or in a registry a tag."""
    with source.open_manifest(reference) as stream:
        data = stream.read(DOCUMENT_BYTES)
    if reference.startswith("sha256:") and digest_of(data) != reference:
        raise ImageError(f"the manifest {reference} does not match its digest")
    return data


def read_manifest(source: Source, digest: str) -> Manifest:
    return parse(Manifest, manifest_bytes(source, digest))


def read_config(source: Source, manifest: Manifest) -> Config:
    if manifest.config.size > DOCUMENT_BYTES:
        raise ImageError(f"the image's configuration is over {DOCUMENT_BYTES // MIB} MiB")
    with checked_blob(source, manifest.config) as stream:
        data = stream.read()
    return parse(Config, data)


class _Hashing(io.RawIOBase):
    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream = stream
        self._left = size
        self.hash = hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), self._left))
        self._left -= len(data)
        self.hash.update(data)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def checked_blob(source: Source, blob: Descriptor) -> Iterator[io.BufferedReader[Any]]:
    """What was read may be trusted only once the block has ended without an error."""
    with source.open_blob(blob.digest) as stream:
        hashing = _Hashing(stream, blob.size)
        reader = io.BufferedReader(hashing, MIB)
        yield reader
        while reader.read(MIB):
            pass
    if f"sha256:{hashing.hash.hexdigest()}" != blob.digest:
        raise ImageError(f"the blob {blob.digest} does not match its digest")
