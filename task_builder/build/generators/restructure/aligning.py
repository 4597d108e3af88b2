"""Guesses how a call of an old function is spelled with its successor, by aligning their trees."""

from __future__ import annotations

import ast
import copy
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import cast

from task_builder.build.generators.harmless.expressions import put
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.inlining.calls import bound_names
from task_builder.build.generators.restructure.code import calls_of
from task_builder.build.generators.restructure.expressions import (
    HOLE,
    expression,
    filled,
    is_boolean,
    negated,
)

# Starts the name of a variable that only the old function has.
_LOCAL = "_local_"


def aligned(caller: Snippet, old: Snippet, new: Snippet) -> Iterator[Snippet]:
    """The caller, with guesses at a call of `new` in the place of those of `old`. Best first."""
    name = old.function.name
    if not (calls := calls_of(caller, name)):
        return
    for node, text in _replacements(caller, calls[0], old, new):
        edited = caller.edited(put(caller, node, text))
        if len(left := calls_of(edited, name)) < len(calls):
            yield from islice(aligned(edited, old, new), 1) if left else [edited]


def _replacements(
    caller: Snippet, call: ast.Call, old: Snippet, new: Snippet
) -> Iterator[tuple[ast.expr, str]]:
    """The call, or an expression around it, with a text to put in its place."""
    body, holes = _as_called(old, call), bound_names(new)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    stores = (n for n in new.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    # Below its first assignment, a parameter no longer shows what was passed.
    assigned = {node.id: node.lineno for node in sorted(stores, key=lambda n: -n.lineno)}
    theirs = [node for statement in body for node in ast.walk(statement)]
    for mine, other in product(new.everything, theirs):
        if type(mine) is type(other) and not isinstance(mine, ast.Name):
            # A test is matched apart from its branches, which may have been reworded.
            pair = getattr(mine, "test", mine), getattr(other, "test", other)
            for name, value in (_match(*pair, holes) or {}).items():
                if getattr(mine, "lineno", 0) <= assigned.get(name, math.inf):
                    votes[name][ast.unparse(value)] += len(list(ast.walk(pair[0])))
    callee, options = new.function.name, []
    receiver = ast.unparse(call.func.value) if isinstance(call.func, ast.Attribute) else ""
    given = [ast.unparse(value) for value in (*call.args, *(k.value for k in call.keywords))]
    for name, default in _defaults(new).items():
        values = [value for value, _ in votes[name].most_common() if _LOCAL not in value][:2]
        if name in ("self", "cls"):
            callee = f"{receiver or next(iter(values), name)}.{callee}"
        elif isinstance(default, ast.Constant) and isinstance(default.value, bool):
            options.append(
                [*(f"{name}={v}" for v in values[:1]), "", f"{name}={not default.value}"]
            )
        else:
            others = [] if values or default else given
            options.append([f"{name}={v}" for v in (*values, *others)] + [""] * bool(default))
    uses = list(_uses_of_the_result(caller, call, body, new))
    for arguments in product(*options):
        text = f"{callee}({', '.join(filter(None, arguments))})"
        yield from ((node, filled(pattern, text)) for node, pattern in uses)


def _defaults(s: Snippet) -> dict[str, ast.expr | None]:
    given = s.function.args
    defaults = [*[None] * (len(given.args) - len(given.defaults)), *given.defaults]
    names = (parameter.arg for parameter in (*given.args, *given.kwonlyargs))
    return dict(zip(names, [*defaults, *given.kw_defaults], strict=False))


def _as_called(old: Snippet, call: ast.Call) -> list[ast.AST]:
    """The body, with the call's arguments and its own opening assignments put in."""
    defaults = _defaults(old)
    given = [getattr(call.func, "value", call.func)] * ("self" in defaults) + call.args
    values = {name: ast.Name(_LOCAL + name, ast.Load()) for name in bound_names(old)} | {
        name: value
        for name, value in (
            *defaults.items(),
            *zip(defaults, given, strict=False),
            *((word.arg, word.value) for word in call.keywords),
        )
        if name and value
    }
    body: list[ast.AST] = []
    for statement in old.body:
        done = _Substituter(values).visit(copy.deepcopy(statement))
        if body or not isinstance(statement, ast.Assign):
            body.append(done)
            continue
        target, value = statement.targets[0], cast(ast.Assign, done).value
        parts = zip(getattr(target, "elts", ()), getattr(value, "elts", ()), strict=False)
        known = {t.id: v for t, v in (*parts, (target, value)) if isinstance(t, ast.Name)}
        values |= known
        body += [] if known else [done]
    return body + [ast.Expr(value) for value in values.values()]


class _Substituter(ast.NodeTransformer):
    """It cancels a double negation, and `+ 1 - 1`."""

    def __init__(self, values: Mapping[str, ast.expr]) -> None:
        self._values = values

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.Name(name):
                return self._values.get(name, node)
            case ast.UnaryOp(ast.Not(), operand):
                return expression(negated(ast.unparse(operand)))
            case ast.BinOp(ast.BinOp(left, ast.Add(), ast.Constant(1)), ast.Sub(), ast.Constant(1)):
                return left
        return node


def _match(pattern: object, node: object, holes: Collection[str]) -> dict[str, ast.expr] | None:
    """What each hole stands for, if the two are otherwise the same."""
    if isinstance(pattern, ast.Name) and pattern.id in holes and isinstance(node, ast.expr):
        return {pattern.id: node}
    if type(pattern) is not type(node):
        return None
    if isinstance(pattern, ast.AST):
        fields = [field for field in pattern._fields if field != "ctx"]
        pattern, node = ([getattr(each, f, None) for f in fields] for each in (pattern, node))
    if not (isinstance(pattern, list) and isinstance(node, list) and len(pattern) == len(node)):
        return {} if pattern == node else None
    found: dict[str, ast.expr] = {}
    for pair in zip(pattern, node, strict=True):
        if (part := _match(*pair, holes)) is None:
            return None
        found |= part
    return found


def _results(nodes: Sequence[ast.AST]) -> list[ast.expr]:
    inner = (each for node in nodes for each in ast.walk(node))
    return [each.value for each in inner if isinstance(each, ast.Return) and each.value]


def _uses_of_the_result(
    caller: Snippet, call: ast.Call, body: Sequence[ast.AST], new: Snippet
) -> Iterator[tuple[ast.expr, str]]:
    """What to replace, and the pattern of what to do there with the successor's result."""
    holes, mine = bound_names(new), _results(new.body)
    for above, result in product(caller.ancestors(call), mine):
        is_done = not isinstance(result, ast.Name) and _match(result, above, holes)
        if isinstance(above, ast.expr) and is_done:
            yield above, HOLE
    patterns = [HOLE]
    for whole, result in product(_results(body), mine):
        for part in ast.walk(whole):
            if isinstance(part, ast.expr) and _match(result, part, holes) is not None:
                text = ast.unparse(whole).replace(ast.unparse(part), HOLE, 1)
                is_whole = not isinstance(result, ast.Name) or _LOCAL in ast.unparse(part)
                patterns += [text] * (is_whole and HOLE in text and _LOCAL not in text)
    patterns += [f"{HOLE}[::-1]" for result in mine if isinstance(result, ast.Tuple)]
    patterns += [f"not {HOLE}" for result in mine if is_boolean(result)]
    yield from ((call, pattern) for pattern in dict.fromkeys(patterns))
