"""Builds the project's wheel, and unpacks it into the workspace."""

from __future__ import annotations

import importlib
import os
import sys
import zipfile
from functools import reduce
from typing import Any


def main(argv: list[str]) -> int:
    backend_name, out, *backend_path = argv
    sys.path[:0] = [*map(os.path.abspath, backend_path), "/dependencies"]
    sys.path_importer_cache.clear()
    module, _, attribute = backend_name.partition(":")
    names = filter(None, attribute.split("."))
    backend: Any = reduce(getattr, names, importlib.import_module(module))
    wheel = backend.build_wheel("/tmp")
    with zipfile.ZipFile(f"/tmp/{wheel}") as contents:
        contents.extractall(f"/workspace/{out}")
    return 0
