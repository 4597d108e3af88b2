"""Complexity tasks from functions that are complex already. They have no reference."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from language_support.python.inside.analysis.facts import FREE_VALUES
from task_builder.build.generators.base import Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.workbench import LEAST_TESTED, Workbench, difficulty_of
from task_builder.build.generators.measuring import (
    complexity_of,
    radon_complexity,
    reached_by_script,
)
from task_builder.source.syntax import Function
from whetstone.tasks.scenario import Difficulty

USUAL_LIMIT = 10
LEAST_EXCESS = 2
"""How far over the limit the best mechanical split must leave a function."""
_LIMITS = (USUAL_LIMIT, 12, 15, 20)
_FAIR_EXCESS = 5

_DESCRIPTION = f"""\
`{{scope}}` in {{path}} has grown hard to follow: its cyclomatic complexity is {{complexity}}. \
Bring that down to {{limit}} or less without changing what the code does. You may add helpers, \
or call those that the project has.

Complexity is what `radon cc -s {{path}}` reports, except that nested functions count as part \
of their parent, and a branch counts however it is spelled. Some prices are added to \
`{{scope}}`: 1 for each call of a new helper, 1 for each value over {FREE_VALUES} that such a \
helper takes and gives in all, however they are packed, and 1 for each call, comparison, \
subscript or other operation that the code gains overall, beyond 2 for each call of a new \
helper. Calling a function that was already there, in place of code that repeats it, is free. \
Each step reports any count that is too high.

{{paid}} Whatever a new helper has over {{limit}} still counts, and the most complex one also \
bears every price that is not for a call made by `{{scope}}` itself. Deleting a branch earns \
nothing. Other functions are not part of the task, but making one more complex than {{limit}} \
subtracts, as do new findings of ruff's rules F."""
_ALL_PAID = "The score is the share of the excess over {limit} that you remove."
_PART_PAID = """\
A simple script that cuts out blocks reaches {scripted}, so the score rises from 0 at \
{scripted} to 1 at {limit}. To get there, look for repeated logic, and for work that \
the project already does."""


def simplification(
    found: Definition, function: Function, limit: int, scripted: int
) -> dict[str, Any]:
    """The settings of a task to bring `function` from where a script leaves it down to `limit`."""
    if scripted < limit + LEAST_EXCESS:
        raise RejectedError("a mechanical split meets the limit")
    path, scope, complexity = found.module.path, found.scope, complexity_of(function)
    targets = [{"path": path, "code": "WC001", "scope": scope}]
    options = {"select": ["WC001"], "max_complexity": limit, "targets": targets}
    paid = (_PART_PAID if scripted < complexity else _ALL_PAID).format(
        limit=limit, scripted=scripted
    )
    difficulty: Difficulty = difficulty_of(complexity - limit, easy=3, medium=10)
    return {
        "name": f"Simplify {scope}",
        "description": _DESCRIPTION.format(
            scope=scope, path=path, complexity=complexity, limit=limit, paid=paid
        ),
        "graders": {
            "complexity": {"weight": 0.7, **options, "verified": True, "paid_below": scripted},
            "lint": {"weight": 0.1, "select": ["F"], "targets": []},
        },
        "difficulty": difficulty,
        "keys": [f"{path}::{scope}"],
    }


class ComplexityGenerator(Workbench):
    row = "complexity"

    def attempts(self) -> Iterator[Attempt]:
        deck = [found for found in self.functions if radon_complexity(found.node) > USUAL_LIMIT]
        self.chance().shuffle(deck)
        return (partial(self._attempt, found) for found in deck)

    def _attempt(self, found: Definition) -> Candidate:
        if self.tested_share(found) < LEAST_TESTED:
            raise RejectedError("the tests run too little of the function")
        chance = self.chance(found.module.path, found.scope)
        function = found.snippet.function
        for limit in _LIMITS:
            if (scripted := reached_by_script(function, limit)) <= limit + _FAIR_EXCESS:
                break
        settings = simplification(found, function, limit, scripted)
        return self.refactoring([found], None, chance, **settings)
