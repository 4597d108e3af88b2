"""Unpacks a source archive. Nothing in it can be written, or can point, outside its folder."""

from __future__ import annotations

import posixpath
import shutil
import tarfile
from pathlib import Path


def unpack_tar(archive: Path, folder: Path) -> None:
    """Raises TarError. tarfile's own safe filter came only with Python 3.11.4."""
    folder.mkdir()
    links: dict[Path, str] = {}
    with tarfile.open(archive) as contents:
        for member in contents:
            target = folder / _inside(member.name, member)
            try:
                if member.issym():
                    links[target] = member.linkname
                elif member.isdir():
                    target.mkdir(parents=True, exist_ok=True)
                else:
                    _write_file(contents, member, target)
            except (FileExistsError, IsADirectoryError, NotADirectoryError, KeyError):
                raise tarfile.ExtractError(f"{member.name!r} clashes with another entry") from None
    _write_links(links, folder)


def _inside(path: str, member: tarfile.TarInfo) -> str:
    plain = posixpath.normpath(path.lstrip("/"))
    if plain.partition("/")[0] == "..":
        raise tarfile.ExtractError(f"{member.name!r} is outside the archive's folder")
    return plain


def _write_file(contents: tarfile.TarFile, member: tarfile.TarInfo, target: Path) -> None:
    """A hard link becomes a copy."""
    source = contents.extractfile(member) if member.isreg() or member.islnk() else None
    if source is None:
        raise tarfile.ExtractError(f"{member.name!r} is not a file, a folder or a link")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        shutil.copyfileobj(source, file)
    target.chmod(0o755 if member.mode & 0o100 else 0o644)


def _write_links(links: dict[Path, str], folder: Path) -> None:
    """They come last, so that nothing is written through one."""
    for link, destination in links.items():
        if link.exists() or any(parent in links for parent in link.parents):
            raise tarfile.ExtractError(f"{link.name!r} clashes with another entry")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(destination)
    for link in links:
        if not Path(posixpath.realpath(link)).is_relative_to(folder.resolve()):
            raise tarfile.ExtractError(f"{link.name!r} points outside the archive's folder")
