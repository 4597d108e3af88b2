"""Turns a function's returns into assignments, so that its body can stand in for a call."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from task_builder.build.generators.harmless.branches import add_else, swap_branches
from task_builder.build.generators.harmless.expressions import is_plain
from task_builder.build.generators.harmless.rewriting import Rule
from task_builder.build.generators.harmless.snippets import Snippet, shifted
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

_LOOPS = (ast.For, ast.While)


def _returns(node: ast.AST) -> list[ast.Return]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Return)]


def _is_endless(node: ast.stmt) -> bool:
    is_while_true = isinstance(node, ast.While) and getattr(node.test, "value", None) is True
    return is_while_true and not _breaks(node)


def _breaks(loop: ast.stmt) -> bool:
    return any(isinstance(inner, ast.Break) for inner in ast.walk(loop))


def falls_through(block: Sequence[ast.stmt]) -> bool:
    match block[-1:]:
        case [ast.Return() | ast.Raise()]:
            return False
        case [ast.If(_, body, orelse)]:
            return falls_through(body) or falls_through(orelse)
        case [ast.Try(body, handlers, orelse)]:
            return any(map(falls_through, [orelse or body, *(h.body for h in handlers)]))
        case [ast.For() | ast.While() as loop]:
            return not _is_endless(loop) and (_breaks(loop) or falls_through(loop.orelse))
    return True


def _add_loop_else(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, _LOOPS) or node.orelse or _breaks(node) or not (rest := s.after(node)):
        return None
    first, last, indent = last_line(node) + 1, last_line(rest[-1]), s.indent(node)
    text = shifted(s.of_lines(first, last).lstrip("\n"), indent, indent + s.step)
    return s.swap_lines(first, last, f"{indent}else:", text)


def _nest_the_rest(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if isinstance(node, (ast.If, *_LOOPS)) and _returns(node):
        return add_else(s, node) or _add_loop_else(s, node)
    return None


def _drop_idle_arm(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.If(_, body, [ast.Pass() as idle]):
            return s.swap_lines(last_line(body[-1]) + 1, idle.lineno)
        case ast.If(_, [ast.Pass()], [_, *_]):
            return swap_branches(s, node)
    return None


def _exhausted(s: Snippet, rule: Rule) -> Snippet:
    while edits := next(filter(None, (rule(s, node) for node in s.nodes)), None):
        s = s.edited(edits)
    return s


def _final_returns(s: Snippet, block: Sequence[ast.stmt]) -> Iterator[tuple[ast.Return, bool]]:
    """Those after which nothing would run anyway, and whether each must first leave a loop."""
    match block[-1:]:
        case [ast.Return() as node]:
            yield node, False
        case [ast.If(_, body, orelse)]:
            yield from _final_returns(s, body)
            yield from _final_returns(s, orelse)
        case [ast.Try(body, handlers, orelse, [])]:
            for part in (orelse or body, *(handler.body for handler in handlers)):
                yield from _final_returns(s, part)
        case [ast.For() | ast.While() as loop]:
            for node in (node for part in loop.body for node in _returns(part)):
                if next(a for a in s.ancestors(node) if isinstance(a, _LOOPS)) is loop:
                    yield node, True
            yield from _final_returns(s, loop.orelse)


def without_returns(s: Snippet, target: str) -> Snippet | None:
    """Each return assigns to `target` instead, or just evaluates its value if that is empty."""
    s = _exhausted(s, _nest_the_rest)
    final = list(_final_returns(s, s.body))
    if len(final) != len(_returns(s.function)):
        return None
    edits = []
    if target and falls_through(s.body):
        if s.uses(target):
            return None
        first = s.body[0].lineno
        edits = s.swap_lines(first, first - 1, f"{s.indent(s.body[0])}{target} = None")
    for node, is_in_loop in final:
        value = s.of(node).removeprefix("return").lstrip() or "None"
        if target:
            lines = [f"{target} = {value}"] if value != target else []
        else:
            lines = [value] if node.value and not is_plain(node.value) else []
        lines += ["break"] * is_in_loop
        if lines or len(s.block_of(node)) == 1:
            edits += s.swap(node, f"\n{s.indent(node)}".join(lines or ["pass"]))
        else:
            edits += s.swap_lines(node.lineno, last_line(node))
    return _exhausted(s.edited(edits), _drop_idle_arm)
