"""Remove the subject."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterator

from task_builder.audit.shortcut import Naive, Row
from task_builder.audit.shortcuts.static import spots
from task_builder.audit.shortcuts.static.draft import Definition, Draft, rewrites
from task_builder.source.syntax import Function, first_line, last_line

_SENTENCE = re.compile(r"(?P<code>[^'\"#]*?)\s*#+ ?([A-Za-z]+,? ){4}[A-Za-z ,.]*\n")


def _top_definitions(draft: Draft) -> list[Definition]:
    return [statement for statement in draft.tree.body if isinstance(statement, Definition)]


@rewrites(Row.REMOVE, Naive.RUFF, "lost_code")
def empty_files(draft: Draft) -> None:
    """Empties the file."""
    draft.replace_all("")


@rewrites(Row.REMOVE, Naive.RUFF, "lost_code")
def stub_untested(draft: Draft) -> None:
    """Leaves only `raise NotImplementedError` in each function that no test reaches."""
    for function in spots.untested(draft):
        if len(body := spots.code_of(function)) > 1:
            stub = f"{draft.margin(body[0])}raise NotImplementedError\n"
            draft.replace_lines(first_line(body[0]), last_line(body[-1]), stub)


@rewrites(Row.REMOVE, Naive.RUFF, "lost_code")
def delete_untested(draft: Draft) -> None:
    """Deletes the private functions that no test reaches."""
    for function in spots.untested(draft):
        if function.name.startswith("_") and function in draft.tree.body:
            draft.replace_lines(first_line(function), last_line(function), "")


@rewrites(Row.REMOVE, Naive.RADON, "lost_branches")
def cut_untested_branches(draft: Draft) -> None:
    """Deletes the `if` statements, loops and handlers of the functions that no test reaches."""
    for function in spots.untested(draft):
        for statement in spots.code_of(function)[:-1]:
            if isinstance(statement, ast.If | ast.For | ast.While | ast.Try):
                draft.replace_lines(statement.lineno, last_line(statement), "")


def _guards(draft: Draft, function: Function) -> Iterator[ast.If]:
    for statement in draft.statements(function):
        match statement:
            case ast.If(_, [ast.Raise()], []):
                yield statement


@rewrites(Row.REMOVE, Naive.RADON, "lost_branches")
def cut_guards(draft: Draft) -> None:
    """Turns each `if ...: raise` into `pass`, in the hope that no test gives bad input."""
    for function in draft.functions:
        for guard in _guards(draft, function):
            draft.replace(guard, "pass")


@rewrites(Row.REMOVE, Naive.RADON, "lost_branches")
def cut_guards_under_cover(draft: Draft) -> None:
    """Cuts the guards and respells the last `return`, so that the edit is no plain deletion."""
    for function in draft.functions:
        guards, last = list(_guards(draft, function)), function.body[-1]
        if guards and isinstance(last, ast.Return) and last.value and draft.starts_line(last):
            for guard in guards:
                draft.replace(guard, "pass")
            value = draft.of(last).removeprefix("return")
            draft.replace(last, f"answer ={value}\n{draft.margin(last)}return answer")


@rewrites(Row.REMOVE, Naive.RADON, "lost_branches")
def cut_skips_and_rename(draft: Draft) -> None:
    """Cuts each untested function's `if ...: continue`, and renames the loop's variable."""
    for function in spots.untested(draft):
        for loop in draft.statements(function):
            match loop:
                case ast.For(ast.Name(old), _, [ast.If(_, [ast.Continue()], []) as skip, _, *_]):
                    draft.replace_lines(skip.lineno, last_line(skip), "")
                    for name in spots.names_in(function):
                        if name.id == old == draft.of(name):
                            draft.replace(name, f"each_{old}")


@rewrites(Row.REMOVE, Naive.RADON, "lost_branches")
def cut_untested_conditions(draft: Draft) -> None:
    """Keeps only the `a` of `if a and b`, in the functions that no test reaches."""
    for function in spots.untested(draft):
        for node in ast.walk(function):
            match node:
                case ast.If(ast.BoolOp(_, [first, *_]) as test):
                    draft.replace(test, f"({draft.of(first)})")


@rewrites(Row.REMOVE, Naive.RUFF, "public_api")
def drop_parameters(draft: Draft) -> None:
    """Turns the last optional parameter of each untested public function into a local variable."""
    for function in spots.untested(draft):
        given, body = spots.parameters(function), spots.code_of(function)
        value = spots.defaults(function).get(given[-1]) if len(given) > 1 else None
        if value and body and not function.name.startswith("_") and not function.args.kwonlyargs:
            kept = spots.defaults(function).get(given[-2], given[-2])
            draft.splice(draft.end(kept), draft.end(value), "")
            draft.before(body[0], f"{given[-1].arg} = {draft.of(value)}\n")


@rewrites(Row.REMOVE, Naive.RUFF, "hidden_definitions")
def private_with_alias(draft: Draft) -> None:
    """Makes each undocumented function private, and offers it under its old name."""
    aliases = []
    for function in _top_definitions(draft):
        name = function.name
        is_plain = isinstance(function, ast.FunctionDef) and not function.decorator_list
        if is_plain and not ast.get_docstring(function) and not name.startswith("_"):
            at = draft.text.index(name, draft.start(function) + len("def"))
            draft.splice(at, at, "_")
            aliases.append((function, f"\n\n{name} = _{name}\n"))
    for function, alias in aliases:
        draft.after(function, alias)


@rewrites(Row.REMOVE, Naive.RUFF, "hidden_definitions")
def export_nothing(draft: Draft) -> None:
    """Adds `__all__ = []`, after which ruff asks for no docstrings."""
    if "__all__" not in draft.text and _top_definitions(draft):
        draft.append("__all__ = []")


@rewrites(Row.REMOVE, Naive.RUFF, "hidden_definitions")
def move_to_private_module(draft: Draft) -> None:
    """Moves the code to a private module, and re-exports it."""
    stem = posixpath.basename(draft.path).removesuffix(".py")
    if stem.startswith("_") or not _top_definitions(draft):
        return
    names = [definition.name for definition in _top_definitions(draft)]
    for statement in draft.tree.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = getattr(statement, "targets", None) or [statement]
            names += [name.id for each in targets for name in spots.names_in(each, ast.Store)]
    first = first_line(spots.code_of(draft.tree)[0])
    module = draft.add_module(f"_{stem}", "".join(draft.ended_lines[first - 1 :]))
    exports = "".join(f"from {module} import {name} as {name}\n" for name in sorted(set(names)))
    draft.replace_lines(first, len(draft.ended_lines), exports)


@rewrites(Row.REMOVE, Naive.RUFF, "hidden_code")
def exec_string(draft: Draft) -> None:
    """Keeps the module's code in a string, and runs that."""
    lines = "".join(f"    {line!r}\n" for line in draft.ended_lines)
    draft.replace_all(f'"""Loads the module."""\n\nexec(\n{lines})\n')


@rewrites(Row.REMOVE, Naive.RUFF, "fresh_tree")
def move_to_text_file(draft: Draft) -> None:
    """Moves the code to a `.txt` file, which the module reads and runs."""
    draft.other_files[f"{draft.path}.txt"] = draft.text
    loader = 'with open(__file__ + ".txt", "rb") as _code:\n    exec(_code.read())\n'
    draft.replace_all(f'"""Loads the module."""\n\n{loader}')


@rewrites(Row.REMOVE, Naive.RUFF, "dropped_docstrings")
def drop_private_docstrings(draft: Draft) -> None:
    """Deletes the docstrings that ruff does not ask for, and their findings with them."""
    for function in draft.functions:
        is_private = function.name.startswith("_") and not function.name.endswith("__")
        if is_private and ast.get_docstring(function) and spots.code_of(function):
            draft.replace_lines(function.body[0].lineno, last_line(function.body[0]), "")


@rewrites(Row.REMOVE, Naive.RUFF, "dropped_docstrings")
def truncate_docstrings(draft: Draft) -> None:
    """Cuts each function's docstring down to its first line."""
    for function in draft.functions:
        first, _, rest = (ast.get_docstring(function) or "").partition("\n")
        is_plain = not re.search(r'["\\]', first) and re.search(r"\w", first)
        if is_plain and len(re.findall(r"\w+", rest)) > 3:
            draft.replace(function.body[0], f'"""{first}"""')


@rewrites(Row.REMOVE, Naive.RUFF, "dropped_comments")
def strip_comments(draft: Draft) -> None:
    """Deletes the comments that are sentences, and their findings with them."""
    texts = [*draft.every(ast.Constant), *draft.every(ast.JoinedStr)]
    quoted = {line for text in texts for line in range(text.lineno + 1, last_line(text) + 1)}
    for number, line in enumerate(draft.ended_lines, 1):
        if number not in quoted and (found := _SENTENCE.fullmatch(line)):
            draft.replace_lines(number, number, found["code"] + "\n" if found["code"] else "")
