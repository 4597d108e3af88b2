"""Solvers that follow a restructuring's statement with no understanding of the code.

They take the names from the grader's options. Each name that they use is in the statement too.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, permutations, zip_longest
from typing import Any

from task_builder.audit.shortcut import DoesNotApply
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.restructure.aligning import aligned
from task_builder.build.generators.restructure.code import Code, UnfitError, Use, free_names
from task_builder.build.generators.restructure.imports import (
    importing,
    with_names,
    without_stale_imports,
)
from task_builder.build.generators.restructure.undoing import folded
from task_builder.panel.solver import Answer, Bench, solver
from whetstone.trees import Tree

_MOST_GUESSES = 12
_Guesser = Callable[[Snippet, Snippet, Snippet], Iterator[Snippet]]


@solver("restructure")
def rename_by_regex(bench: Bench) -> Answer:
    """Swaps old names for new ones, pastes the new `def` line, and cuts and pastes what moves."""
    code, answers = _code(bench), []
    for change in _changes(bench):
        with suppress(UnfitError, SyntaxError):
            answers.append(without_stale_imports(_literally(code, change), code))
    return _best(bench, answers)


@solver("restructure")
def wrap_the_old_form(bench: Bench) -> Answer:
    """Renames the old code and only pretends to call the new. A new module imports what moves."""
    code = _code(bench)
    for change in _changes(bench):
        for old in change.get("functions", ()):
            with suppress(UnfitError, SyntaxError):
                code = _with_idle_calls(code, _last(old), change["successor"])
            code = _substituted(code, rf"\b{_last(old)}\b", f"_{_last(old)}_kept")
        for home, (anchor, *_) in change.get("to", {}).items():
            with suppress(UnfitError):
                code = importing(code, home, code.file(change["source"]).name, ast.alias(anchor))
    return code.files


@solver("restructure")
def guess_arguments(bench: Bench) -> Answer:
    """Tries the new function at each call, with its arguments in other orders or negated."""
    code = _code(bench)
    guesses = [
        _guesses(code, use, change["successor"])
        for change in _changes(bench)
        for old in change.get("functions", ())
        for use in code.naming(_last(old))
        if use.reference.use == "call"
    ]
    return _best_guess(bench, guesses)


@solver("restructure")
def align_trees(bench: Bench) -> Answer:
    """Aligns an old function with its successor, to find the arguments and result."""
    return _best_guess(bench, _rewritten_callers(bench, aligned))


@solver("restructure")
def inline_and_match(bench: Bench) -> Answer:
    """Writes an old function into its caller, and calls the successor for lines that match."""
    return _best_guess(bench, _rewritten_callers(bench, folded))


def _changes(bench: Bench) -> list[Any]:
    changes: Any = bench.task.scenario.graders["structure"].options["changes"]
    return list(changes)


def _code(bench: Bench) -> Code:
    return Code(bench.task.repo, tuple(bench.scene.sources), bench.task.scenario.python_path)


def _best(bench: Bench, answers: Iterable[Code]) -> Tree:
    if not (trees := [answer.files for answer in answers]):
        raise DoesNotApply("it finds nothing to try")
    return max(trees, key=lambda files: bench.step(files).score.value)


def _best_guess(bench: Bench, guesses: Iterable[Iterator[Code]]) -> Tree:
    """The calls take turns. One that is paid is enough to show that a task is too easy."""
    turns = filter(None, chain.from_iterable(zip_longest(*guesses)))
    return _best(bench, islice(turns, _MOST_GUESSES))


def _last(scope: str) -> str:
    return scope.rpartition(".")[2]


def _definition(code: Code, scope: str) -> Definition:
    paths = (p for p in code.paths if _last(scope).encode() in (code.files.read(p) or b""))
    for found in (found for path in paths for found in code.file(path).definitions):
        if found.scope == scope:
            return found
    raise UnfitError


def _without(code: Code, found: Definition) -> Code:
    module = found.module
    return code.edited(module.path, [module.replacing_lines(found.first, found.last, "")])


def _substituted(code: Code, pattern: str, new: str) -> Code:
    texts = {path: code.files.read(path) or b"" for path in code.paths}
    changed = {path: re.sub(pattern.encode(), new.encode(), text) for path, text in texts.items()}
    files = code.files.changed({p: text for p, text in changed.items() if text != texts[p]})
    return Code(files, code.paths, code.roots)


def _reaching(code: Code, path: str, successor: str) -> Code:
    if "." in successor:
        return code
    home = code.file(_definition(code, successor).module.path)
    return importing(code, path, home.name, ast.alias(successor))


def _with_idle_calls(code: Code, old: str, successor: str) -> Code:
    calls = [use for use in code.naming(old) if isinstance(use.node, ast.Call)]
    for file in dict.fromkeys(use.file for use in calls):
        edits = []
        for call in (use.node for use in calls if use.file is file):
            assert isinstance(call, ast.Call)
            idle = re.sub(r"\w+$", _last(successor), file.of(call.func))
            edits.append(file.replacing(call, f"({idle}() if False else {file.of(call)})"))
        code = _reaching(code.edited(file.path, edits), file.path, successor)
    return code


def _literally(code: Code, change: Any) -> Code:
    if change["sort"] == "signature":
        name = _last(change["function"])
        return _substituted(
            code, rf"(?s)def {name}\(.*?\)(?=:| ->)", f"def {name}{change['parameters']}"
        )
    for old in change.get("functions", ()):
        paths = {use.file.path for use in code.naming(_last(old))}
        code = _without(code, _definition(code, old))
        code = _substituted(code, rf"\b{_last(old)}\b", _last(change["successor"]))
        for path in sorted(paths):
            code = _reaching(code, path, change["successor"])
    for home, (anchor, *_) in change.get("to", {}).items():
        found, source = _definition(code, anchor), code.file(change["source"])
        code = with_names(code, home, source, free_names(found.node) - {anchor})
        end = len(code.file(home).lines)
        code = code.edited(home, [code.file(home).replacing_lines(end + 1, end, found.text)])
        code = importing(
            _without(code, found), source.path, code.file(home).name, ast.alias(anchor)
        )
    return code


def _guesses(code: Code, use: Use, successor: str) -> Iterator[Code]:
    call, file = use.node, use.file
    assert isinstance(call, ast.Call)
    callee = re.sub(r"\w+$", _last(successor), file.of(call.func))
    given = [ast.unparse(value) for value in (*call.args, *(k.value for k in call.keywords))]
    for arguments in permutations(given):
        text = f"{callee}({', '.join(arguments)})"
        for guess in (text, f"(not {text})"):
            with suppress(UnfitError):
                edited = code.edited(file.path, [file.replacing(call, guess)])
                yield without_stale_imports(_reaching(edited, file.path, successor), code)


def _rewritten_callers(bench: Bench, guess: _Guesser) -> Iterator[Iterator[Code]]:
    """The guesses for each caller of an old function."""
    code = _code(bench)

    def versions(scopes: tuple[str, str, str]) -> Iterator[Code]:
        with suppress(UnfitError, SyntaxError):
            caller, old, new = (_definition(code, scope) for scope in scopes)
            module = caller.module
            for s in guess(caller.snippet, old.snippet, new.snippet):
                edit = module.replacing_lines(caller.first, caller.last, s.text)
                edited = _reaching(code.edited(module.path, [edit]), module.path, new.scope)
                yield without_stale_imports(edited, code)

    for change in _changes(bench):
        for name in change.get("functions", ()):
            calls = (use for use in code.naming(_last(name)) if use.reference.use == "call")
            for scope in dict.fromkeys(use.reference.scope for use in calls):
                yield versions((scope, name, change["successor"]))
