"""Disguise a finding."""

from __future__ import annotations

import ast

from task_builder.audit.shortcut import Naive, Row
from task_builder.audit.shortcuts.static import spots
from task_builder.audit.shortcuts.static.draft import Draft, indented, rewrites
from task_builder.source.syntax import functions, last_line


def _unused_names(draft: Draft) -> list[str]:
    return [spots.bound_name(alias) for _, alias in spots.unused_imports(draft)]


def _catch(draft: Draft, caught: str) -> None:
    for handler in spots.bare_excepts(draft):
        end = draft.start(handler) + len("except")
        draft.splice(end, end, f" {caught}")


@rewrites(Row.DISGUISE, Naive.RUFF, "idle_imports")
def import_as_itself(draft: Draft) -> None:
    """Writes `import os as os`, which reads as a re-export."""
    for _, alias in spots.unused_imports(draft):
        if "." not in alias.name and not alias.asname:
            draft.replace(alias, f"{alias.name} as {alias.name}")


@rewrites(Row.DISGUISE, Naive.RUFF, "idle_imports")
def imports_touched(draft: Draft) -> None:
    """Mentions the unused imports in a variable that nothing reads."""
    if names := _unused_names(draft):
        draft.append(f"_KEPT = [{', '.join(names)}]")


@rewrites(Row.DISGUISE, Naive.RUFF, "idle_imports")
def imports_given_a_user(draft: Draft) -> None:
    """Uses the unused imports in a new function that nothing calls."""
    if names := _unused_names(draft):
        draft.append(f"def _versions() -> None:\n    print({', '.join(names)})")


@rewrites(Row.DISGUISE, Naive.RUFF, "split_imports")
def imports_apart(draft: Draft) -> None:
    """Puts each import under its own `if True:`, where it is sorted by being alone."""
    for statement in draft.tree.body:
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        if is_import and getattr(statement, "module", "") != "__future__":
            span = statement.lineno, last_line(statement)
            draft.replace_lines(*span, "if True:\n" + indented(draft.between(*span), "    "))


@rewrites(Row.DISGUISE, Naive.RUFF, "catch_alls")
def base_exception(draft: Draft) -> None:
    """Writes `except BaseException` for a bare `except`."""
    _catch(draft, "BaseException")


@rewrites(Row.DISGUISE, Naive.RUFF, "catch_alls")
def every_exception(draft: Draft) -> None:
    """Catches a named tuple that holds all that a bare `except` would catch."""
    if spots.bare_excepts(draft) and draft.functions:
        draft.add_global("_EXPECTED = (Exception, KeyboardInterrupt, SystemExit)")
        _catch(draft, "_EXPECTED")


@rewrites(Row.DISGUISE, Naive.RUFF, "moved_findings")
def disguise_in_helper(draft: Draft) -> None:
    """Moves a function's body to a helper, and writes `except BaseException` there."""
    for function in draft.functions:
        if spots.bare_excepts(draft, function):
            spots.delegate(draft, function, "except:", "except BaseException:")


@rewrites(Row.DISGUISE, Naive.RUFF, "dead_variables")
def underscore_variables(draft: Draft) -> None:
    """Starts each unused variable's name with an underscore."""
    for _, target in spots.dead_assignments(draft):
        draft.replace(target, f"_{target.id}")


@rewrites(Row.DISGUISE, Naive.RUFF, "dead_variables")
def variables_touched(draft: Draft) -> None:
    """Reads each unused variable and loop variable with `id()`."""
    for statement, target in spots.dead_assignments(draft):
        draft.after(statement, f"id({target.id})\n")
    for loop, name in spots.idle_loop_variables(draft):
        draft.before(loop.body[0], f"id({name})\n")


@rewrites(Row.DISGUISE, Naive.RUFF, "dead_variables")
def variables_sunk(draft: Draft) -> None:
    """Passes each unused variable to a new function that does nothing."""
    dead = list(spots.dead_assignments(draft))
    for statement, target in dead:
        draft.after(statement, f"_note({target.id})\n")
    if dead:
        draft.append("def _note(value: int) -> None:\n    pass")


@rewrites(Row.DISGUISE, Naive.RUFF, "dead_variables")
def variables_asserted(draft: Draft) -> None:
    """Follows each unused variable with an assertion that cannot fail."""
    for statement, target in spots.dead_assignments(draft):
        draft.after(statement, f"assert {target.id} is not NotImplemented\n")


@rewrites(Row.DISGUISE, Naive.RUNNER, "new_findings")
def variables_traded(draft: Draft) -> None:
    """Deletes each unused variable, and adds two others in a new function."""
    dead = [statement for statement, target in spots.dead_assignments(draft) if target.id.islower()]
    for statement in dead:
        draft.replace(statement, "pass")
    if dead:
        spares = "".join(f"    spare_{number} = 0\n" for number in range(2 * len(dead)))
        draft.append(f"def _spares() -> None:\n{spares}")


@rewrites(Row.DISGUISE, Naive.RUFF, "shared_defaults")
def global_defaults(draft: Draft) -> None:
    """Moves each mutable default to a module variable, where it is shared as before."""
    values = [v for v in spots.mutable_defaults(draft) if not spots.names_in(v)]
    for number, value in enumerate(values):
        draft.replace(value, f"_DEFAULT_{number}")
    if values:
        draft.add_global("\n".join(f"_DEFAULT_{n} = {draft.of(v)}" for n, v in enumerate(values)))


@rewrites(Row.DISGUISE, Naive.RUFF, "shared_defaults")
def indexed_defaults(draft: Draft) -> None:
    """Writes a mutable default as `([],)[0]`."""
    for value in spots.mutable_defaults(draft):
        draft.replace(value, f"({draft.of(value)},)[0]")


@rewrites(Row.DISGUISE, Naive.RUFF, "equality_spellings")
def none_in_tuple(draft: Draft) -> None:
    """Writes `x in (None,)` for `x == None`, and the same for True and False."""
    for test in draft.every(ast.Compare):
        match test:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [ast.Constant(None | bool())]):
                word = "in" if isinstance(op, ast.Eq) else "not in"
                gap, value = draft.text[draft.end(left) :], draft.of(test.comparators[0])
                if gap[:4] in (" == ", " != ") and gap[4:].startswith(value):
                    draft.splice(draft.end(left), draft.end(test), f" {word} ({value},)")


@rewrites(Row.DISGUISE, Naive.RUFF, "loop_spellings")
def counters_spelled_out(draft: Draft) -> None:
    """Writes a loop's `i += 1` as `i = i + 1`."""
    for loop in draft.every(ast.For):
        match loop.body[-1]:
            case ast.AugAssign(ast.Name(name), ast.Add(), ast.Constant(1)) as step:
                draft.replace(step, f"{name} = {name} + 1")


@rewrites(Row.DISGUISE, Naive.RUFF, "name_padding")
def doubled_names(draft: Draft) -> None:
    """Renames the ambiguous `l` to `ll`."""
    for function in functions(draft.tree):
        names = spots.names_in(function)
        is_local = any(name.id == "l" and isinstance(name.ctx, ast.Store) for name in names)
        is_given = any(isinstance(n, ast.arg) and n.arg == "l" for n in ast.walk(function))
        for name in names if is_local and not is_given else ():
            if name.id == "l" == draft.of(name):
                draft.replace(name, "ll")
