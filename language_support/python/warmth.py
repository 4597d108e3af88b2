"""Which runtimes the programs in `inside/` can run on."""

from __future__ import annotations

import re

from whetstone.tasks.runtime import Recipe, RuntimeLock

_OLDEST = {"python": "3.11", "pytest": "7.4", "pluggy": "1.2", "coverage": "7.2"}
_NEWEST_PYTEST = 9


def why_not_warm(recipe: Recipe, lock: RuntimeLock) -> str:
    """Nothing, if pytest can be run in a fork of a warm interpreter, and calls recorded there."""
    # A warm interpreter starts before the last step of confinement, and an image can hold anything.
    if recipe.image:
        return "it runs in an image"
    if lock.workdir != "/workspace":
        return "its workspace is not at /workspace"
    for name, oldest in _OLDEST.items():
        if _numbers(found := lock.versions.get(name, "")) < _numbers(oldest):
            has = f"{name} {found}" if found else f"no {name}"
            return f"its runtime has {has}, and {oldest} or later is needed"
    if _numbers(lock.versions["pytest"])[0] > _NEWEST_PYTEST:
        return f"its runtime has pytest {lock.versions['pytest']}, which is too new"
    return ""


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
