"""A plugin that decides which tests are collected, and names them."""

from __future__ import annotations

from itertools import takewhile
from os.path import normpath
from pathlib import Path

import pytest

from ..warm import function_id, test_ids
from ..workspace import ROOT
from .notes import Notes
from .request import Request


def top_name(item: pytest.Item) -> str:
    """The name in the test's module that it comes from."""
    for node in item.listchain():
        if isinstance(node.parent, pytest.Module):
            return str(getattr(node, "originalname", node.name))
    return ""


class Selection:
    def __init__(self, request: Request, notes: Notes, selected: int | None) -> None:
        self._sources = {ROOT + path for path in request.sources}
        self.ignored = frozenset(request.ignored)
        chosen = [t for n, t in enumerate(notes.tests) if selected is None or selected >> n + 1 & 1]
        self._ids_left_out = {t[0] for t in notes.tests} - {t[0] for t in chosen}
        self._files_left_out = {t[1] for t in notes.tests} - {t[1] for t in chosen}
        self._names_left_out = {t[1:] for t in notes.tests} - {t[1:] for t in chosen}

    def arguments(self, args: list[str]) -> list[str]:
        """pytest refuses to start if it is given the id of a test that is not collected."""
        paths = list(takewhile(lambda arg: not arg.startswith("-"), args))
        return [path for path in paths if not self._is_left_out(path)] + args[len(paths) :]

    def _is_left_out(self, argument: str) -> bool:
        path, *names = argument.partition("[")[0].split("::")
        return bool(names) and (normpath(ROOT + path), names[0]) in self._names_left_out

    def choose(self, items: list[pytest.Item]) -> dict[pytest.Item, str]:
        ids = test_ids(item for item in items if self._is_wanted(item))
        return {item: test for item, test in ids.items() if test not in self._ids_left_out}

    def _is_wanted(self, item: pytest.Item) -> bool:
        # Doctests in the sources are the agent's to rewrite, so they prove nothing.
        names = function_id(item), *(node.nodeid for node in item.listchain())
        return str(item.path) not in self._sources and self.ignored.isdisjoint(names)

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        path = str(collection_path)
        return path in self._sources or path in self._files_left_out or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, name: str
    ) -> list[None] | None:
        left_out = (str(collector.path), name) in self._names_left_out
        return [] if left_out and isinstance(collector, pytest.Module) else None
