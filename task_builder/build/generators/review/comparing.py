"""Compares the old and new code of a diff, as a script can. The panel's reviewers do no more."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Set
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

from unidiff.patch import Hunk, PatchSet

from task_builder.build.generators.harmless.modules import WORD
from task_builder.mining.commits.roles import Role, role_of
from task_builder.source.syntax import parsed_or_empty

Reading: TypeAlias = Callable[[ast.AST, Set[str]], Iterator[str]]
"""The facts that one node shows. It is given the names that both versions have."""

_MOST_DIFFERENCES = 4
_STRAY_LINES = range(3)
# Tidying a loop, a test or a string gains and loses these.
_IDIOMS = frozenset({"append", "add", "any", "all", "format", "isinstance", "list", "set", "dict"})


class Suspect(NamedTuple):
    differences: int
    file: str
    line: int


def calls_and_constants(node: ast.AST, names: Set[str]) -> Iterator[str]:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            yield f"{name}()"
        case ast.Constant(value):
            yield repr(value)


def operations(node: ast.AST, names: Set[str]) -> Iterator[str]:
    """What is done to what, in a form that restyling a condition or a loop leaves the same."""
    shape = partial(_shape, names)
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), given, named) if name not in _IDIOMS:
            shapes = [*map(shape, given), *(f"{k.arg}={shape(k.value)}" for k in named)]
            yield f"{name}({shapes[name == 'range' and shapes[:1] == ['0'] :]})"
        case ast.BinOp(left, sign, right) | ast.AugAssign(left, sign, right):
            if not isinstance(getattr(left, "value", None), str):
                yield f"{shape(left)} {type(sign).__name__} {shape(right)}"
        case ast.Compare(first, signs, rest):
            for test, (left, right) in zip(signs, pairwise([first, *rest]), strict=True):
                yield from _boundary(shape(left), test, shape(right))
        case ast.Subscript(_, ast.Slice(lower, upper)):
            yield f"[{shape(lower).replace('_', '0')}:{shape(upper)}]"
        case ast.Subscript(owner, index):
            yield f"{shape(owner)}[{shape(index)}]"
        case ast.Assign([ast.Attribute() as target], ast.Constant() as value):
            yield f"{shape(target)} = {shape(value)}"
        case ast.Break():
            yield "break"


def _shape(names: Set[str], part: ast.AST | None) -> str:
    match part:
        case ast.Name(name) if name in names:
            return name
        case ast.Constant(value) if not isinstance(value, str):
            return repr(value)
        case ast.Attribute(owner, name):
            return f"{_shape(names, owner)}.{name}"
    return "_"


def _boundary(left: str, sign: ast.cmpop, right: str) -> Iterator[str]:
    """The same for a comparison, its mirror image and its opposite."""
    if isinstance(sign, ast.Gt | ast.LtE):
        left, right = right, left
    if isinstance(sign, ast.Is | ast.IsNot):
        yield f"{left} is {right}"
    elif isinstance(sign, ast.Lt | ast.GtE | ast.Gt | ast.LtE):
        yield f"{right} < {int(left) + 1}" if left.isdecimal() else f"{left} < {right}"


def facts_of(text: str, reading: Reading, names: Set[str]) -> dict[str, int]:
    """Each with the first line that shows it, counted from 0. Stray lines at the ends are cut."""
    lines = text.split("\n")
    for cut, skipped in product(_STRAY_LINES, _STRAY_LINES):
        kept = "\n".join(lines[skipped : len(lines) - cut])
        opening = "if 1:" if kept.lstrip("\n")[:1].isspace() else ""
        if (tree := parsed_or_empty(f"{opening}\n{kept}")).body:
            nodes = [node for node in ast.walk(tree) if getattr(node, "lineno", 0) > 1]
            rows = [(node.lineno + skipped - 2, node) for node in nodes]  # type: ignore[attr-defined]
            rows.sort(key=lambda row: -row[0])
            return {fact: row for row, node in rows for fact in reading(node, names)}
    return {}


def gives_itself_away(old: str, clean: str, faulty: str) -> bool:
    """Whether a fault in a function's new text changes what a reading of it finds."""
    names = shared_names(old, clean)
    return any(
        facts_of(clean, reading, names).keys() != facts_of(faulty, reading, names).keys()
        for reading in READINGS
    )


def shared_names(old: str, new: str) -> set[str]:
    return set(WORD.findall(old)).intersection(WORD.findall(new))


def suspect_in(diff: str, reading: Reading) -> Suspect | None:
    """The added line whose hunk differs least from the old code, without being the same."""
    found = (
        Suspect(differences, patch.path, line)
        for patch in PatchSet(diff)
        if role_of(patch.path) is not Role.TEST
        for hunk in patch
        for differences, line in _suspects(hunk, reading)
    )
    return min(found, default=None)


def _suspects(hunk: Hunk, reading: Reading) -> Iterator[tuple[int, int]]:
    old, new = list(hunk.source_lines()), list(hunk.target_lines())
    texts = ["".join(line.value for line in side) for side in (old, new)]
    before, after = (facts_of(text, reading, shared_names(*texts)) for text in texts)
    gained, lost = _rows(after, before), _rows(before, after)
    added = [line for line in new if line.is_added]
    if before and added and 0 < len(gained + lost) <= _MOST_DIFFERENCES:
        like = new[gained[0]] if gained else old[lost[0]]
        line = max(added, key=lambda line: SequenceMatcher(None, line.value, like.value).ratio())
        yield len(gained + lost), line.target_line_no or 0


def _rows(facts: Mapping[str, int], others: Mapping[str, int]) -> list[int]:
    return sorted(row for fact, row in facts.items() if fact not in others)


READINGS: tuple[Reading, ...] = (calls_and_constants, operations)
