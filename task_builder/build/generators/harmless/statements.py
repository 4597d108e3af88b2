"""Other shapes for loops and assignments. Each rule gives the edits for one node, or None."""

from __future__ import annotations

import ast

from task_builder.build.generators.harmless.branches import lead_of
from task_builder.build.generators.harmless.expressions import (
    Binding,
    is_one_line,
    is_plain,
    negated,
    operand,
)
from task_builder.build.generators.harmless.names import unused
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

_RESULT_NAMES = ("result", "outcome", "answer")


def _names_in(node: ast.AST) -> list[ast.Name]:
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]


def _stays_within(s: Snippet, variables: ast.expr, whole: ast.AST) -> bool:
    """Whether a loop's variables mean nothing outside it, so their scope makes no difference."""
    inside = _names_in(whole)
    return all(
        name.id not in s.otherwise_bound and all(use in inside for use in s.uses(name.id))
        for name in _names_in(variables)
    )


def _loop_heads(s: Snippet, whole: ast.ListComp | ast.GeneratorExp | ast.DictComp) -> list[str]:
    """The `for` and `if` lines that a comprehension stands for, or none if it is not simple."""
    match whole.generators:
        case [ast.comprehension(target, source, tests, 0)] if _stays_within(s, target, whole):
            heads = [f"for {s.of(target)} in {s.of(source)}:"]
            heads += [f"if {s.of(test)}:" for test in tests]
            is_shadowed = {n.id for n in _names_in(target)} & {n.id for n in _names_in(source)}
            return [] if is_shadowed else heads
    return []


def _nested(s: Snippet, lines: list[str]) -> list[str]:
    return [s.step * depth + line for depth, line in enumerate(lines)]


def expand_comprehension(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Assign([ast.Name(target)], ast.ListComp() | ast.DictComp() as whole):
            name, ending = target, []
        case ast.Return(ast.ListComp() | ast.DictComp() as whole):
            name = unused(s, _RESULT_NAMES) or ""
            ending = [f"return {name}"]
        case _:
            return None
    heads = _loop_heads(s, whole)
    # A handler could see the half-filled collection.
    is_watched = any(isinstance(above, ast.Try) for above in s.ancestors(node))
    if not (name and heads and is_one_line(node)) or s.has_comment(node) or is_watched:
        return None
    if any(used.id == name for used in _names_in(whole)):
        return None
    if isinstance(whole, ast.ListComp):
        empty, add = "[]", f"{name}.append({s.of(whole.elt)})"
    elif is_plain(whole.key):
        empty, add = "{}", f"{name}[{s.of(whole.key)}] = {s.of(whole.value)}"
    else:
        return None
    return s.swap_statement(node, f"{name} = {empty}", *_nested(s, [*heads, add]), *ending)


def use_comprehension(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.Assign):
        return None
    match node, s.after(node):
        case ast.Assign([ast.Name(name)], ast.List([])), [
            ast.For(body=[step], orelse=[]) as loop,
            *_,
        ]:
            tests = []
        case _:
            return None
    if isinstance(step, ast.If) and len(step.body) == 1 and not step.orelse:
        tests, step = [step.test], step.body[0]
    match step:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(same), "append"), [item])) if same == name:
            parts = [item, loop.iter, *tests]
        case _:
            return None
    is_read = any(used.id == name for part in parts for used in _names_in(part))
    is_watched = any(isinstance(above, ast.Try) for above in s.ancestors(node))
    if is_read or is_watched or s.has_comment(node, loop) or not is_one_line(*parts):
        return None
    if not _stays_within(s, loop.target, loop) or any("super()" in s.of(p) for p in parts):
        return None
    clauses = " if ".join(operand(s, part, Binding.OR) for part in parts[1:])
    whole = f"[{operand(s, item, Binding.CONDITIONAL)} for {s.of(loop.target)} in {clauses}]"
    return s.swap_lines(node.lineno, last_line(loop), f"{s.indent(node)}{name} = {whole}")


def expand_any(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Return(ast.Call(ast.Name("any" | "all" as name), [ast.GeneratorExp() as whole])):
            if (heads := _loop_heads(s, whole)) and is_one_line(node) and not s.has_comment(node):
                is_any = name == "any"
                test = s.of(whole.elt) if is_any else negated(s, whole.elt)
                loop = _nested(s, [*heads, f"if {test}:", f"return {is_any}"])
                return s.swap_statement(node, *loop, f"return {not is_any}")
    return None


def name_result(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Return(ast.Call() | ast.BinOp() | ast.BoolOp() | ast.Compare() as value):
            name = unused(s, _RESULT_NAMES)
            if name and is_one_line(node) and not s.has_comment(node) and len(s.of(value)) > 20:
                return s.swap_statement(node, f"{name} = {s.of(value)}", f"return {name}")
    return None


def return_directly(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.Assign) or not (lead := lead_of(s, node)):
        return None
    match node.targets, s.after(node):
        case [ast.Name(name)], [ast.Return(ast.Name(same)) as last] if name == same:
            is_private = len(s.uses(name)) == 2 and name not in s.otherwise_bound
            if is_private and not s.has_comment(node, last):
                line = f"{s.indent(node)}return {s.of(lead[1])}"
                return s.swap_lines(node.lineno, last_line(last), line)
    return None


def toggle_increment(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """`n += 1` as `n = n + 1`, or the reverse."""
    match node:
        case ast.AugAssign(target, ast.Add() | ast.Sub() as op, ast.Constant(int()) as amount):
            if is_plain(target):
                name, sign = s.of(target), "+" if isinstance(op, ast.Add) else "-"
                return s.swap(node, f"{name} = {name} {sign} {s.of(amount)}")
        case ast.Assign(
            [target], ast.BinOp(same, ast.Add() | ast.Sub() as op, ast.Constant(int(n)))
        ):
            if is_plain(target) and s.of(target) == s.of(same):
                return s.swap(node, f"{s.of(same)} {'+' if isinstance(op, ast.Add) else '-'}= {n}")
    return None


def split_assignment(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            names = [target.id for target in targets if isinstance(target, ast.Name)]
            is_read = any(used.id in names for used in _names_in(node.value))
            is_simple = len(names) == len(targets) and ast.Starred not in map(type, values)
            is_watched = any(isinstance(above, ast.Try) for above in s.ancestors(node))
            if (
                is_simple
                and is_one_line(node)
                and not (is_read or is_watched or s.has_comment(node))
            ):
                pairs = zip(names, values, strict=True)
                return s.swap_statement(node, *(f"{n} = {s.of(value)}" for n, value in pairs))
    return None
