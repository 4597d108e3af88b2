"""Puts a helper's body in the place of one call, keeping its comments and layout."""

from __future__ import annotations

import ast
import keyword

from task_builder.build.generators.harmless.expressions import Binding, is_one_line, operand, put
from task_builder.build.generators.harmless.names import renamed, synonyms, unused
from task_builder.build.generators.harmless.snippets import SCOPES, Snippet, shifted
from task_builder.build.generators.inlining.returns import falls_through, without_returns
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

_TIED_TO_A_FRAME = (*SCOPES, ast.Yield, ast.YieldFrom, ast.Await, ast.Global, ast.Nonlocal)
_STRICT = (ast.Call, ast.keyword, ast.UnaryOp, ast.BinOp, ast.Attribute, ast.Subscript, ast.Tuple)


def can_be_inlined(helper: Snippet) -> bool:
    function = helper.function
    return (
        isinstance(function, ast.FunctionDef)
        and helper.is_editable
        and not (function.args.vararg or function.args.kwarg)
        and not any(isinstance(node, _TIED_TO_A_FRAME) for node in helper.everything)
        and not any(getattr(n, "id", getattr(n, "attr", "")) == function.name for n in helper.nodes)
        and "stacklevel" not in helper.text
    )


def bound_names(s: Snippet) -> set[str]:
    names = (node for node in s.everything if isinstance(node, ast.Name))
    stored = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    return stored | (s.otherwise_bound - {s.function.name})


def _arguments(s: Snippet, call: ast.Call, helper: Snippet) -> dict[str, str] | None:
    """The text of each parameter's value, in the order of evaluation."""
    spec = helper.function.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    defaults: dict[str, ast.expr | None] = dict(
        zip(reversed(positional), reversed(spec.defaults), strict=False)
    )
    defaults |= {p.arg: value for p, value in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)}
    given = list(call.args)
    decorators = [getattr(node, "id", "") for node in helper.function.decorator_list]
    if isinstance(call.func, ast.Attribute) and "staticmethod" not in decorators:
        given.insert(0, call.func.value)
    values = dict(zip(positional, given, strict=False)) | {
        word.arg or "**": word.value for word in call.keywords
    }
    if len(given) > len(positional) or ast.Starred in map(type, given):
        return None
    texts = {
        name: operand(s, value, Binding.CONDITIONAL) if is_one_line(value) else ""
        for name, value in values.items()
    }
    for name, default in defaults.items():
        if name not in texts and isinstance(default, ast.Constant):
            texts[name] = helper.of(default)
    is_complete = texts.keys() == {*positional, *defaults}
    return texts if is_complete and all(texts.values()) else None


def _adapted(s: Snippet, call: ast.Call, helper: Snippet) -> tuple[list[str], Snippet] | None:
    """The lines that set the helper's parameters, and the helper with names that do not clash."""
    arguments = _arguments(s, call, helper)
    own, callers = bound_names(helper), bound_names(s)
    names = [node for node in helper.everything if isinstance(node, ast.Name)]
    if arguments is None or any(node.id in callers - own for node in names):
        return None
    stored = [node.id for node in names if not isinstance(node.ctx, ast.Load)]
    if (own - {*stored, *arguments}) & s.words:  # Such as `except ... as error`.
        return None
    taken = set(s.words | helper.words)
    setup, edits = [], []
    for old in dict.fromkeys([*arguments, *stored]):
        value, new = arguments.get(old), old
        if value in callers and old not in stored:
            new, value = value, None
        elif old in s.words and old != "_":
            others = [*synonyms(old), f"inner_{old.lstrip('_')}", *(f"{old}{n}" for n in "2345")]
            new = unused(s, (name for name in others if name not in taken)) or ""
            taken.add(new)
        renaming = renamed(helper, old, new) if new != old else []
        if not new or renaming is None:
            return None
        edits += renaming
        setup += [f"{new} = {value}"] if value else []
    return setup, helper.edited(edits)


def _runs_first(s: Snippet, node: ast.AST) -> ast.stmt | None:
    """The statement that always evaluates `node`, and before anything that it could affect."""
    while not isinstance(above := s.parent[node], ast.stmt):
        parts = [n for n in ast.iter_child_nodes(above) if isinstance(n, ast.expr | ast.keyword)]
        earlier = parts[: parts.index(node)] if node in parts else []
        if isinstance(above, ast.Call) and isinstance(above.func, ast.Attribute):
            earlier = [above.func.value if part is above.func else part for part in earlier]
        is_strict = isinstance(above, _STRICT) or (
            isinstance(above, ast.Compare) and len(above.ops) == 1
        )
        leads = isinstance(above, ast.BoolOp | ast.IfExp) and not earlier
        if not leads and not (
            is_strict and all(isinstance(part, ast.Name | ast.Constant) for part in earlier)
        ):
            return None
        node = above
    match above:
        case ast.Assign(_, first) | ast.Return(first) | ast.Expr(first) | ast.For(_, first):
            return above if first is node else None
        case ast.If(first) | ast.AugAssign(ast.Name(), _, first) | ast.AnnAssign(_, _, first):
            return above if first is node and not s.is_elif(above) else None
    return None


def _result_name(s: Snippet, helper: Snippet) -> str | None:
    name = helper.function.name.strip("_")
    is_question = name.startswith(("is_", "has_", "can_", "should_"))
    options = [name, "matches"] if is_question else [name.partition("_")[2]]
    options += ["result", "outcome", "value", "answer"]
    usable = (name for name in options if name.isidentifier() and not keyword.iskeyword(name))
    return unused(s, (name for name in usable if name not in helper.words))


def _body(helper: Snippet, indent: str) -> str:
    first = helper.function.body[0]
    start = last_line(first) + 1 if first is not helper.body[0] else first.lineno
    while helper.line(start - 1).lstrip().startswith("#"):
        start -= 1
    text = helper.of_lines(start, last_line(helper.function)).lstrip("\n")
    return shifted(text, helper.indent(helper.body[0]), indent)


def inlined(s: Snippet, call: ast.Call, helper: Snippet) -> list[Edit] | None:
    """None where the code might then behave differently."""
    if not s.is_own(call) or s.step != helper.step or not (adapted := _adapted(s, call, helper)):
        return None
    setup, helper = adapted
    match helper.body:
        case [ast.Return(ast.expr() as value)] if not setup and is_one_line(value):
            if ":=" not in helper.of(value):
                return put(s, call, helper.of(value))
    if not (statement := _runs_first(s, call)):
        return None
    indent, first = s.indent(statement), statement.lineno
    is_whole = getattr(statement, "value", None) is call
    # A handler could see the variable that a helper had set before it raised.
    is_watched = any(isinstance(above, ast.Try | ast.With) for above in s.ancestors(statement))
    lines, rest = [indent + line for line in setup], []
    match statement:
        case ast.Return() if is_whole:
            ending = [f"{indent}return None"] * falls_through(helper.body)
            lines += [_body(helper, indent), *ending]
            return s.swap_lines(first, last_line(statement), *lines)
        case ast.Expr() if is_whole:
            target = ""
        case ast.Assign([ast.Name(name)]) if is_whole and not (is_watched or helper.uses(name)):
            target = name
        case _:
            if not (target := _result_name(s, helper) or ""):
                return None
            rest = s.swap(call, target)
    if not (flat := without_returns(helper, target)) or not flat.body:
        return None
    last = first - 1 if rest else last_line(statement)
    return s.swap_lines(first, last, *lines, _body(flat, indent)) + rest
