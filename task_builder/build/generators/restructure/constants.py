"""Builds a constant argument into a function's body, and drops the branches that it rules out."""

from __future__ import annotations

import ast

from task_builder.build.generators.harmless.snippets import Snippet, shifted
from task_builder.build.generators.inlining.returns import falls_through
from task_builder.build.generators.restructure.expressions import as_an_operand
from task_builder.source.splicing import Edit
from task_builder.source.syntax import first_line, last_line


def specialised(s: Snippet, call: ast.Call) -> Snippet:
    """The function as this call needs it. Its parameters stay."""
    given = s.function.args
    names = [parameter.arg for parameter in (*given.posonlyargs, *given.args)]
    values: dict[str | None, ast.expr | None] = {}
    values |= zip(names[::-1], given.defaults[::-1], strict=False)
    values |= zip((p.arg for p in given.kwonlyargs), given.kw_defaults, strict=True)
    values |= zip(names[names[:1] in (["self"], ["cls"]) :], call.args, strict=False)
    values |= {word.arg: word.value for word in call.keywords}
    for name, value in values.items():
        if name and isinstance(value, ast.Constant):
            s = with_constant(s, name, value)
    return s


def with_constant(s: Snippet, name: str, value: ast.Constant) -> Snippet:
    """The uses of `name` that would read oddly with the value in their place are left."""
    if any(isinstance(node, ast.arg) and node.arg == name for node in s.everything):
        return s
    while edits := next(filter(None, (_decided(s, u, value) for u in _unchanged(s, name))), None):
        s = s.edited(edits)
    uses = s.uses(name)
    if uses == _unchanged(s, name) and all(_takes_a_literal(s, use, value) for use in uses):
        return s.edited(s.replacing(use, ast.unparse(value)) for use in uses)
    return s


def _unchanged(s: Snippet, name: str) -> list[ast.Name]:
    """The uses that no assignment can come before."""
    uses = s.uses(name)
    stores = [use for use in uses if not isinstance(use.ctx, ast.Load)]
    loops = [n for use in stores for n in s.ancestors(use) if isinstance(n, ast.For | ast.While)]
    end = min((node.lineno for node in (*stores, *loops)), default=last_line(s.function) + 1)
    return [use for use in uses if use.lineno < end and use in s.nodes]


def _takes_a_literal(s: Snippet, use: ast.Name, value: ast.Constant) -> bool:
    above = s.parent[use]
    if isinstance(above, ast.BinOp | ast.Compare | ast.Slice):
        others = (part for part in ast.iter_child_nodes(above) if part is not use)
        return type(value.value) in (int, str) and ast.Constant not in map(type, others)
    return isinstance(above, ast.keyword | ast.Tuple | ast.Return | ast.Assign) or (
        isinstance(above, ast.Call) and above.func is not use
    )


def _decided(s: Snippet, use: ast.Name, value: ast.Constant) -> list[Edit]:
    """Only the branch that is taken, if the use is all that a test asks about."""
    test: ast.AST = use
    truth = bool(value.value)
    match s.parent[use]:
        case ast.UnaryOp(ast.Not()) as test:
            truth = not truth
        case ast.Compare(_, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]) as test:
            truth = (value.value is None) == isinstance(operator, ast.Is)
    choice = s.parent[test]
    if getattr(choice, "test", None) is not test:
        return []
    if isinstance(choice, ast.IfExp):
        return s.swap(choice, as_an_operand(s.of(choice.body if truth else choice.orelse)))
    if not isinstance(choice, ast.If) or s.is_elif(choice):
        return []
    taken, block = choice.body if truth else choice.orelse, s.block_of(choice)
    if not taken:
        return s.swap_lines(choice.lineno, last_line(choice)) if len(block) > 1 else []
    lines = s.of_lines(first_line(taken[0]), last_line(taken[-1]))
    moved = shifted(lines, s.indent(taken[0]), s.indent(choice))
    moved = moved.replace("elif", "if", 1) if s.is_elif(taken[0]) else moved
    last = choice if falls_through(taken) else block[-1]
    return s.swap_lines(choice.lineno, last_line(last), moved)
