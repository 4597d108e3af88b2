"""The graders that installed packages offer."""

from __future__ import annotations

import logging
from collections import defaultdict
from importlib.metadata import EntryPoint, entry_points

from whetstone.errors import BrokenTaskError
from whetstone.grading import BaseGrader

GROUP = "whetstone.graders"

_log = logging.getLogger(__name__)


class Registry:
    """Loads every grader once. One that fails to load breaks only the tasks that name it."""

    def __init__(self) -> None:
        self._graders: dict[str, BaseGrader] = {}
        self._failures: dict[str, str] = {}
        offers: dict[str, dict[str, EntryPoint]] = defaultdict(dict)
        for offer in entry_points(group=GROUP):
            offers[offer.name.lower()][offer.value] = offer
        for name, rivals in offers.items():
            try:
                self._graders[name] = _load(rivals)
            except (Exception, SystemExit) as error:
                self._failures[name] = f"{type(error).__name__}: {error}"
                _log.warning("grader %s did not load: %s", name, self._failures[name])

    @property
    def versions(self) -> dict[str, str]:
        return {name: str(grader.version) for name, grader in self._graders.items()}

    def get(self, name: str) -> BaseGrader:
        if name in self._failures:
            raise BrokenTaskError(f"grader {name!r} did not load: {self._failures[name]}")
        if name not in self._graders:
            known = ", ".join(sorted(self._graders))
            raise BrokenTaskError(f"no grader is named {name!r}; those installed are {known}")
        return self._graders[name]


def _load(rivals: dict[str, EntryPoint]) -> BaseGrader:
    if len(rivals) > 1:
        raise ValueError(f"the name is claimed by {' and '.join(sorted(rivals))}")
    (offer,) = rivals.values()
    grader = offer.load()()
    if not isinstance(grader, BaseGrader):
        raise TypeError(f"{offer.value} is not a subclass of BaseGrader")
    return grader
