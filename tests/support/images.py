"""Tiny OCI images, made of given files and a few of the host's programs."""

import functools
import hashlib
import io
import json
import shutil
import tarfile
from pathlib import Path

from runtimes import oci
from runtimes.programs import libraries_of
from runtimes.store import Store

PROGRAMS = ("bash", "cat", "env", "ls", "mkdir", "rm", "sleep")
MTIME = 1_600_000_000


def member(name, kind=tarfile.REGTYPE, link="", mode=0o755, size=0):
    info = tarfile.TarInfo(name)
    info.type, info.linkname, info.mode, info.size, info.mtime = kind, link, mode, size, MTIME
    return info


def link(target):
    return member("", tarfile.SYMTYPE, target)


def layer_of(files):
    """A tar. By path, or in pairs: text, bytes, a host's Path to copy, `link()` or `member()`."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            if isinstance(content, tarfile.TarInfo):
                content.name = name
                archive.addfile(content)
                continue
            data = content.read_bytes() if isinstance(content, Path) else content
            data = data.encode() if isinstance(data, str) else data
            mode = 0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644
            archive.addfile(member(name, mode=mode, size=len(data)), io.BytesIO(data))
    return buffer.getvalue()


@functools.cache
def _programs_layer(names):
    programs = {f"usr/bin/{name}": Path(shutil.which(name, path="/usr/bin:/bin")) for name in names}
    libraries = {str(path).lstrip("/"): path for path in libraries_of(programs.values())}
    return layer_of({"bin": link("usr/bin"), "usr/bin/sh": link("bash"), **programs, **libraries})


def write_image(
    store,
    files=None,
    *,
    programs=PROGRAMS,
    layers=(),
    env=None,
    workdir="/workspace",
    python="",
    installed=(),
    name="",
):
    """Writes an image into the folder `store`, and returns its digest.

    Its layers are the programs, then `files`, then each of `layers`: more files, or a tar's bytes.
    """
    store = Store(Path(store))
    tars = [_programs_layer(tuple(programs))] if programs else []
    tars += [item if isinstance(item, bytes) else layer_of(item) for item in (files or {}, *layers)]
    labels = {oci.PYTHON_LABEL: python, oci.INSTALLED_LABEL: json.dumps(list(installed))}
    variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", **(env or {})}
    config = oci.Config(
        architecture="amd64",
        config=oci.Launch(
            Env=[f"{key}={value}" for key, value in variables.items()],
            WorkingDir=workdir,
            Labels=labels,
        ),
        rootfs=oci.RootFs(diff_ids=[f"sha256:{hashlib.sha256(tar).hexdigest()}" for tar in tars]),
    )
    image = store.add_image(config, [store.add_bytes(oci.LAYER, tar) for tar in tars])
    store.name(image, name or image.digest[7:19])
    return image.digest
