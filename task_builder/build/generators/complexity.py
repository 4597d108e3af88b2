"""Complexity tasks from functions that are complex already. They have no reference."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from language_support.python.inside.analysis.branches import radon_branches
from task_builder.build.generators.base import Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.workbench import LEAST_TESTED, Workbench, difficulty_of
from whetstone.tasks.scenario import Difficulty

USUAL_LIMIT = 10

_DESCRIPTION = """\
`{scope}` in {path} has grown hard to follow: its cyclomatic complexity is {complexity}. Bring \
that down to {limit} or less without changing what the code does. You may add helpers, \
or call those that it has.

Complexity is what `radon cc -s {path}` reports, except that nested functions and lambdas count as \
part of their parent, and a branch spelled as arithmetic, such as `n += a < b`, counts too. The \
score is the share of the excess over {limit} that you remove. Whatever a new helper has over \
{limit} still counts, and deleting or disguising a branch earns nothing. Other functions are not \
part of the task, but making one more complex than {limit} subtracts, as do new findings of \
ruff's rules F."""


def complexity_of(function: ast.AST) -> int:
    """As radon counts it, but with what is nested in the function. The grader may count more."""
    return 1 + sum(map(radon_branches, ast.walk(function)))


def simplification(found: Definition, complexity: int, limit: int) -> dict[str, Any]:
    """The settings of a task to bring one function's complexity down to `limit`."""
    path, scope = found.module.path, found.scope
    targets = [{"path": path, "code": "WC001", "scope": scope}]
    options = {"select": ["WC001"], "max_complexity": limit, "targets": targets}
    difficulty: Difficulty = difficulty_of(complexity - limit, easy=3, medium=10)
    return {
        "name": f"Simplify {scope}",
        "description": _DESCRIPTION.format(
            scope=scope, path=path, complexity=complexity, limit=limit
        ),
        "graders": {
            "complexity": {"weight": 0.7, **options},
            "lint": {"weight": 0.1, "select": ["F"], "targets": []},
        },
        "difficulty": difficulty,
        "keys": [f"{path}::{scope}"],
    }


class ComplexityGenerator(Workbench):
    row = "complexity"

    def attempts(self) -> Iterator[Attempt]:
        deck = [found for found in self.functions if complexity_of(found.node) > USUAL_LIMIT]
        self.chance().shuffle(deck)
        return (partial(self._attempt, found) for found in deck)

    def _attempt(self, found: Definition) -> Candidate:
        if self.tested_share(found) < LEAST_TESTED:
            raise RejectedError("the tests run too little of the function")
        chance = self.chance(found.module.path, found.scope)
        settings = simplification(found, complexity_of(found.node), USUAL_LIMIT)
        return self.refactoring([found], None, chance, **settings)
