"""Lint tasks: a few functions of one file, written as a careless programmer would have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from task_builder.build.generators.base import Attempt, Candidate
from task_builder.build.generators.harmless import branches, conditions, statements
from task_builder.build.generators.harmless.modules import MODULE, Definition, Rewrite
from task_builder.build.generators.harmless.rewriting import Rule, long_lines, outcomes
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import LEAST_TESTED, Workbench, difficulty_of
from task_builder.build.generators.planted import findings, habits, idioms, imports


class Violation(NamedTuple):
    codes: str
    rule: Rule
    weight: float = 1
    """Lower for those that fit nearly anywhere, which would otherwise crowd out the rest."""


BY_HAND = (
    Violation("E741", habits.use_ambiguous_name),
    Violation("A001", habits.shadow_builtin, 0.7),
    Violation("N806", habits.use_camel_case, 0.7),
    Violation("E501", habits.unwrap_statement, 2),
    Violation("E701", habits.put_body_beside_test, 0.4),
    Violation("E702", habits.join_with_semicolon, 0.4),
    Violation("ERA001", habits.leave_debug_comment, 0.25),
    Violation("E722", idioms.catch_everything, 5),
    Violation("SIM113", idioms.count_by_hand, 5),
    Violation("PLC0206", idioms.look_up_each_key, 5),
)
FIXABLE = (
    Violation("F841", habits.leave_unused_variable, 0.6),
    Violation("E711 E721", idioms.compare_by_equality),
    Violation("E712", idioms.compare_with_boolean),
    Violation("E713 E714", idioms.negate_outside),
    Violation("E731", idioms.assign_lambda, 3),
    Violation("F541", idioms.add_needless_f),
    Violation("B007", idioms.add_unused_index),
    Violation("SIM103", idioms.return_each_boolean, 2),
    Violation("C417", idioms.map_a_lambda, 2),
    Violation("C408", idioms.call_for_empty, 0.6),
    Violation("TRY201", idioms.reraise_by_name, 3),
    Violation("SIM102", branches.nest_conditions),
    Violation("SIM101", conditions.split_isinstance, 2),
    Violation("PLR1714", conditions.spell_out_membership, 2),
    Violation("SIM110", statements.expand_any, 3),
    Violation("PERF401 PERF403", statements.expand_comprehension, 2),
    Violation("RET504", statements.name_result, 0.2),
)
_LOCAL_IMPORT = "PLC0415"
_ALWAYS = ("E", "W", "F", "B")
_FURTHER = tuple(
    code
    for code in (*" ".join(v.codes for v in BY_HAND + FIXABLE).split(), _LOCAL_IMPORT)
    if code.rstrip("0123456789") not in _ALWAYS
)
_SELECT = _ALWAYS + _FURTHER
_ROUNDS = 3
_HAND_SIZES = (2, 3, 3, 4, 5, 6)

_DESCRIPTION = """\
Remove these ruff findings from {path}, without changing what the code does:

{places}

To see them, run `{command}`. Findings elsewhere in the file are not part of the task.

The score is the share of these findings whose cause is gone. Suppressing or disguising one, or \
deleting the behaviour around it, earns nothing. New findings subtract (rules {rules}; line \
length {length})."""


def _in_order(violations: Sequence[Violation], chance: Random) -> list[Violation]:
    return sorted(violations, key=lambda violation: chance.expovariate(violation.weight))


def careless(found: Definition, own_codes: set[str], chance: Random) -> Snippet:
    """The function with a few violations, none of a code that it has already."""
    s, limit = found.snippet, found.module.line_length
    most = 1 + min(len(found.statement_lines) // 6, 2)
    # The rules that join statements come last, since the others expect one on a line.
    for violations, wanted in ((FIXABLE, chance.randint(most - 1, most)), (BY_HAND, most)):
        for codes, rule, _ in _in_order(violations, chance):
            if not wanted or not s.is_editable or own_codes.intersection(codes.split()):
                continue
            change = 1 if codes == "E501" else 0
            fitting = long_lines(s, limit) + change
            if new := next(
                (n for n in outcomes(s, rule, chance) if long_lines(n, limit) == fitting), None
            ):
                s, wanted = new, wanted - 1
    if s.is_editable and _LOCAL_IMPORT not in own_codes and chance.random() < 0.25:
        return imports.with_local_import(found.module, s) or s
    return s


class LintGenerator(Workbench):
    row = "lint"

    def attempts(self) -> Iterator[Attempt]:
        deck = [
            found
            for found in self.functions
            if 3 <= len(found.statement_lines) <= 80 and self.tested_share(found) >= LEAST_TESTED
            if found.snippet.is_editable
        ]
        for turn in range(_ROUNDS):
            for number, hand in enumerate(self.hands(deck, _HAND_SIZES, self.chance(turn))):
                yield partial(self._attempt, hand, (turn, number))

    def _attempt(self, hand: list[Definition], label: object) -> Candidate:
        chance, module, hand = self.chance(label), hand[0].module, self.checkable(hand)
        own = findings.by_scope(findings.own_findings(module, _SELECT))
        texts = {
            (found.first, found.last): careless(found, set(own.get(found.scope, ())), chance).text
            for found in hand
        }
        if "F401" not in own.get(MODULE, ()) and chance.random() < 0.25:
            texts |= imports.unused_import(module, chance)
        rewrite = Rewrite(module, texts)
        targets = findings.planted_findings(rewrite, _SELECT)
        findings.check_work_is_left(rewrite, _SELECT, targets)
        places = findings.by_scope(targets)
        select = [*_ALWAYS, *sorted({code for _, code in targets}.intersection(_FURTHER))]
        description = _DESCRIPTION.format(
            path=module.path,
            places="\n".join(_line(scope, codes, targets) for scope, codes in places.items()),
            command=findings.command_for(module, targets),
            rules=", ".join(select),
            length=module.line_length,
        )
        options = {"select": select, "line_length": module.line_length}
        options["targets"] = findings.as_targets(module.path, targets)
        return self.refactoring(
            hand,
            rewrite.data,
            chance,
            name=f"Lint clean-up in {self.project.name}",
            description=description,
            graders={"lint": {"weight": 0.8, **options}},
            difficulty=difficulty_of(targets.total(), easy=6, medium=14),
            keys=[f"{module.path}:{sorted(targets)}"],
        )


def _line(scope: str, codes: list[str], targets: Counter[tuple[str, str]]) -> str:
    counts = ((code, targets[scope, code]) for code in sorted(codes))
    found = ", ".join(code + f" ({count} times)" * (count > 1) for code, count in counts)
    return f"- {'the top level' if scope == MODULE else f'`{scope}`'}: {found}"
