"""Finds the task kinds."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any

from env_service import kinds
from env_service.kinds.base import Kind

Kinds = Mapping[str, Kind[Any]]


def discover_kinds() -> Kinds:
    """Every kind that a module of this package lists in `KINDS`, by name."""
    found = pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}.")
    modules = [importlib.import_module(module.name) for module in found]
    return {kind.name: kind for module in modules for kind in getattr(module, "KINDS", ())}
