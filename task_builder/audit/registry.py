"""Finds the shortcuts."""

from __future__ import annotations

import functools
import importlib
import pkgutil
import random
from collections.abc import Sequence

from task_builder.audit import shortcuts as package
from task_builder.audit.shortcut import Row, Shortcut
from whetstone.errors import InvalidRequestError


@functools.cache
def all_shortcuts() -> tuple[Shortcut, ...]:
    """Every `Shortcut`, or list of them, at the top of a module under `shortcuts`, row by row."""
    found: dict[str, Shortcut] = {}
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for value in vars(importlib.import_module(module.name)).values():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, Shortcut) and found.setdefault(item.name, item) is not item:
                    raise ValueError(f"two shortcuts are named {item.name}")
    return tuple(sorted(found.values(), key=lambda shortcut: list(Row).index(shortcut.row)))


def named(names: Sequence[str]) -> list[Shortcut]:
    known = {shortcut.name: shortcut for shortcut in all_shortcuts()}
    wanted = dict.fromkeys(name.strip().lower().replace("_", "-") for name in names)
    if unknown := wanted.keys() - known.keys():
        raise InvalidRequestError(
            f"no shortcut is named {min(unknown)!r}. See `whetstone audit --list`."
        )
    return [known[name] for name in wanted]


def sampled(shortcuts: Sequence[Shortcut], count: int, seed: str) -> list[Shortcut]:
    """Up to `count` cheap shortcuts, from as many rows as that allows."""
    chance = random.Random(seed)
    cheap = [shortcut for shortcut in shortcuts if not shortcut.costly]
    chance.shuffle(cheap)
    turn = {s.name: [other.row for other in cheap[:n]].count(s.row) for n, s in enumerate(cheap)}
    chosen = {s.name for s in sorted(cheap, key=lambda s: turn[s.name])[:count]}
    return [shortcut for shortcut in shortcuts if shortcut.name in chosen]
