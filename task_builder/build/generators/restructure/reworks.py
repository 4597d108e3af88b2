"""The changes that alter how a function is called: a new signature, and copies that must go.

A new signature starts from the project as it is. Copies are planted, and the project as it is
becomes the reference.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from language_support.python.inside.structure.definitions import parameters_of
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.rewriting import tidied
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import listed
from task_builder.build.generators.restructure import twists
from task_builder.build.generators.restructure.code import Code, UnfitError, Use, free_names
from task_builder.build.generators.restructure.forms import Form, form_of
from task_builder.build.generators.restructure.imports import (
    importing,
    with_names,
    without_stale_imports,
)
from task_builder.source.syntax import first_line

MOST_CALLERS = 5
_MOST_COPIES = 3
_HARMLESS_CHANGES = 4


@dataclass(frozen=True)
class Rework:
    start: Code
    reference: Code
    changes: tuple[Mapping[str, Any], ...]
    """For the `structure` grader."""
    paragraphs: tuple[str, ...]
    title: str
    calls: tuple[Use, ...]
    """Those that must be rewritten, as the project has them."""
    exempt: tuple[str, ...] = ()
    retested: tuple[str, ...] = ()
    """The test files that import from a new module, and so do not load at the start."""
    fakes: tuple[Code, ...] = ()
    """The reference, with a function that only seems to have its new signature."""


def new_signature(code: Code, found: Definition, calls: Sequence[Use], seed: float) -> Rework:
    """`calls` must be all the function's uses."""
    name, path = found.node.name, found.module.path

    def reshaped(faked: str) -> tuple[Form, Code]:
        chance = Random(seed)
        plain = replace(form_of(found, calls), faked=faked)
        form = twists.twisted(plain, chance, [twists.reverse_results, twists.leave_last_step])
        if chance.random() < 0.5:
            named = (p._replace(by_keyword=True) for p in form.ordered[1:])
            form = replace(form, parameters=(*form.ordered[:1], *named))
        changed = code
        for each in dict.fromkeys([path, *(use.file.path for use in calls)]):
            whole = found.module.replacing_lines(found.first, found.last, form.definition(name))
            changed = changed.edited(each, [*form.edits(each), *[whole] * (each == path)])
        return form, without_stale_imports(changed, code)

    form, reference = reshaped("")
    parameters = parameters_of(Snippet(form.definition(name)).function)
    offering = {use.file.name for use in code.naming(name) if use.reference.use == "import"}
    return Rework(
        code,
        reference,
        ({"sort": "signature", "function": found.scope, "parameters": parameters},),
        (
            f"Change the signature of `{found.scope}`, in {path}, to `{name}{parameters}`, and"
            f" update every call. {' '.join(form.notes)}",
        ),
        f"Change the signature of {found.scope}",
        tuple(calls),
        tuple(f"{module}.{found.scope}" for module in sorted({code.file(path).name, *offering})),
        fakes=tuple(reshaped(faked)[1] for faked in form.fakeable),
    )


def old_api(code: Code, found: Definition, calls: Sequence[Use], seed: float) -> Rework:
    """Some callers use an older function, which lies beside the one that replaces it."""
    chance = Random(seed)
    groups = _by_caller(calls)
    chosen = [use for group in groups[:MOST_CALLERS] for use in group]
    bare = found.node.name.strip("_")
    name = chance.choice([f"{bare}_compat", f"legacy_{bare}", f"{bare}_v1", f"old_{bare}"])
    name = f"_{name}" if found.owner or found.node.name.startswith("_") else name
    copy = _Copy(found, chosen, name, found.module.path, chance)
    return _retirement(
        code,
        [copy],
        f"Replace {copy.scope}",
        f"`{copy.scope}`, in {copy.home}, is an older way to do what `{found.scope}` does. Make its"
        f" callers use `{found.scope}` instead, and remove it.",
    )


def duplicates(code: Code, found: Definition, calls: Sequence[Use], seed: float) -> Rework:
    """Each of some callers has a copy of its own, in its own module."""
    chance, copies = Random(seed), list[_Copy]()
    for group in _by_caller(calls):
        caller = group[0].reference.scope.rpartition(".")[2].strip("_").split("_")
        words = found.node.name.strip("_").split("_")
        extra = next((word for word in caller[::-1] if word not in words), "inner")
        name = "_" + "_".join(chance.choice([[*words[-2:], "for", extra], [extra, *words[-2:]]]))
        home = found.module.path if found.owner else group[0].file.path
        if len(copies) < _MOST_COPIES and all(name != copy.name for copy in copies):
            try:
                copies.append(_Copy(found, group, name, home, chance))
            except UnfitError:
                continue
    if len(copies) < 2:
        raise UnfitError
    places = listed([f"`{copy.scope}` in {copy.home}" for copy in copies])
    return _retirement(
        code,
        copies,
        f"Merge the copies of {found.scope}",
        f"`{found.scope}`, in {found.module.path}, has been copied and adapted as {places}. Merge"
        f" them: make their callers use `{found.scope}`, and remove the copies.",
    )


REWORKS: Mapping[str, Callable[[Code, Definition, Sequence[Use], float], Rework]] = {
    "signature": new_signature,
    "replace": old_api,
    "merge": duplicates,
}


class _Copy:
    """The function under another name, in another form, and put in other words."""

    def __init__(
        self, found: Definition, calls: Sequence[Use], name: str, home: str, chance: Random
    ) -> None:
        self.found, self.name, self.home = found, name, home
        self.scope = f"{found.owner}.{name}".removeprefix(".")
        form = twists.twisted(form_of(found, calls), chance, twists.OF_RESULTS)
        self.form = twists.with_other_names(form)
        text = self.form.definition(name, as_a_copy=True, annotated=home == found.module.path)
        self.snippet, _ = tidied(Snippet(text), chance, _HARMLESS_CHANGES, found.module.line_length)


def _by_caller(calls: Sequence[Use]) -> list[list[Use]]:
    """The files take turns, so that a change spans as many as it can."""
    groups, turns = defaultdict(list), defaultdict(list)
    for use in calls:
        groups[use.reference.scope].append(use)
    for scope, group in groups.items():
        turns[group[0].file.path].append(scope)
    return sorted(groups.values(), key=lambda g: turns[g[0].file.path].index(g[0].reference.scope))


def _retirement(code: Code, copies: Sequence[_Copy], title: str, paragraph: str) -> Rework:
    found, start = copies[0].found, code
    source = code.file(found.module.path)
    calls = [site.use for copy in copies for site in copy.form.sites]
    if any(code.naming(copy.name) or code.others_with(copy.name) for copy in copies):
        raise UnfitError
    for path in dict.fromkeys([source.path, *(use.file.path for use in calls)]):
        edits = [edit for copy in copies for edit in copy.form.edits(path, copy.name)]
        file = code.file(path)
        for copy in (copy for copy in copies if copy.home == path):
            if path == source.path:
                line, text = found.last + 1, "\n" * (2 - bool(found.owner)) + copy.snippet.text
            else:
                outermost = list(file.ancestors(copy.form.sites[0].call))[-2]
                assert isinstance(outermost, ast.stmt)
                line, text = first_line(outermost), f"{copy.snippet.text}\n\n"
                while file.line(line - 1).startswith("#"):
                    line -= 1
            edits.append(file.replacing_lines(line, line - 1, text))
        start = start.edited(path, edits)
    for copy in copies:
        start = with_names(start, copy.home, source, free_names(copy.snippet.function))
        for site in () if found.owner else copy.form.sites:
            home = code.file(copy.home).name
            start = importing(start, site.use.file.path, home, ast.alias(copy.name))
    change = {
        "sort": "retire",
        "functions": [copy.scope for copy in copies],
        "successor": found.scope,
        "unchanged": [found.scope],
    }
    advice = (
        " Take care: they may differ in what they are given and in what they return, and only the"
        f" code says how. Leave `{found.scope}` as it is."
    )
    modules = dict.fromkeys([source.name, *(use.file.name for use in calls)])
    public = [copy.name for copy in copies if not copy.name.startswith("_")]
    return Rework(
        without_stale_imports(start, code),
        code,
        (change,),
        (paragraph + advice,),
        title,
        tuple(calls),
        tuple(f"{module}.{name}" for module in modules for name in public),
    )
