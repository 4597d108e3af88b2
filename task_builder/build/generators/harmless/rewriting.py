"""Applies rules to a function, one at a time, at places chosen by a seeded generator."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from task_builder.build.generators.harmless import branches, conditions, statements
from task_builder.build.generators.harmless.names import local_variables, renamed, synonyms, unused
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit

Rule = Callable[[Snippet, ast.AST], list[Edit] | None]


class Change(NamedTuple):
    topic: str
    """What a pull request's description calls it."""
    rules: tuple[Rule, ...]
    """A function gets one of them at most, since they would undo one another."""
    rate: float = 1
    """Lower for one that fits nearly anywhere, which would otherwise be in most functions."""


def first_store(s: Snippet, node: ast.AST) -> str:
    """The local variable that `node` is the first to bind, if any."""
    if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Store):
        return ""
    first = next(use for use in s.uses(node.id) if isinstance(use.ctx, ast.Store))
    return node.id if first is node and node.id in local_variables(s) else ""


def rename_variable(s: Snippet, node: ast.AST) -> list[Edit] | None:
    old = first_store(s, node)
    new = unused(s, synonyms(old))
    return renamed(s, old, new) if new else None


CHANGES = (
    Change("local names", (rename_variable,)),
    Change("comparisons", (conditions.mirror_comparison,)),
    Change("comparisons", (conditions.restate_bound,)),
    Change("comparisons", (conditions.unchain_comparison,)),
    Change("conditions", (conditions.gather_negations, conditions.spread_negation)),
    Change("conditions", (conditions.spell_out_membership, conditions.gather_equalities)),
    Change("conditions", (conditions.split_isinstance,)),
    Change("conditions", (branches.nest_conditions, branches.merge_conditions)),
    Change("conditions", (branches.name_condition, branches.split_exit)),
    Change("branch order", (branches.swap_branches, conditions.invert_conditional)),
    Change("early exits", (branches.drop_else, branches.add_else, branches.use_guard)),
    Change("conditional expressions", (branches.expand_conditional, branches.use_conditional)),
    Change("defaults", (branches.expand_fallback,)),
    Change("start indices", (conditions.toggle_zero_start,)),
    Change("string formatting", (conditions.use_f_string,)),
    Change("loops", (statements.expand_comprehension, statements.use_comprehension)),
    Change("loops", (statements.expand_any,)),
    Change("return values", (statements.name_result, statements.return_directly), 0.25),
    Change("assignments", (statements.toggle_increment,)),
    Change("assignments", (statements.split_assignment,)),
)


def outcomes(s: Snippet, rule: Rule, random: Random) -> Iterator[Snippet]:
    """The function after the rule, for each place where it applies, in random order."""
    options = [edits for node in s.nodes if (edits := rule(s, node))]
    random.shuffle(options)
    for edits in options:
        try:
            yield s.edited(edits)
        except SyntaxError:  # Such as a walrus, or an expression that needed its brackets.
            continue


def long_lines(s: Snippet, limit: int) -> int:
    return sum(len(line) > limit for line in s.text.split("\n"))


def tidied(s: Snippet, random: Random, most: int, line_length: int) -> tuple[Snippet, list[str]]:
    """The function after up to `most` harmless changes, and their topics."""
    topics: list[str] = []
    allowed = long_lines(s, line_length)
    changes = [change for change in CHANGES if random.random() < change.rate]
    for topic, rules, _ in random.sample(changes, len(changes)):
        results = (new for r in random.sample(rules, len(rules)) for new in outcomes(s, r, random))
        if new := next((n for n in results if long_lines(n, line_length) <= allowed), None):
            s = new
            topics.append(topic)
            if len(topics) == most:
                break
    return s, topics
