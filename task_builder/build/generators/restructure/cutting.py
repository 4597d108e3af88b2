"""Cuts a new function out of a caller that has a body written into it, at other places.

The new function holds most of that body and some of the caller's own work. So no arguments make
the one function act as the other.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, combinations
from random import Random
from typing import NamedTuple

from task_builder.build.generators.harmless.snippets import SCOPES, Snippet, shifted
from task_builder.build.generators.inlining.calls import bound_names
from task_builder.build.generators.inlining.returns import falls_through
from task_builder.panel.cutting.liveness import NONE, Exits, Liveness, blocks, written
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

_MOST_TAKEN = 24
_FLAG, _ANSWER = "is_settled", "verdict"
_MOST_PARAMETERS, _MOST_RESULTS = 5, 3
_EFFECT = "effect"
# The work that cannot be passed in as an argument, or done to a result.
_STATEMENTS = frozenset({"If", "For", "While", "Try", "With", "Raise", "AugAssign", _EFFECT})
_PLUMBING = (ast.Name, ast.Assign, ast.Return, ast.Tuple, ast.keyword, ast.expr_context, ast.Pass)
_TIED_TO_A_FRAME = (
    *SCOPES,
    *(ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFor, ast.AsyncWith, ast.Import, ast.ImportFrom),
)


class Cut(NamedTuple):
    function: str
    caller: str
    is_method: bool


def operations(nodes: Iterable[ast.AST]) -> Counter[str]:
    """What some code does, whatever its order and its variables."""
    found: Counter[str] = Counter()
    for node in (inner for each in nodes for inner in ast.walk(each)):
        match node:
            case ast.Expr() | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                found[_EFFECT] += 1
            case ast.Attribute(_, name):
                found[f".{name}"] += 1
            case ast.Constant(value):
                found[repr(value)] += 1
            case ast.stmt() | ast.expr() if not isinstance(node, _PLUMBING):
                found[type(node).__name__] += 1
    return found


def cuts(
    s: Snippet, caller: Snippet, name: str, untested: Collection[str], chance: Random
) -> Iterator[Cut]:
    """`s` is `caller` with the body in it. No line that is among `untested` leaves the caller.

    Those that leave some of the body behind come first, since no function then holds all of it.
    """
    own = {line.strip() for line in caller.lines}
    lines = {n.lineno: s.line(n.lineno).strip() for n in s.nodes if isinstance(n, ast.stmt)}
    before, whole = operations(caller.body), operations(s.body)
    body, ranked = (whole - before).total(), []
    for run, held in runs(s):
        rest = whole - held
        taken, left = before - rest, (rest - before).total()
        if not _STATEMENTS & taken.keys() or taken.total() > _MOST_TAKEN or 3 * left > body:
            continue
        inside = {text for n, text in lines.items() if run[0].lineno <= n <= last_line(run[-1])}
        if not inside <= own and inside.isdisjoint(untested):
            ranked.append(((not left, run == s.body, taken.total() * (1 + chance.random())), run))
    ranked.sort(key=lambda each: each[0])
    return filter(None, (cut_out(s, run, name) for _, run in ranked))


def runs(s: Snippet) -> Iterator[tuple[list[ast.stmt], Counter[str]]]:
    """Each run of neighbouring statements, with its operations."""
    statements = (node for node in s.nodes if isinstance(node, ast.stmt) and s.is_own(node))
    for block in (s.body, *(block for node in statements for block in blocks(node))):
        sums = list(accumulate((operations([node]) for node in block), initial=Counter[str]()))
        for first, end in () if s.is_elif(block[0]) else combinations(range(len(sums)), 2):
            yield block[first:end], sums[end] - sums[first]


def cut_out(s: Snippet, run: Sequence[ast.stmt], name: str) -> Cut | None:
    """None where the code might then behave differently."""
    flow, variables = Liveness(), bound_names(s)
    unset = flow.before(s.body, NONE, Exits())
    nodes = [node for statement in run for node in ast.walk(statement)]
    set_here = written(*run)
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    is_last = run[-1] is s.body[-1] or not falls_through(run)
    results = set_here & flow.after[run[-1]] if not is_last else NONE
    # The caller then has to be told whether to return.
    is_flagged = bool(returns) and not is_last
    needed = Liveness().before(run, results, Exits()) & variables
    shared = {n.id for n in s.everything if isinstance(n, ast.Name) and not s.is_own(n)}
    if (
        any(_is_tied(s, node, nodes) for node in nodes)
        or any(isinstance(node, ast.Global | ast.Nonlocal) for node in s.everything)
        or (is_flagged and (len(results) > 1 or s.words & {_FLAG, _ANSWER}))
        or not (returns or falls_through(run))
        or set_here & (shared | flow.exits[run[0]].raised)
    ):
        return None
    order = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
    is_method = "self" in needed - set_here and s.indent(s.function) != ""
    given = [each for each in order if each in needed and not (is_method and each == "self")]
    returned = ", ".join(each for each in order if each in results)
    if len(given) > _MOST_PARAMETERS or len(results) > _MOST_RESULTS:
        return None
    first, last = run[0].lineno, last_line(run[-1])
    while s.line(first - 1).lstrip().startswith("#"):
        first -= 1
    margin = s.indent(s.function) * is_method
    body, indent = s.of_lines(first, last), s.indent(run[0])
    call = f"{'self.' * is_method}{name}({', '.join(given)})"
    if is_flagged and not results and all(_is_never_none(node.value) for node in returns):
        body += f"\n{indent}return None"
        calling = [f"{_ANSWER} = {call}", f"if {_ANSWER} is not None:", f"{s.step}return {_ANSWER}"]
    elif is_flagged:
        flagged = s.edited(edit for node in returns for edit in _with_a_flag(s, node))
        body = f"{flagged.of_lines(first, last)}\n{indent}return False, {returned or None}"
        answer = returned or _ANSWER
        calling = [f"{_FLAG}, {answer} = {call}", f"if {_FLAG}:", f"{s.step}return {answer}"]
    elif results:
        body, calling = f"{body}\n{indent}return {returned}", [f"{returned} = {call}"]
    else:
        calling = ["return " * bool(returns) + call]
    head = f"{margin}def {name}({', '.join(['self'] * is_method + given)}):"
    function = f"{head}\n{shifted(body, indent, margin + s.step)}\n"
    caller = s.edited(s.swap_lines(first, last, *(indent + line for line in calling)))
    # An argument is read even on a path that has not set it.
    is_safe = Liveness().before(caller.body, NONE, Exits()) & variables <= unset
    return Cut(function, caller.text, is_method) if is_safe else None


def _is_never_none(node: ast.expr | None) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_never_none(node.body) and _is_never_none(node.orelse)
    is_literal = isinstance(node, ast.Constant) and node.value is not None
    return is_literal or isinstance(node, ast.JoinedStr | ast.Tuple | ast.List | ast.Dict)


def _with_a_flag(s: Snippet, node: ast.Return) -> list[Edit]:
    value = s.of(node).removeprefix("return").strip() or "None"
    is_bare = isinstance(node.value, ast.Tuple)
    return s.swap(node, f"return True, ({value})" if is_bare else f"return True, {value}")


def _is_tied(s: Snippet, node: ast.AST, among: Collection[ast.AST]) -> bool:
    """Whether it would mean something else in another function."""
    match node:
        case ast.Break() | ast.Continue():
            loops = (above for above in s.ancestors(node) if isinstance(above, ast.For | ast.While))
            return next(loops) not in among
        case ast.Raise(None):
            return not any(
                isinstance(n, ast.ExceptHandler) and n in among for n in s.ancestors(node)
            )
        case ast.Name("super") | ast.Name(_, ast.Del()):
            return True
        case ast.Attribute(_, name) | ast.Name(name):
            return name.startswith("__") and not name.endswith("__")
    return isinstance(node, _TIED_TO_A_FRAME)
