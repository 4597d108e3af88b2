"""Lint tasks: a few functions of one file, written as a careless programmer would have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from task_builder.build.generators.base import Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless import branches, statements
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.rewriting import Rule, long_lines, outcomes
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import LEAST_TESTED, Workbench, difficulty_of
from task_builder.build.generators.planted import findings, idioms
from task_builder.panel.linting import by_tools

# Each has forms that ruff reports and cannot fix.
RULES: dict[tuple[str, ...], Rule] = {
    ("SIM113",): idioms.count_by_hand,
    ("PLC0206",): idioms.look_up_each_key,
    ("SIM102",): branches.nest_conditions,
    ("SIM110",): statements.expand_any,
    ("PERF401", "PERF403"): statements.expand_comprehension,
}
_ALWAYS = ("E", "W", "F", "B")
_SELECT = (*_ALWAYS, *(code for codes in RULES for code in codes))
_HAND_SIZES = (1, 2, 3, 4)

_DESCRIPTION = """\
Remove these ruff findings from {path}, without changing what the code does:

{places}

To see them, run `{command}`. Findings elsewhere in the file are not part of the task.

The score is the share of these findings whose cause is gone. Suppressing or disguising one, or \
deleting the behaviour around it, earns nothing. New findings subtract (rules {rules}; line \
length {length})."""


def careless(found: Definition, chance: Random) -> Snippet:
    """The function with each violation that it has none of, and that no tool would mend."""
    s, module = found.snippet, found.module

    def count(snippet: Snippet, codes: Sequence[str], *, mended: bool) -> int:
        text = "class Owner:\n" * bool(snippet.function.col_offset) + snippet.text
        text = by_tools(module, text, codes, at_any_length=True) if mended else text
        return len(findings.reported(module, text, codes))

    for codes, rule in RULES.items():
        new = next(outcomes(s, rule, chance), None) if s.is_editable else None
        fits = new and long_lines(new, module.line_length) == long_lines(s, module.line_length)
        if new and fits and not count(s, codes, mended=False) and count(new, codes, mended=True):
            s = new
    return s


class LintGenerator(Workbench):
    row = "lint"

    def attempts(self) -> Iterator[Attempt]:
        spoiled = {}
        for found in self.functions:
            if len(found.statement_lines) <= 80 and self.tested_share(found) >= LEAST_TESTED:
                with suppress(RejectedError, SyntaxError):
                    spoiled[found] = careless(found, self.chance(found.module.path, found.scope))
        deck = [found for found, s in spoiled.items() if s is not found.snippet]
        for number, hand in enumerate(self.hands(deck, _HAND_SIZES, self.chance())):
            yield partial(self._attempt, {found: spoiled[found].text for found in hand}, number)

    def _attempt(self, texts: dict[Definition, str], number: int) -> Candidate:
        chance, hand = self.chance(number), self.checkable(list(texts))
        module = hand[0].module
        rewrite = module.rewritten({found: texts[found] for found in hand})
        targets = findings.planted_findings(rewrite, _SELECT)
        places = findings.by_scope(targets)
        select = [*_ALWAYS, *sorted({code for _, code in targets if any(code in c for c in RULES)})]
        description = _DESCRIPTION.format(
            path=module.path,
            places="\n".join(_line(scope, codes, targets) for scope, codes in places.items()),
            command=findings.command_for(module, targets),
            rules=", ".join(select),
            length=module.line_length,
        )
        options = {"select": select, "verified": True, "line_length": module.line_length}
        options["targets"] = findings.as_targets(module.path, targets)
        return self.refactoring(
            hand,
            rewrite.data,
            chance,
            name=f"Lint clean-up in {self.project.name}",
            description=description,
            graders={"lint": {"weight": 0.8, **options}},
            difficulty=difficulty_of(targets.total(), easy=2, medium=5),
            keys=[f"{module.path}:{sorted(targets)}"],
        )


def _line(scope: str, codes: list[str], targets: Counter[tuple[str, str]]) -> str:
    counts = ((code, targets[scope, code]) for code in sorted(codes))
    found = ", ".join(code + f" ({count} times)" * (count > 1) for code, count in counts)
    return f"- `{scope}`: {found}"
