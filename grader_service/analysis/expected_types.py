"""Holds a new annotation against the types in a task's truth, where the two plainly disagree."""

from __future__ import annotations

import builtins
from collections import abc

from grader_service.analysis.change import Change
from grader_service.analysis.lineage import Place
from language_support.python.inside.analysis.facts import OWN_CLASS, Issue

_Slot = tuple[Place, str]
# Nobody who means text writes `Iterable`, though a string is one.
_TEXTS = (str, bytes)


class _OwnClass:
    """Stands for any of the file's classes that has no base."""


_KNOWN: dict[str, type] = {
    **{name: kind for name, kind in vars(builtins).items() if isinstance(kind, type)},
    **{name: getattr(abc, name) for name in abc.__all__},
    "Dict": dict,
    "FrozenSet": frozenset,
    "List": list,
    "Set": set,
    "Tuple": tuple,
    OWN_CLASS: _OwnClass,
}


def expected_types(change: Change) -> dict[_Slot, tuple[str, ...]]:
    """By where each parameter or result is now."""
    return {
        (heir, name): types
        for path, functions in change.truth.types.items()
        for scope, slots in functions.items()
        if (place := Place(path, scope)) in change.lineage.start.units
        if (heir := change.lineage.heir(place))
        for name, types in slots.items()
    }


def disagrees(issue: Issue, expected: tuple[str, ...]) -> bool:
    """Wider and narrower types agree. A union must be right in half of its members."""
    if not expected or "object" in expected:
        return False
    if "object" in issue.types:
        return True
    given, wanted = _resolved(issue.types), _resolved(expected)
    if not given or not wanted:
        return bool(wanted) and None not in wanted
    fitting = sum(any(_fits(one, other) for other in wanted) for one in given)
    return 2 * fitting < len(given)


def _resolved(names: tuple[str, ...]) -> list[type | None]:
    """None for a type of which nothing is known. Whether `None` is allowed is left aside."""
    return [_KNOWN.get(name) for name in names if name != "None"]


def _fits(given: type | None, wanted: type | None) -> bool:
    if given is None or wanted is None or (given, wanted) == (int, float):
        return True
    pair = {given, wanted}
    if abstract := {kind for kind in pair if kind.__module__ == abc.__name__}:
        if pair.intersection(_TEXTS):
            return abstract == {abc.Hashable}
        if pair <= {*abstract, _OwnClass}:
            return True
    return issubclass(given, wanted) or issubclass(wanted, given)
