"""What a function still pays for after its branches have been moved out or respelled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from language_support.python.inside.analysis.facts import FREE_VALUES, Unit

# Each has room for a test of what the helper returns.
_OPERATIONS_FOR_A_CALL = 2
_READS_FOR_A_HELPER = FREE_VALUES + 1


class Charges(NamedTuple):
    calls: int = 0
    state: int = 0
    choices: int = 0

    def __str__(self) -> str:
        causes = (
            "uses of new helpers",
            "values passed to and from them",
            "respelled branches or added operations",
        )
        return ", ".join(f"{n} for {cause}" for n, cause in zip(self, causes, strict=True) if n)


def charges_for(before: Sequence[Unit], after: Sequence[Unit]) -> Charges:
    """Each starts with the function. The rest are the units that have taken some of its code."""
    uses = Counter(name for unit in after for name in unit.seams.uses)
    uses.subtract(name for unit in before for name in unit.seams.uses)
    known = frozenset[int]().union(*(unit.seams.slots for unit in before))
    helpers = [unit for unit in after[1:] if unit.kind == "function"]
    state = sum(_surplus(unit, known) for unit in helpers)
    carried = sum(u.seams.reads for u in after) - sum(u.seams.reads for u in before)
    choices = sum(u.seams.choices for u in after) - sum(u.seams.choices for u in before)
    names = list(map(_name, helpers))
    # A special method is called without being named, and so is one that hides behind an alias.
    free = {_name(unit) for unit in before if not unit.name.endswith("__")}
    free = free.union(*(unit.seams.entries for unit in after))
    unnamed = sum(uses[name] <= 0 and name not in free for name in names)
    calls = sum(max(0, uses[name]) for name in set(names)) + unnamed
    added = sum(u.seams.operations for u in after) - sum(u.seams.operations for u in before)
    return Charges(
        calls,
        max(state, carried - _READS_FOR_A_HELPER * len(helpers)) if helpers else 0,
        max(0, choices, added - _OPERATIONS_FOR_A_CALL * calls),
    )


def charges_beyond(before: Sequence[Unit], after: Sequence[Unit]) -> Charges:
    """Those that are not for the function's own calls. Its most complex helper pays them too.

    Otherwise a function that only handed its whole body on would have its whole limit to spend.
    """
    whole, uses = charges_for(before, after), Counter(after[0].seams.uses)
    known = frozenset[int]().union(*(unit.seams.slots for unit in before))
    called = [unit for unit in after[1:] if unit.kind == "function" and uses[_name(unit)]]
    return Charges(
        max(0, whole.calls - sum(uses[_name(unit)] for unit in called)),
        max(0, whole.state - sum(_surplus(unit, known) for unit in called)),
        whole.choices,
    )


def _name(unit: Unit) -> str:
    return unit.name.rpartition(".")[2]


def _surplus(helper: Unit, known: frozenset[int]) -> int:
    return max(0, helper.seams.values + len(helper.seams.slots - known) - FREE_VALUES)
