"""The mutants by which a function's grade is measured.

They are the bugs that a repair may plant, and three cruder sorts which leave no statement without
a mutant, so that code which nothing checks counts against a task.
"""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from task_builder.build.mutations.code import Code
from task_builder.build.mutations.sites import Mutation, behaviour_in, mutations_in
from task_builder.build.preparation.project import Function
from task_builder.source.splicing import Edit, spliced
from task_builder.source.syntax import parsed

MOST_MUTANTS = 40
_PROSE_CHARS = 30
_UNORDERED = re.compile(r"(\bin |\bexcept |isinstance\(.*, ?)\($")
_DROPPABLE = (ast.Return, ast.Raise, ast.AugAssign, ast.Delete, ast.Continue, ast.Break)


class Mutant(NamedTuple):
    line: int
    file: str
    """The text of its whole file."""
    text: str
    """The function's own lines."""


def own_lines(text: str, function: Function) -> str:
    lines = text.removeprefix("\ufeff").split("\n")
    return "\n".join(lines[function.first_line - 1 : function.last_line]) + "\n"


def mutants_of(text: str, function: Function) -> list[Mutant]:
    code = Code(text, function.node)
    planted = [
        m.edit
        for m in mutations_in(text, function.node)
        if m.sort != "dropped statement" and not _is_likely_harmless(m, text)
    ]
    changes = list(dict.fromkeys([*planted, *_crude_changes(code)]))
    random.Random(function.key).shuffle(changes)
    mutants: list[Mutant] = []
    for start, end, new in changes:
        # Every line keeps its number.
        filler = "\n" * (text.count("\n", start, end) - new.count("\n"))
        file = spliced(text, [Edit(start, end, new + filler)])
        mutant = Mutant(code.line_at(start), file, own_lines(file, function))
        if len(mutants) < MOST_MUTANTS and _parses(mutant.text):
            mutants.append(mutant)
    return mutants


def _is_likely_harmless(mutation: Mutation, text: str) -> bool:
    """No input tells these from the original in most code, so they would say nothing of a grade."""
    before = text[text.rfind("\n", 0, mutation.start) + 1 : mutation.start]
    if mutation.sort == "swapped values":
        return bool(_UNORDERED.search(before))
    return mutation.sort == "truthiness for None" or mutation.new in ("extend", "search")


def _crude_changes(code: Code) -> Iterator[Edit]:
    for node in (inner for part in code.function.body for inner in ast.walk(part)):
        if _has_an_effect(node):
            yield code.replacing(node, "pass")  # type: ignore[arg-type]
    for node in (inner for part in code.function.body for inner in behaviour_in(part)):
        if isinstance(node, ast.If | ast.IfExp):
            yield code.replacing(node.test, f"not ({code.of(node.test)})")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            line = code.line(node.lineno)
            is_inert = code.of(node) == line.strip() or f"cast({code.of(node)}" in line
            if len(node.value) < _PROSE_CHARS and not is_inert and node.value[:1] != "Q":
                yield code.replacing(node, repr(f"Q{node.value[1:]}"))


def _has_an_effect(node: ast.AST) -> bool:
    match node:
        case ast.Return(None) | ast.Return(ast.Constant(None)):
            return False
        case ast.Expr(value):
            return any(behaviour_in(node)) and not isinstance(value, ast.Constant)
        case ast.Assign([ast.Attribute() | ast.Subscript()]):
            return True
    return isinstance(node, _DROPPABLE)


def _parses(lines: str) -> bool:
    try:
        parsed(f"if 1:\n{lines}" if lines[0].isspace() else lines)
    except SyntaxError:
        return False
    return True
