"""Omissions: a branch, step or term is left out, and has to be written again.

A mutation of `sorts.py` can be undone by trying small changes until the tests pass. An omission
takes information away, so it is allowed only where the rest of the file still holds its words.
"""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from task_builder.build.mutations.code import Code
from task_builder.build.mutations.sites import Mutation, behaviour_in, is_pointless
from task_builder.source.splicing import Edit
from task_builder.source.syntax import Function, last_line

Found = Iterable[tuple[int, Edit]]
"""Each edit, after the line that must run for it to matter."""

_TOKENS_LOST = range(3, 51)
# Searches over templates find most omissions of up to 15 tokens, and two short ones more easily.
_TOKENS_OF_A_TEMPLATE = 4
_LEAST_BEYOND_TEMPLATES = 14
_STEPS_LEFT_OUT = (2, 3)
_MOST_LINES = 12
_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*|\w+|\S""")
_COMMON_WORDS = frozenset(
    {"", *map(str, range(13)), *keyword.kwlist, *dir(builtins)}.union(
        *map(dir, (str, list, dict, set))
    )
)
_COMPOUND = (ast.For, ast.While, ast.Try, ast.If)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)


def omissions_in(text: str, function: Function) -> list[Mutation]:
    """The function must be parsed from `text`."""
    code, found = Code(text, function), []
    for node in (function, *(inner for part in function.body for inner in behaviour_in(part))):
        for sort, omit in OMISSIONS.items():
            for line, (start, end, new) in omit(node, code):
                old = text[start:end]
                is_fit = old.count("\n") <= _MOST_LINES and not is_pointless(text, start, end, new)
                if is_fit and _can_be_worked_out(old, new, text, code):
                    found.append(Mutation(sort, "logic_error", line, start, old, new))
    return list({mutation.edit: mutation for mutation in found}.values())


def is_omission(mutation: Mutation) -> bool:
    return mutation.sort in OMISSIONS


def tokens_lost(omission: Mutation) -> int:
    return (_tokens(omission.old) - _tokens(omission.new)).total()


def are_beyond_a_search(omissions: Iterable[Mutation]) -> bool:
    """Whether they leave out more, together, than a search could put back."""
    beyond = (tokens_lost(each) - _TOKENS_OF_A_TEMPLATE for each in omissions)
    return sum(max(0, count) for count in beyond) >= _LEAST_BEYOND_TEMPLATES


def is_large(mutation: Mutation) -> bool:
    return is_omission(mutation) and are_beyond_a_search([mutation])


def _can_be_worked_out(old: str, new: str, text: str, code: Code) -> bool:
    """A variable that only the lost code uses could have any name."""
    lost = _tokens(old) - _tokens(new)
    whole = _tokens(text)
    return lost.total() in _TOKENS_LOST and all(
        whole[token] > count or token in code.variables
        for token, count in lost.items()
        if token not in _COMMON_WORDS and _is_word(token)
    )


@lru_cache(maxsize=1024)
def _tokens(text: str) -> Counter[str]:
    """A string stands as its content after one mark, whichever quotes it has."""
    found = (token for token in _TOKEN.findall(text) if token[0] != "#")
    return Counter(
        (token[1:-1] and f"'{token[1:-1]}") if token[0] in "'\"" else token for token in found
    )


def _is_word(token: str) -> bool:
    """A string of one character is not, since a failing call shows it."""
    return len(token) > 2 if token.startswith("'") else token[0].isalnum() or token[0] == "_"


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for name in ("body", "orelse"):
        if isinstance(block := getattr(node, name, None), list):
            yield [
                s
                for s in block
                if not isinstance(getattr(s, "value", None), ast.Constant)
                or not isinstance(s, ast.Expr)
            ]


def _is_alone(statement: ast.stmt, code: Code) -> bool:
    """Whether no other code shares its lines."""
    rest = code.text[code.end(statement) : code.line_start(last_line(statement) + 1)].strip()
    return not code.margin(statement).strip() and rest[:1] in ("", "#")


def _without(statement: ast.stmt, code: Code, until: ast.stmt | None = None) -> Edit:
    """A blank line goes with it, where one would otherwise be left to mark the place."""
    first, last = statement.lineno, last_line(until or statement)
    above = code.line(first - 1).strip()
    is_spaced = last < code.function.body[-1].lineno and not code.line(last + 1).strip()
    return code.replacing_lines(first, last + (is_spaced and above[-1:] in ("", ":")), "")


def _missing_branch(node: ast.AST, code: Code) -> Found:
    for block in _blocks(node):
        for statement in block if len(block) > 1 else ():
            match statement:
                case ast.If(_, body, []) if _is_alone(statement, code) and _has_an_effect(body):
                    yield body[0].lineno, _without(statement, code)


def _missing_case(node: ast.AST, code: Code) -> Found:
    """An `elif` or an `else` of a choice."""
    if not (isinstance(node, ast.If) and node.orelse):
        return
    first, body = node.orelse[0], node.orelse
    if isinstance(first, ast.If) and code.of(first).startswith("elif"):
        body = first.body
    if _has_an_effect(body):
        yield (
            body[0].lineno,
            code.replacing_lines(last_line(node.body[-1]) + 1, last_line(body[-1]), ""),
        )


def _has_an_effect(block: list[ast.stmt]) -> bool:
    return any(isinstance(s, ast.Raise) or any(behaviour_in(s)) for s in block)


def _missing_step(node: ast.AST, code: Code) -> Found:
    for block in _blocks(node):
        for statement in block if len(block) > 1 else ():
            if _is_an_update(statement) and _is_alone(statement, code):
                yield statement.lineno, _without(statement, code)


def _missing_steps(node: ast.AST, code: Code) -> Found:
    """A loop, or a few statements in a row, where the rest still runs without them."""
    for block in _blocks(node):
        runs = [block[at : at + n] for n in _STEPS_LEFT_OUT for at in range(len(block) - n + 1)]
        runs += [[statement] for statement in block if isinstance(statement, _COMPOUND)]
        for run in runs:
            is_inner = len(run) < len(block) and not isinstance(run[-1], ast.Return)
            if is_inner and all(_is_alone(s, code) for s in run) and not _is_needed(run, code):
                yield run[0].lineno, _without(run[0], code, run[-1])


def _is_needed(run: list[ast.stmt], code: Code) -> bool:
    """Whether it defines something that later code reads, which would then only crash."""
    first, last = run[0].lineno, last_line(run[-1])
    own = {name for name, line in code.variables.items() if first <= line <= last}
    names = (n for n in ast.walk(code.function) if isinstance(n, ast.Name) and n.lineno > last)
    defines = (isinstance(n, _DEFINITIONS) for statement in run for n in ast.walk(statement))
    return any(name.id in own for name in names) or any(defines)


def _is_an_update(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)], value):
            return any(isinstance(n, ast.Name) and n.id == name for n in ast.walk(value))
        case ast.Expr(ast.Call()):
            return any(behaviour_in(statement))
        case ast.Assign([ast.Attribute() | ast.Subscript()]) | ast.AugAssign() | ast.Delete():
            return True
    return False


def _missing_test(node: ast.AST, code: Code) -> Found:
    """What an `if` or a `try` guarded now runs unguarded."""
    match node:
        case ast.If(_, body, []) | ast.Try(body, [_], [], []):
            last = body[-1]
            leaves = isinstance(last, ast.Return | ast.Raise | ast.Continue | ast.Break)
            is_elif = code.of(node).startswith("elif")
            if body[0].lineno == node.lineno or is_elif or (leaves and isinstance(node, ast.If)):
                return
            outer, inner = code.margin(node), code.margin(body[0])
            kept = code.text[code.line_start(body[0].lineno) : code.line_start(last_line(last) + 1)]
            if '"""' not in kept and "'''" not in kept and not inner.strip():
                new = re.sub(rf"(?m)^{inner}", outer, kept)
                line = node.handlers[0].body[0].lineno if isinstance(node, ast.Try) else node.lineno
                yield line, code.replacing_lines(node.lineno, last_line(node), new)


def _missing_alternative(node: ast.AST, code: Code) -> Found:
    if isinstance(node, ast.IfExp):
        for kept in (node.body, node.orelse):
            yield from _reduced(node, kept, code)


def _missing_filter(node: ast.AST, code: Code) -> Found:
    if isinstance(node, ast.comprehension) and len(node.ifs) == 1:
        [test] = node.ifs
        if code.text[code.end(node.iter) : code.start(test)].strip() == "if":
            yield test.lineno, Edit(code.end(node.iter), code.end(test), "")


def _missing_clause(node: ast.AST, code: Code) -> Found:
    if isinstance(node, ast.BoolOp):
        for left, right in pairwise(node.values):
            if code.text[code.end(left) : code.start(right)].strip() in ("and", "or"):
                yield right.lineno, Edit(code.end(left), code.end(right), "")
                yield left.lineno, Edit(code.start(left), code.start(right), "")


def _missing_term(node: ast.AST, code: Code) -> Found:
    if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Mod):
        for kept in (node.left, node.right):
            if isinstance(kept, (*_ATOMS, ast.BinOp)):
                yield from _reduced(node, kept, code)


def _missing_operation(node: ast.AST, code: Code) -> Found:
    match node:
        case ast.Subscript(kept, ast.Slice(), ast.Load()):
            yield from _reduced(node, kept, code)
        case ast.Call(ast.Attribute(kept, name), [_, *_]) if name in _SAME_SORT_METHODS:
            yield from _reduced(node, kept, code)
        case ast.Call(ast.Name(name), [_, _, *_] as given) if name in _SAME_SORT_FUNCTIONS:
            for kept in given:
                if not isinstance(kept, ast.Constant | ast.Starred):
                    yield from _reduced(node, kept, code)
        case ast.Call(ast.Attribute(ast.Name("re"), "sub"), [_, _, kept]):
            yield from _reduced(node, kept, code)


def _missing_call(node: ast.AST, code: Code) -> Found:
    """A value is returned or stored as it is, without the call that it should go through."""
    match node:
        case ast.Return(ast.Call(_, given) as call) | ast.Assign(_, ast.Call(_, given) as call):
            for kept in given if len(given) + len(call.keywords) > 1 else ():
                if isinstance(kept, _ATOMS) and not code.of(call.func).endswith("isinstance"):
                    yield from _reduced(call, kept, code)


def _reduced(node: ast.expr, kept: ast.expr, code: Code) -> Found:
    # Over several lines it may rest on brackets that would go.
    if "\n" not in code.of(kept):
        yield node.lineno, code.replacing(node, code.of(kept))


_SAME_SORT_METHODS = frozenset(
    {"replace", "strip", "lstrip", "rstrip", "ljust", "rjust", "zfill", "translate", "union"}
)
_SAME_SORT_FUNCTIONS = frozenset({"min", "max", "round"})

OMISSIONS: dict[str, Callable[[ast.AST, Code], Found]] = {
    "missing steps": _missing_steps,
    "missing branch": _missing_branch,
    "missing case": _missing_case,
    "missing step": _missing_step,
    "missing test": _missing_test,
    "missing alternative": _missing_alternative,
    "missing filter": _missing_filter,
    "missing clause": _missing_clause,
    "missing term": _missing_term,
    "missing operation": _missing_operation,
    "missing call": _missing_call,
}
