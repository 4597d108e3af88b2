"""Nothing is installed in the jail, so code that asks about its own package needs an egg-info."""

from __future__ import annotations

import re
from posixpath import normpath

from task_builder.projects.config import Metadata
from whetstone.trees import Tree

_READS_METADATA = re.compile(
    rb"importlib[._]metadata|from importlib import .*metadata|pkg_resources"
)


def with_egg_info(files: Tree, metadata: Metadata, root: str) -> Tree:
    present = any(".egg-info/" in path for path, _ in files.files())
    asked_for = any(
        path.endswith(".py") and _READS_METADATA.search(entry.node.data)
        for path, entry in files.files()
    )
    if present or not (asked_for and metadata.name):
        return files
    about = f"Metadata-Version: 2.1\nName: {metadata.name}\nVersion: {metadata.version}\n"
    entry_points = "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in offers.items())
        for group, offers in metadata.entry_points.items()
    )
    egg_info = Tree.from_files(
        {"PKG-INFO": about.encode(), "entry_points.txt": entry_points.encode()}
    )
    return files.changed({egg_info_path(metadata.name, root): egg_info})


def egg_info_path(name: str, root: str) -> str:
    return normpath(f"{root}/{re.sub(r'[-.]+', '_', name)}.egg-info")
