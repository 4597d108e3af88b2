"""Downloads pinned source releases. It checks and unpacks them, and runs nothing."""

from __future__ import annotations

import os
import shutil
import tarfile
import tempfile
from importlib.resources import files
from pathlib import Path

import pypi_simple
import requests

from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.tasks.documents import Document, parse_document


class Release(Document):
    name: str
    version: str
    sha256: str
    licence: str = ""


class _Releases(Document):
    format: int
    sources: tuple[Release, ...]


def bundled_releases() -> dict[str, Release]:
    data = (files("task_builder") / "libraries.yaml").read_bytes()
    return {r.name: r for r in parse_document(_Releases, data, "libraries.yaml").sources}


def fetch_release(release: Release) -> Path:
    """The unpacked release, kept in the user's cache folder under its hash."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "whetstone"
    folder = cache / "releases" / release.sha256
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive, unpacked = Path(scratch, "archive"), Path(scratch, "unpacked")
            _download(release, archive)
            with tarfile.open(archive) as contents:
                contents.extractall(unpacked, filter="data")
            shutil.move(unpacked, folder)
    return next(folder.iterdir())


def _download(release: Release, target: Path) -> None:
    index = os.environ.get("PIP_INDEX_URL", pypi_simple.PYPI_SIMPLE_ENDPOINT)
    pinned = f"{release.name}=={release.version}"
    try:
        with pypi_simple.PyPISimple(index) as client:
            for package in client.get_project_page(release.name, timeout=60).packages:
                if package.package_type == "sdist" and package.version == release.version:
                    package.digests = {"sha256": release.sha256}
                    client.download_package(package, target, timeout=60)
                    return
    except (pypi_simple.NoSuchProjectError, pypi_simple.DigestMismatchError) as error:
        raise InvalidRequestError(f"{pinned}: {error}") from None
    except requests.RequestException as error:
        raise InfrastructureError(f"cannot download {pinned}: {error}") from None
    raise InvalidRequestError(f"{pinned} has no source release")
