"""What lives in the workspace but belongs to the runtime, such as `node_modules`."""

from __future__ import annotations

import os
import posixpath
from pathlib import Path

from runtimes import oci
from task_builder.runtimes.layers import listing
from task_builder.runtimes.workshop import Workshop


def move_to_installed(workshop: Workshop, source: Path, path: str, workdir: str) -> None:
    """`path` is its place in the workspace. Links that lead out of it keep their meaning."""
    target = workshop.path(f"{oci.INSTALLED_FOLDER}/{path}")
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
    home = posixpath.normpath(f"{workdir}/{path}")
    for name in ["", *(listing(target) if not target.is_symlink() and target.is_dir() else ())]:
        if (link := target / name).is_symlink():
            start = posixpath.dirname(posixpath.normpath(f"{home}/{name}"))
            meant = posixpath.normpath(posixpath.join(start, os.readlink(link)))
            if not meant.startswith(f"{home}/"):
                link.unlink()
                link.symlink_to(meant)
