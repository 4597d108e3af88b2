"""What a new `pytest` would import and set up, whatever its project, done before the fork."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import Any, NamedTuple


class Preloaded(NamedTuple):
    configs: list[Any]
    """One, with pytest's own plug-ins registered and no arguments read. A run takes it out."""
    modules: frozenset[str]
    sought: frozenset[str]
    """Every top-level name that was imported or tried. A project's module would take its place."""
    path: list[str]
    environment: dict[str, str]


class _Witness:
    def __init__(self) -> None:
        self.names = {"sitecustomize", "usercustomize"}

    def find_spec(self, name: str, *details: object) -> None:
        self.names.add(name.partition(".")[0])


def preload() -> Preloaded:
    # A new interpreter has only the modules up to `site`. The rest are the runner's and our own.
    loaded = list(sys.modules)
    ours = {name: sys.modules.pop(name) for name in loaded[loaded.index("site") + 1 :]}
    sys.meta_path.insert(0, witness := _Witness())
    try:
        import_module("pytest")
        config = import_module("_pytest.config").get_config()
    finally:
        sys.meta_path.remove(witness)
        modules = frozenset(sys.modules)
        sys.modules.update({name: ours[name] for name in ours.keys() - modules})
    sought = frozenset(witness.names.union(name.partition(".")[0] for name in modules))
    return Preloaded([config], modules, sought, sys.path[1:], dict(os.environ))
