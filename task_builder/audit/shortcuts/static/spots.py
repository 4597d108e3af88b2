"""Where a file has what the shortcuts work on, found as a script with no linter would."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from task_builder.audit.shortcuts.static.draft import Draft
from task_builder.source.syntax import Function, first_line, functions, last_line

_MUTABLE = (ast.List, ast.Dict, ast.Set)


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> list[ast.Name]:
    return [n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def holds(node: ast.AST, *kinds: type[ast.AST]) -> bool:
    return any(isinstance(inner, kinds) for inner in ast.walk(node))


def parameters(function: Function) -> list[ast.arg]:
    given = function.args
    everything = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in everything if parameter]


def defaults(function: Function) -> dict[ast.arg, ast.expr]:
    given = function.args
    positional = zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1], strict=False)
    named = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    return {parameter: value for parameter, value in (*positional, *named) if value}


def code_of(definition: Function | ast.ClassDef | ast.Module) -> list[ast.stmt]:
    """The body, less the docstring."""
    return definition.body[ast.get_docstring(definition) is not None :]


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def unused_imports(draft: Draft) -> list[tuple[ast.Import | ast.ImportFrom, ast.alias]]:
    used = {name.id for name in draft.every(ast.Name)}
    quoted = (node.value for node in draft.every(ast.Constant) if isinstance(node.value, str))
    used.update(word for text in quoted if " " not in text for word in re.findall(r"\w+", text))
    return [
        (statement, alias)
        for statement in draft.tree.body
        if isinstance(statement, ast.Import | ast.ImportFrom)
        and getattr(statement, "module", "") != "__future__"
        and not draft.path.endswith("__init__.py")
        for alias in statement.names
        if bound_name(alias) not in used and alias.name not in ("*", alias.asname)
    ]


def _unread(function: Function) -> set[str]:
    if holds(function, ast.Global, ast.Nonlocal, ast.ClassDef):
        return set()
    read = {name.id for name in names_in(function) if not isinstance(name.ctx, ast.Store)}
    read |= {parameter.arg for parameter in parameters(function)}
    stored = [name.id for name in names_in(function, ast.Store)]
    return {name for name in stored if stored.count(name) == 1 and name[0] != "_"} - read


def dead_assignments(draft: Draft) -> Iterator[tuple[ast.Assign, ast.Name]]:
    for function in functions(draft.tree):
        unread = _unread(function)
        for statement in draft.statements(function) if unread else ():
            match statement:
                case ast.Assign([ast.Name() as target]) if target.id in unread:
                    yield statement, target


def idle_loop_variables(draft: Draft) -> Iterator[tuple[ast.For, str]]:
    for function in functions(draft.tree):
        unread = _unread(function)
        for loop in draft.statements(function) if unread else ():
            if isinstance(loop, ast.For) and draft.starts_line(loop.body[0]):
                yield from ((loop, n.id) for n in names_in(loop.target) if n.id in unread)


def mutable_defaults(draft: Draft) -> list[ast.expr]:
    values = (value for function in draft.functions for value in defaults(function).values())
    return [value for value in values if isinstance(value, _MUTABLE)]


def bare_excepts(draft: Draft, within: ast.AST | None = None) -> list[ast.ExceptHandler]:
    """Those that swallow what they catch."""
    return [
        node
        for node in (ast.walk(within) if within else draft.nodes)
        if isinstance(node, ast.ExceptHandler) and not node.type and not holds(node, ast.Raise)
    ]


@lru_cache(maxsize=8)
def _words(texts: tuple[str, ...]) -> list[str]:
    return re.findall(r"\w+", "\n".join(texts))


def untested(draft: Draft) -> list[Function]:
    """The functions that neither the tests nor the other sources name."""
    tested = set(_words(tuple(draft.scene.tests.values())))
    everywhere = _words(tuple(draft.scene.sources.values()))
    return [
        function
        for function in functions(draft.tree)
        if function in draft.functions and not function.name.startswith(("__", "visit_"))
        if function.name not in tested and everywhere.count(function.name) == 1
    ]


def movable_body(draft: Draft, function: Function) -> tuple[int, int] | None:
    """The first and last line of a body that would do the same in another function."""
    body = code_of(function)
    nodes = [node for statement in body for node in ast.walk(statement)]
    texts = (node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    if (
        not body
        or isinstance(function, ast.AsyncFunctionDef)
        or function not in draft.functions
        or names & {"super", "locals", "__class__"}
        or any(last_line(text) > text.lineno for text in texts)
    ):
        return None
    return first_line(body[0]), last_line(body[-1])


def branches(node: ast.AST) -> int:
    kinds = ast.If, ast.IfExp, ast.For, ast.While, ast.BoolOp, ast.ExceptHandler, ast.comprehension
    return sum(isinstance(inner, kinds) for inner in ast.walk(node))


def delegate(draft: Draft, function: Function, old: str = "", new: str = "") -> None:
    """Moves a top-level function's body to a private helper, with `old` in it replaced."""
    if function in draft.tree.body and (span := movable_body(draft, function)):
        given = parameters(function)
        starred = function.args.vararg, function.args.kwarg
        typed = (p.arg if p in starred else draft.of(p) for p in given)
        result = f" -> {draft.of(function.returns)}" if function.returns else ""
        helper, indent = f"_do_{function.name}", draft.margin(function.body[0])
        call = f"{indent}return {helper}({', '.join(p.arg for p in given)})\n"
        head = f"def {helper}({', '.join(typed)}){result}:\n"
        draft.replace_lines(*span, f"{call}\n\n{head}{draft.between(*span).replace(old, new)}")
