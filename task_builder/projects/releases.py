"""Downloads pinned source releases. It checks and unpacks them, and runs nothing."""

from __future__ import annotations

import os
import shutil
import tarfile
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

import pypi_simple
import requests
from packaging.version import InvalidVersion, Version
from pydantic import Field, model_validator

from task_builder.projects.files import cache_folder
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.tasks.documents import AnyCase, Document, Word, parse_document
from whetstone.tasks.runtime import Recipe
from whetstone.tasks.scenario import RepoPath

_WAIT_SECONDS = 60


class Source(Document):
    """A release or a local folder. The keys after `licence` overrule what is found in it."""

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)
    version: str = ""
    sha256: Word = Field(default="", pattern=r"^([0-9a-f]{64})?$")
    path: str = ""
    licence: str = ""
    source_paths: tuple[RepoPath, ...] = ()
    test_paths: tuple[RepoPath, ...] = ()
    python_path: tuple[RepoPath, ...] = ()
    pytest_args: tuple[str, ...] = ()
    requirements: tuple[str, ...] | None = None
    runtime: Recipe | Annotated[Literal["none"], AnyCase] | None = None
    """`none` stands for the server's own Python and pytest, whatever the project asks for."""
    exclude: tuple[RepoPath, ...] = ()
    split: Annotated[Literal["", "train", "eval"], AnyCase] = ""
    weight: float = Field(default=1, gt=0, le=1000)

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.path) == bool(self.version):
            raise ValueError("give either `version` or `path`")
        return self


class Manifest(Document):
    format: Literal[1] = 1
    sources: tuple[Source, ...] = Field(min_length=1)


def bundled_releases() -> dict[str, Source]:
    data = (files("task_builder.projects") / "libraries.yaml").read_bytes()
    releases = parse_document(Manifest, data, "libraries.yaml").sources
    # Each was chosen because its tests pass on the server's own Python and pytest.
    return {release.name: release.model_copy(update={"runtime": "none"}) for release in releases}


def fetch_release(release: Source) -> Path:
    """The unpacked release, kept in the user's cache folder under its hash.

    Without a hash of its own, it is checked against the one that the index gives.
    """
    releases = cache_folder() / "releases"
    if release.sha256 and (releases / release.sha256).exists():
        return _root(releases / release.sha256)
    pinned = f"{release.name}=={release.version}"
    index = os.environ.get("PIP_INDEX_URL", pypi_simple.PYPI_SIMPLE_ENDPOINT)
    try:
        with pypi_simple.PyPISimple(index) as client:
            package = _source_package(client, release)
            folder = releases / package.digests["sha256"]
            if not folder.exists():
                _download(client, package, folder)
    except pypi_simple.NoSuchProjectError:
        raise InvalidRequestError(f"the package index has no {release.name}") from None
    except (pypi_simple.DigestMismatchError, tarfile.TarError, zipfile.BadZipFile) as error:
        raise InvalidRequestError(f"{pinned}: {error}") from None
    except requests.RequestException as error:
        raise InfrastructureError(f"cannot download {pinned}: {error}") from None
    return _root(folder)


def _root(unpacked: Path) -> Path:
    children = list(unpacked.iterdir())
    return children[0] if len(children) == 1 and children[0].is_dir() else unpacked


def _source_package(
    client: pypi_simple.PyPISimple, release: Source
) -> pypi_simple.DistributionPackage:
    pinned = f"{release.name}=={release.version}"
    for package in client.get_project_page(release.name, timeout=_WAIT_SECONDS).packages:
        if package.package_type == "sdist" and _same(package.version or "", release.version):
            digest = release.sha256 or package.digests.get("sha256", "")
            if len(digest) != 64 or not digest.isalnum():
                raise InvalidRequestError(f"the index gives no hash for {pinned}. Give `sha256`.")
            package.digests = {"sha256": digest}
            return package
    raise InvalidRequestError(f"{pinned} has no source release")


def _same(version: str, other: str) -> bool:
    try:
        return Version(version) == Version(other)
    except InvalidVersion:
        return version == other


def _download(
    client: pypi_simple.PyPISimple, package: pypi_simple.DistributionPackage, folder: Path
) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, "archive"), Path(scratch, "unpacked")
        client.download_package(package, archive, timeout=_WAIT_SECONDS)
        if package.filename.endswith(".zip"):
            shutil.unpack_archive(archive, unpacked, "zip")
        else:
            with tarfile.open(archive) as contents:
                contents.extractall(unpacked, filter="data")
        if not folder.exists():
            unpacked.rename(folder)
