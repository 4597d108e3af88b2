"""Downloads pinned source releases. It checks and unpacks them, and runs nothing."""

from __future__ import annotations

import os
import re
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

from task_builder.projects.archives import unpack_tar
from task_builder.projects.files import cache_folder
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.tasks.documents import AnyCase, Document, Word, parse_document
from whetstone.tasks.runtime import Recipe
from whetstone.tasks.scenario import RepoPath

_WAIT_SECONDS = 60
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
_BAD_ANSWERS = (
    pypi_simple.DigestMismatchError,
    pypi_simple.UnsupportedContentTypeError,
    pypi_simple.UnsupportedRepoVersionError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


class Source(Document):
    """A release or a local folder. The keys after `licence` overrule what is found in it."""

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)
    version: str = ""
    sha256: Word = Field(default="", pattern=r"^([0-9a-f]{64})?$")
    path: str = ""
    history: str = ""
    """A git repository to take reviews from, if `path` is not one."""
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
    try:
        with pypi_simple.PyPISimple(_index_url()) as client:
            package = _source_package(client, release)
            folder = releases / package.digests["sha256"]
            if not folder.exists():
                _download(client, package, folder)
    except pypi_simple.NoSuchProjectError:
        raise InvalidRequestError(f"the package index has no {release.name}") from None
    except _BAD_ANSWERS as error:
        raise InvalidRequestError(f"{pinned}: {_without_credentials(error)}") from None
    except requests.RequestException as error:
        is_refusal = error.response is not None and error.response.status_code in (401, 403)
        failure = InvalidRequestError if is_refusal else InfrastructureError
        raise failure(f"cannot download {pinned}: {_without_credentials(error)}") from None
    return _root(folder)


def _index_url() -> str:
    url = os.environ.get("PIP_INDEX_URL", "").strip() or pypi_simple.PYPI_SIMPLE_ENDPOINT
    # Otherwise an error would quote a part of the password as if it were a host or a path.
    if not re.fullmatch(r"(?i:https?)://([^/?#\\\[\]]*@)?[^@]+", url):
        raise InvalidRequestError(
            "PIP_INDEX_URL must be an http or https URL, with any / ? # \\ [ or ] in its password"
            " percent-encoded"
        )
    return url


def _without_credentials(error: Exception) -> str:
    return _CREDENTIALS.sub("****@", str(error))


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
            unpack_tar(archive, unpacked)
        if not folder.exists():
            unpacked.rename(folder)
