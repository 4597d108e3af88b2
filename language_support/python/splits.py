"""What a function still pays for after its branches have been moved out or respelled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from language_support.python.inside.analysis.facts import FREE_VALUES, Unit

# The call itself, and a test of what it returns.
_OPERATIONS_FOR_A_CALL = 2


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
    passed = (unit.seams.values + len(unit.seams.slots - known) for unit in helpers)
    state = sum(max(0, count - FREE_VALUES) for count in passed)
    carried = sum(u.seams.reads for u in after) - sum(u.seams.reads for u in before)
    choices = sum(u.seams.choices for u in after) - sum(u.seams.choices for u in before)
    names = [unit.name.rpartition(".")[2] for unit in helpers]
    # A special method is called without being named, and so is one that hides behind an alias.
    free = {unit.name.rpartition(".")[2] for unit in before if not unit.name.endswith("__")}
    free = free.union(*(unit.seams.entries for unit in after))
    unnamed = sum(uses[name] <= 0 and name not in free for name in names)
    calls = sum(max(0, uses[name]) for name in set(names)) + unnamed
    added = sum(u.seams.operations for u in after) - sum(u.seams.operations for u in before)
    return Charges(
        calls,
        max(state, carried - FREE_VALUES * len(helpers)) if helpers else 0,
        max(0, choices, added - _OPERATIONS_FOR_A_CALL * calls),
    )
