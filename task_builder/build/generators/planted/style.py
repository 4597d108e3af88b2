"""Style tasks: a few functions of one file lose their docstrings, annotations or good names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from random import Random

from task_builder.build.generators.base import Attempt, Candidate
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.rewriting import outcomes
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import (
    LEAST_TESTED,
    Workbench,
    difficulty_of,
    listed,
)
from task_builder.build.generators.planted import findings, habits, stripping

# By what is missing: its findings, and the grader's own checks of what replaces them.
_CODES = {
    "a docstring": ("D1",),
    "annotations": ("ANN0", "ANN2"),
    "snake_case variables": ("N806",),
}
_CHECKS = {"a docstring": ("D419", "WS1"), "annotations": ("ANN401", "WS2")}
_STANDARDS = {
    "a docstring": "A docstring must describe its own function, and say more than the name and"
    " parameters do. It needs no sections, but if it has `Args`, `Returns` or `Yields`, they must"
    " cover the whole signature.",
    "annotations": "Annotate every parameter and the result, in nested functions too where ruff"
    " asks. `Any`, `object`, a bare container such as `list`, and a wrong type do not count.",
}
_GUARD = ("F", "B")
_SELECT = (*(code for codes in _CODES.values() for code in codes), "ANN401", *_GUARD)
_HAND_SIZES = (2, 3, 3, 4, 5, 6)
_MOST_RENAMES = 3

_DESCRIPTION = """\
Bring these functions of {path} up to Google style, without changing what the code does:

{places}

To see the findings, run `{command}`. Those elsewhere in the file are not part of the task.

The score is the share of these findings removed. {standards}New findings of these sorts subtract, \
as do those of ruff's rules F and B."""


def _need(code: str) -> str:
    return next((need for need, codes in _CODES.items() if code.startswith(codes)), "")


class StyleGenerator(Workbench):
    row = "style"

    def attempts(self) -> Iterator[Attempt]:
        deck = [
            found
            for found in self.functions
            if stripping.has_good_docstring(found) or stripping.has_good_annotations(found)
            if self.tested_share(found) >= LEAST_TESTED and stripping.is_strippable(found)
        ]
        for number, hand in enumerate(self.hands(deck, _HAND_SIZES, self.chance())):
            yield partial(self._attempt, hand, number)

    def _neglected(self, found: Definition, chance: Random) -> Snippet:
        s = found.snippet
        own = findings.by_scope(findings.own_findings(found.module, _SELECT)).get(found.scope, [])
        lacking = set(map(_need, own))
        docstring = stripping.has_good_docstring(found)
        # A nested function without annotations would become a target that the original misses.
        annotations = stripping.has_good_annotations(found) and "annotations" not in lacking
        if docstring and annotations:
            docstring, annotations = chance.choice([(True, True), (True, False), (False, True)])
        if s.is_editable and "snake_case variables" not in lacking:
            for _ in range(_MOST_RENAMES if chance.random() < 0.6 else 0):
                s = next(outcomes(s, habits.use_camel_case, chance), s)
        s = stripping.without_docstring(s) if docstring else s
        return stripping.without_annotations(s, found.module.line_length) if annotations else s

    def _attempt(self, hand: list[Definition], number: int) -> Candidate:
        chance, module, hand = self.chance(number), hand[0].module, self.checkable(hand)
        rewrite = module.rewritten({found: self._neglected(found, chance).text for found in hand})
        targets = findings.planted_findings(rewrite, _SELECT)
        # Imports that only the annotations used are left, as a hint. Using them is optional.
        targets = findings.Findings({place: n for place, n in targets.items() if _need(place[1])})
        findings.check_work_is_left(rewrite, _SELECT, targets)
        places = {
            scope: [need for need in _CODES if need in map(_need, codes)]
            for scope, codes in findings.by_scope(targets).items()
        }
        needs = [need for need in _CODES if any(need in wanted for wanted in places.values())]
        description = _DESCRIPTION.format(
            path=module.path,
            places="\n".join(f"- `{scope}` needs {listed(places[scope])}" for scope in places),
            command=findings.command_for(module, targets),
            standards="".join(f"{_STANDARDS[need]} " for need in needs if need in _STANDARDS),
        )
        style = {
            "weight": 0.7,
            "select": [code for need in needs for code in _CODES[need] + _CHECKS.get(need, ())],
            "targets": findings.as_targets(module.path, targets),
        }
        types = {
            found.scope: stripping.allowed_types(found)
            for found in hand
            if "annotations" in places.get(found.scope, ())
        }
        return self.refactoring(
            hand,
            rewrite.data,
            chance,
            name=f"Style clean-up in {self.project.name}",
            description=description,
            graders={"style": style, "lint": {"weight": 0.1, "select": _GUARD, "targets": []}},
            difficulty=difficulty_of(targets.total(), easy=6, medium=14),
            keys=[self.functions[found].key for found in hand],
            truth={"types": {module.path: types}} if types else None,
        )
