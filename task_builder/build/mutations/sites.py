"""Small changes that may be bugs. Each replaces one piece of text and leaves the rest as it is."""

from __future__ import annotations

import ast
import math
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import TypeVar

from task_builder.build.mutations.code import Code
from task_builder.build.mutations.sorts import SORTS
from task_builder.build.preparation.project import Function, Project
from task_builder.source.splicing import Edit, spliced
from task_builder.source.syntax import last_line
from whetstone.tasks.truth import Category

_Item = TypeVar("_Item")

_MAX_CHARS = 120
_TAUTOLOGY = re.compile(r"(?:^|[ (])([\w.]+) (?:=|[=!<>]=|[<>-]|is|in|or|and) \1\s*(?:[:)]|$)")
_PROSE_CALLS = frozenset({"warn", "warning", "debug", "info", "error", "exception", "print"})


@dataclass(frozen=True)
class Mutation:
    sort: str
    category: Category
    line: int
    start: int
    """An offset into the file's text, in characters."""
    old: str
    new: str
    """Except in an omission, both lie on one line. A dropped statement's `old` has its ending."""

    @property
    def edit(self) -> Edit:
        return Edit(self.start, self.start + len(self.old), self.new)

    @property
    def description(self) -> str:
        if not self.new.strip():
            return f"{self.sort}: `{self.old.strip()}` is missing"
        return f"{self.sort}: `{self.new}` should be `{self.old}`"


def mutated(text: str, mutations: Iterable[Mutation]) -> str:
    return spliced(text, (mutation.edit for mutation in mutations))


def mutations_in(
    text: str, function: ast.FunctionDef | ast.AsyncFunctionDef, lines: Set[int] | None = None
) -> list[Mutation]:
    """Every mutation of a function's body, or of its `lines`. It must be parsed from `text`."""
    code = Code(text, function)
    found = []
    for node in (function, *(inner for part in function.body for inner in behaviour_in(part))):
        if lines is not None and _lies_outside(node, lines):
            continue
        for name, (category, changes) in SORTS.items():
            for start, end, new in changes(node, code):
                old = text[start:end]
                is_small = len(old) <= _MAX_CHARS and "\n" not in old.rstrip() + new
                if is_small and old != new and not is_pointless(text, start, end, new):
                    found.append(Mutation(name, category, code.line_at(start), start, old, new))
    return [m for m in dict.fromkeys(found) if lines is None or m.line in lines]


def tested_mutations(project: Project, at_least: int = 1) -> list[tuple[Function, Mutation]]:
    """The mutations on lines that at least this many tests run."""
    found = []
    for function in project.functions:
        reach = project.survey.reach.get(function.path, {})
        lines = range(function.first_line, function.last_line + 1)
        if tested := {line for line in lines if reach.get(line, 0).bit_count() >= at_least}:
            mutations = mutations_in(project.text(function.path), function.node, tested)
            found += [(function, mutation) for mutation in mutations]
    return found


def shuffled(
    sites: Sequence[tuple[Function, Mutation]], chance: random.Random
) -> list[tuple[Function, Mutation]]:
    """Rare sorts come earlier, and each line comes once before any line comes twice."""
    sizes = Counter(mutation.sort for _, mutation in sites)
    order = sorted(sites, key=lambda site: chance.expovariate(1) * math.sqrt(sizes[site[1].sort]))
    uses: Counter[tuple[str, int]] = Counter()

    def turn(site: tuple[Function, Mutation]) -> int:
        uses[site[0].path, site[1].line] += 1
        return uses[site[0].path, site[1].line]

    return sorted(order, key=turn)


def sorts_alike(
    items: Sequence[_Item], mutation_of: Callable[[_Item], Mutation], chance: random.Random
) -> list[_Item]:
    """In a random order, in which each sort is as likely to come first as any other."""
    sizes = Counter(mutation_of(item).sort for item in items)
    return sorted(items, key=lambda item: chance.expovariate(1) * sizes[mutation_of(item).sort])


def behaviour_in(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes whose right form can be worked out: not messages, annotations or assertions."""
    if isinstance(node, ast.JoinedStr | ast.Raise | ast.Assert | ast.pattern | ast.arg):
        return
    call = node.value if isinstance(node, ast.Expr) else node
    callee = call.func if isinstance(call, ast.Call) else None
    if getattr(callee, "attr", getattr(callee, "id", "")) in _PROSE_CALLS:
        return
    yield node
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from behaviour_in(child)


def _lies_outside(node: ast.AST, lines: Set[int]) -> bool:
    return isinstance(node, ast.expr | ast.stmt) and lines.isdisjoint(
        range(node.lineno, last_line(node) + 1)
    )


def is_pointless(text: str, start: int, end: int, new: str) -> bool:
    """A line such as `x = x` or `a == a` would point at itself."""
    line = (
        text[text.rfind("\n", 0, start) + 1 : start]
        + new
        + text[end : end + 200].partition("\n")[0]
    )
    return bool(new and _TAUTOLOGY.search(line))
