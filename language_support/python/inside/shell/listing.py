"""Shortens pytest's search for hooks and fixtures, which goes through all that `dir` names."""

from __future__ import annotations

from types import ModuleType

import pytest
from _pytest.fixtures import getfixturemarker


def list_less(config: pytest.Config) -> None:
    for plugin in config.pluginmanager.get_plugins():
        if isinstance(plugin, ModuleType):
            names = [
                name
                for name, value in vars(plugin).items()
                if name.startswith("pytest_") or getfixturemarker(value)
            ]
            vars(plugin)["__dir__"] = names.copy
