"""A function's complexity as the grader will count it, before there is a task to grade."""

from __future__ import annotations

import ast
import copy
from collections.abc import Sequence

from language_support.python.inside.analysis.facts import Unit
from language_support.python.inside.analysis.prose import Writing
from language_support.python.inside.analysis.source import Source
from language_support.python.inside.analysis.units import find_units
from language_support.python.inside.analysis.usage import Usage
from language_support.python.splits import charges_beyond, charges_for
from task_builder.panel.cutting.extracting import MOST_ROUNDS, extract, receiver_of
from task_builder.panel.cutting.pieces import branches_in
from task_builder.source.syntax import Function, parsed


def _unit(function: Function, *, is_method: bool) -> Unit:
    text = ast.unparse(ast.ClassDef("Owner", [], [], [function], []) if is_method else function)
    source = Source("", text, parsed(text))
    units = find_units(source, Usage(source), Writing(source), with_seams=True)
    return next(unit for unit in units if unit.kind == "function")


def radon_complexity(function: ast.AST) -> int:
    """Quick, and never more than the grader counts."""
    return 1 + branches_in(function)


def complexity_of(function: Function) -> int:
    return _unit(function, is_method=False).complexity


def after_split(old: Function, new: Function, helpers: Sequence[Function], limit: int) -> int:
    """That of `new`, with its charges and whatever its helpers have over the limit."""
    before, after, *added = (
        _unit(function, is_method=bool(receiver_of(old)) and _has_receiver(function))
        for function in (old, new, *helpers)
    )
    sizes = sorted((unit.complexity for unit in added), reverse=True)
    sizes[:1] = (size + sum(charges_beyond([before], [after, *added])) for size in sizes[:1])
    over = sum(max(0, size - limit) for size in sizes)
    own = after.complexity + sum(charges_for([before], [after, *added]))
    return max(own, limit) + over if over else own


def _has_receiver(function: Function) -> bool:
    return any(given.arg in ("self", "cls") for given in function.args.args[:1])


def after_rounds(function: Function, limit: int) -> dict[int, int]:
    """By the rounds of cutting. Later ones put helpers within helpers, which may cost more."""
    reached = {0: complexity_of(function)}
    for rounds in (1, 2, MOST_ROUNDS):
        cut = copy.deepcopy(function)
        reached[rounds] = after_split(function, cut, extract(cut, limit, rounds), limit)
        if reached[rounds] <= limit:
            break
    return reached


def reached_by_script(function: Function, limit: int) -> int:
    """How low the panel's best mechanical split brings it."""
    return min(after_rounds(function, limit).values())
