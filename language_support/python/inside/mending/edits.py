"""The changes that a search tries."""

from __future__ import annotations

import ast
import io
import textwrap
import tokenize
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations, zip_longest
from typing import Any

from .drafts import Draft, Edit

_ALIKE = (
    "< <= > >= == !=, + - * / // %, | &, = += -=, and or, True False None, break continue, min max,"
    " any all, startswith endswith, strip lstrip rstrip, find rfind, lower upper, keys values,"
    " split rsplit, partition rpartition, ljust rjust, floor ceil, match search, append extend,"
    " sorted list, reversed iter"
)
_OTHERS = {
    word: [other for other in group if other != word]
    for group in map(str.split, _ALIKE.split(","))
    for word in group
} | {"not": [""], "is": ["is not"], "in": ["not in"], "if": ["if not"], "while": ["while not"]}
_WRAPPERS = (
    *("{} + 1", "{} - 1", "not {}", "-{}", "{} is None", "{} is not None", "{}[1:]", "{}[:-1]"),
    *(f"{name}({{}})" for name in ("abs", "sorted", "reversed", "list", "tuple", "int", "str")),
    *(f"{{}}.{name}()" for name in ("strip", "lstrip", "rstrip", "lower", "upper", "copy")),
    *("bool({})", "set({})", "max({}, 0)", "max(1, {})", "{} or None"),
)
_VALUES = ("None", "True", "False", "0", "''", "[]")
_UPDATES = ("+= 1", "-= 1", "= None", "= True", "= False", "= 0")
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Return, ast.Raise, ast.Delete, ast.Break, ast.Continue)
_MOST_OF_A_SORT = 8


def token_edits(draft: Draft) -> Iterator[Edit]:
    """Each changes one operator, number, keyword or name."""
    first = draft.function.body[0].lineno
    for token in tokenize.generate_tokens(io.StringIO(draft.text).readline):
        word, others = token.string, _OTHERS.get(token.string, [])
        if word.isdecimal():
            others = [str(int(word) + 1), str(int(word) - 1)]
        elif word in draft.variables:
            others = [name for name in draft.variables if name != word]
        for other in others if token.start[0] >= first else ():
            yield Edit(token.start[0], draft.offset(*token.start), draft.offset(*token.end), other)


def expression_edits(draft: Draft) -> Iterator[Edit]:
    """Each wraps, swaps or extends an expression."""
    tests = _tests(draft)
    for node in draft.nodes:
        for new in _forms(node, draft):
            yield Edit(node.lineno, *draft.span(node), new)
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            old = draft.of(node.test)
            for test in tests:
                for word in ("and", "or"):
                    yield Edit(node.test.lineno, *draft.span(node.test), f"({old}) {word} {test}")
        if isinstance(node, ast.comprehension):
            end, target = draft.span(node.iter)[1], draft.of(node.target)
            for test in (target, f"{target} is not None", f"{target}.strip()"):
                yield Edit(node.iter.lineno, end, end, f" if {test}")
        members = [*getattr(node, "elts", ()), *(node.args if isinstance(node, ast.Call) else ())]
        members += [node.body, node.orelse] if isinstance(node, ast.IfExp) else []
        for one, other in pairwise(members):
            (start, left), (right, end) = draft.span(one), draft.span(other)
            new = draft.of(other) + draft.text[left:right] + draft.of(one)
            yield Edit(one.lineno, start, end, new)


def _forms(node: Any, draft: Draft) -> Iterator[str]:
    is_read = isinstance(getattr(node, "ctx", None), ast.Load)
    is_variable = isinstance(node, ast.Name) and node.id in draft.variables
    is_value = is_variable or isinstance(node, ast.Attribute | ast.Subscript)
    if (is_read and is_value) or isinstance(node, ast.Call | ast.BinOp):
        old = f"({draft.of(node)})"
        yield from (f"({wrapper.format(old)})" for wrapper in _WRAPPERS)
        for name in draft.variables[:_MOST_OF_A_SORT]:
            yield from (f"({old} {sign} {name})" for sign in ("+", "-", "*", "or"))
    if isinstance(node, ast.Call) and (node.args or node.keywords):
        for name in draft.variables[:_MOST_OF_A_SORT]:
            yield f"{draft.of(node)[:-1].rstrip().rstrip(',')}, {name}={name})"


def statement_edits(draft: Draft, donors: Sequence[Draft], values: Sequence[str]) -> Iterator[Edit]:
    """Each drops, moves, guards or adds a statement. It may copy one from `donors`."""
    tests, names = _tests(draft), draft.variables[:_MOST_OF_A_SORT]
    values = [*dict.fromkeys([*values, *_VALUES])]
    exits = ["continue", "break", *(f"return {value}" for value in (*names[:2], *values))]
    added = [text for donor in (draft, *donors) for text in _statements(donor, draft)][:40]
    added += [f"{name} {update}" for name in names for update in _UPDATES]
    added += [f"{a}.append({b})" for a, b in permutations(names[:5], 2)]
    added += [f"{a}, {b} = {b}, {a}" for a, b in combinations(names[:4], 2)]
    added += [f"if {test}: {leaving}" for test in tests for leaving in exits]
    for block in _blocks(draft):
        for statement, following in zip_longest(block, block[1:]):
            line, margin = statement.lineno, " " * statement.col_offset
            start, end = draft.offset(line), draft.offset(statement.end_lineno + 1)
            old = draft.text[start:end]
            yield Edit(line, start, end, f"{margin}pass\n")
            if following:
                last = draft.offset(following.end_lineno + 1)
                yield Edit(line, start, last, draft.text[end:last] + old)
            inner = textwrap.indent(old, " ")
            yield from (Edit(line, start, end, f"{margin}if {test}:\n{inner}") for test in tests)
            for leaving in ("pass", *exits):
                yield Edit(
                    line, start, end, f"{margin}try:\n{inner}{margin}except Exception: {leaving}\n"
                )
            for new in (textwrap.indent(f"{text}\n", margin) for text in added):
                yield Edit(line, start, start, new)
                if not (following or isinstance(statement, ast.Return | ast.Raise)):
                    yield Edit(line, end, end, new)


def _tests(draft: Draft) -> list[str]:
    """Those that the function has already, and the usual ones on its variables."""
    own = [draft.of(node.test) for node in draft.nodes if isinstance(node, ast.If | ast.IfExp)]
    forms = "not {}", "{} is None", "{}", "{} < 0"
    usual = [form.format(name) for form in forms for name in draft.variables[:4]]
    return [*dict.fromkeys([*(f"({test})" for test in own[:4]), *usual])]


def _blocks(draft: Draft) -> Iterator[list[Any]]:
    for node in (draft.function, *draft.nodes):
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, name, None), list):
                yield [statement for statement in block if not _is_prose(statement)]


def _is_prose(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _statements(donor: Draft, draft: Draft) -> Iterator[str]:
    """The donor's short statements, where the draft has every variable that they need."""
    foreign = set(donor.variables).difference(draft.variables)
    for node in donor.nodes:
        if isinstance(node, (*_SIMPLE, ast.Expr, ast.If)) and not _is_prose(node):
            used = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
            if (node.end_lineno or 0) - node.lineno < 4 and foreign.isdisjoint(used):
                yield ast.unparse(node)
