"""Which annotations a complaint of the type checker is about."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator

from ..analysis.source import Function, Source, last_name, parameters
from .checker import Complaint
from .facts import RESULT

Slot = tuple[int, str]
"""The line of a `def`, and a parameter's name or RESULT."""

_ABOUT_THE_RESULT = frozenset(
    {"invalid-explicit-return", "invalid-implicit-return"}
    | {"invalid-generator-return-type", "invalid-yield"}
)
_ABOUT_A_VALUE = frozenset(
    {"missing-attribute", "missing-union-attribute", "not-callable", "not-iterable"}
    | {"not-subscriptable", "unsupported-operator", "invalid-argument-type", "invalid-await"}
    | {"no-matching-overload", "invalid-context-manager", "index-out-of-bounds"}
)
_ABOUT_A_SIGNATURE = frozenset(
    {"invalid-parameter-default", "invalid-type-form", "invalid-type-arguments"}
    | {"unresolved-reference", "invalid-syntax-in-forward-annotation"}
)


def blamed(source: Source, complaint: Complaint, judged: Collection[Slot]) -> set[Slot]:
    """`source` was written by `ast.unparse`, so each statement's head lies on one line."""
    around = [f for f in source.functions if f.lineno <= complaint.line <= (f.end_lineno or 0)]
    text = source.lines[complaint.line - 1]
    if around and around[-1].lineno == complaint.line:
        column = len(text[: complaint.start].encode())
        is_counted = complaint.rule in _ABOUT_A_SIGNATURE | _ABOUT_THE_RESULT
        return {_in_signature(around[-1], column)} if is_counted else set()
    if complaint.rule not in _ABOUT_A_VALUE | _ABOUT_THE_RESULT:
        return set()
    words = set(re.findall(r"(?<![.\w])\w+", text[complaint.start : complaint.end]))
    slots = {(f.lineno, name) for f in around for name in _origins(source, f, words)}
    if around and complaint.rule in _ABOUT_THE_RESULT:
        slots.add((around[-1].lineno, RESULT))
    return slots.intersection(judged) or set(_receivers(source, complaint))


def _in_signature(function: Function, column: int) -> Slot:
    if function.returns and column >= function.returns.col_offset:
        return function.lineno, RESULT
    before = [given.arg for given in parameters(function) if given.col_offset <= column]
    return function.lineno, before[-1] if before else RESULT


def _origins(source: Source, function: Function, names: set[str]) -> set[str]:
    """The parameters among these variables, or else those that they were made from."""
    given = {parameter.arg for parameter in parameters(function)} - {"self", "cls"}
    flows = [
        (_names(source, target), _names(source, value))
        for node in source.within(function)
        for target in getattr(node, "targets", [getattr(node, "target", None)])
        if target and (value := getattr(node, "value", getattr(node, "iter", None)))
    ]
    while not names & given:
        earlier = names.union(*(read for written, read in flows if written & names))
        if earlier == names:
            break
        names = earlier
    return names & given


def _names(source: Source, node: ast.AST) -> set[str]:
    return {inner.id for inner in source.within(node) if isinstance(inner, ast.Name)}


def _receivers(source: Source, complaint: Complaint) -> Iterator[Slot]:
    """The parameter that refuses an argument, if its function is in this file."""
    place = complaint.line, complaint.start
    for call in source.every(ast.Call) if complaint.rule == "invalid-argument-type" else ():
        given: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
        for position, argument in enumerate(given):
            if (argument.lineno, argument.col_offset) != place:
                continue
            for function in source.functions:
                names = [p.arg for p in parameters(function)[source.is_method(function) :]]
                if function.name == last_name(call.func) and names:
                    name = getattr(argument, "arg", None) or names[min(position, len(names) - 1)]
                    yield function.lineno, name
