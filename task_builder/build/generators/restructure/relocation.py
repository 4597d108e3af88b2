"""Adds a move or a split to a rework in the same module.

A tool can make a move, so it is paid only in proportion to the rework.
"""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.restructure.code import Code, UnfitError
from task_builder.build.generators.restructure.moving import group_of, home_for, moved
from task_builder.build.generators.restructure.reworks import Rework

_WEIGHT = 0.5
_RULES = (
    "What {it} needs of {path} goes too, so that the moved code imports nothing from there. Do not"
    " otherwise change that code. Update every importer, and leave nothing in {path} that only"
    " passes a moved name on."
)


@functools.lru_cache(maxsize=256)
def movable_groups(code: Code, path: str) -> list[list[str]]:
    """A lone definition is left out, since it can be cut and pasted with no look at its needs."""
    groups = []
    for node in code.file(path).tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            with suppress(UnfitError):
                groups.append(group_of(code, path, node.name))
    return [names for names in groups if len(names) > 1]


def with_a_move(
    rework: Rework, found: Definition, anchors: Sequence[str], chance: Random
) -> Rework:
    code, path = rework.reference, found.module.path
    names = group_of(code, path, anchors[0])
    home = home_for(code, path, names, chance, new=False)
    where = home if code.files.get(home) else f"a new module, {home}"
    paragraph = f"Move `{names[0]}` from {path} to {where}. {_RULES.format(it='it', path=path)}"
    return _relocated(rework, path, {home: names}, f"Move {names[0]} to {home}", paragraph)


def with_a_split(
    rework: Rework, found: Definition, anchors: Sequence[str], chance: Random
) -> Rework:
    code, path = rework.reference, found.module.path
    groups = [group_of(code, path, anchor) for anchor in anchors]
    homes = {home_for(code, path, names, chance, new=True): names for names in groups}
    if len(homes) < len(groups):
        raise UnfitError
    parts = ", and ".join(f"`{names[0]}` to a new module {home}" for home, names in homes.items())
    paragraph = f"Split {path}: move {parts}. {_RULES.format(it='each', path=path)}"
    return _relocated(rework, path, homes, f"Split {path}", paragraph)


def anchors_near(
    code: Code, found: Definition, count: int, used: Container[str], chance: Random
) -> list[str]:
    """Definitions of the function's module that can part ways. Its own group is preferred."""
    path, owner = found.module.path, found.scope.partition(".")[0]
    groups = [g for g in movable_groups(code, path) if f"{path}::{g[0]}" not in used]
    chance.shuffle(groups)
    chosen: list[list[str]] = []
    for names in sorted(groups, key=lambda names: (names[0] != owner, owner not in names)):
        if len(chosen) < count and all(set(names).isdisjoint(other) for other in chosen):
            chosen.append(names)
    return [names[0] for names in chosen] if len(chosen) == count else []


def _relocated(
    rework: Rework, path: str, homes: Mapping[str, Sequence[str]], title: str, paragraph: str
) -> Rework:
    def after(code: Code) -> Code:
        for home, names in homes.items():
            code = moved(code, path, names, home)
        return code

    reference = after(rework.reference)
    names = [name for group in homes.values() for name in group]
    before, now = _digests(rework.start, [path]), _digests(reference, list(homes))
    same = [s for s in before if before[s] == now[s] and s.partition(".")[0] in names]
    change = {
        "sort": "move",
        "weight": _WEIGHT,
        "scaled_by_others": True,
        "source": path,
        "to": dict(homes),
        "unchanged": [scope for scope in same if scope.rpartition(".")[0] not in same],
    }
    module = reference.file(path).name
    tests = {
        p: reference.files.get(p) for p in rework.start.differing(reference) if p in reference.tests
    }
    return replace(
        rework,
        start=replace(rework.start, files=rework.start.files.changed(tests)),
        retested=tuple(tests),
        reference=reference,
        changes=(change, *rework.changes),
        paragraphs=(*rework.paragraphs, paragraph),
        title=title,
        exempt=(*rework.exempt, *(f"{module}.{name}" for name in names if name[0] != "_")),
        fakes=tuple(map(after, rework.fakes)),
    )


def _digests(code: Code, paths: Sequence[str]) -> dict[str, list[str]]:
    digests = defaultdict(list)
    for found in code.definitions(paths):
        digests[found.scope].append(found.digest)
    return digests
