"""The changes that alter how a function is called: a new signature, and copies that must go.

A new signature starts from the project as it is. Copies are planted, and the project as it is
becomes the reference.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from language_support.python.inside.structure.definitions import parameters_of
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import listed
from task_builder.build.generators.restructure import twists
from task_builder.build.generators.restructure.code import Code, UnfitError, Use, free_names
from task_builder.build.generators.restructure.copies import Caller, Copy, copy_for
from task_builder.build.generators.restructure.forms import Form, form_of
from task_builder.build.generators.restructure.imports import (
    with_names,
    without_stale_imports,
)

MOST_CALLERS = 5
_NUMBERS_OF_COPIES = (2, 3)
_ADVICE = (
    "Take care: old code need not begin and end where `{name}` does. It may hold work that belongs"
    " in its caller, and the caller may do some of what `{name}` does. Only the code says how."
    " Leave `{name}` as it is."
)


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


def old_api(code: Code, found: Definition, callers: Sequence[Caller], seed: float) -> Rework:
    """One caller uses an older function."""
    chance, bare = Random(seed), found.node.name.strip("_")
    name = chance.choice([f"_{bare}_compat", f"_legacy_{bare}", f"_{bare}_v1", f"_old_{bare}"])
    for caller in chance.sample(callers, len(callers)):
        with suppress(UnfitError):
            copy = copy_for(found, caller, name, chance)
            return _retirement(
                code,
                found,
                [copy],
                f"Replace {copy.scope}",
                f"`{copy.scope}`, in {copy.path}, is an older way to do what `{found.scope}`, in"
                f" {found.module.path}, does. Make its caller use `{found.scope}` instead, and"
                " remove it.",
            )
    raise UnfitError


def duplicates(code: Code, found: Definition, callers: Sequence[Caller], seed: float) -> Rework:
    """Each of some callers has a copy of its own."""
    chance, copies = Random(seed), list[Copy]()
    most = chance.choice(_NUMBERS_OF_COPIES)
    for caller in callers if len(callers) > 1 else ():
        own, words = (each.node.name.strip("_").split("_") for each in (caller.found, found))
        extra = next((word for word in own[::-1] if word not in words), "inner")
        name = "_" + "_".join(chance.choice([[*words[-2:], "for", extra], [extra, *words[-2:]]]))
        if len(copies) < most and all(name != copy.name for copy in copies):
            with suppress(UnfitError):
                copies.append(copy_for(found, caller, name, chance))
    if len(copies) < 2:
        raise UnfitError
    places = listed([f"`{copy.scope}` in {copy.path}" for copy in copies])
    return _retirement(
        code,
        found,
        copies,
        f"Merge the copies of {found.scope}",
        f"`{found.scope}`, in {found.module.path}, has been copied and adapted as {places}. Merge"
        f" them: make their callers use `{found.scope}`, and remove the copies.",
    )


RETIREMENTS = {"replace": old_api, "merge": duplicates}


def _retirement(
    code: Code, found: Definition, copies: Sequence[Copy], title: str, paragraph: str
) -> Rework:
    start, source = code, code.file(found.module.path)
    if any(code.naming(copy.name) or code.others_with(copy.name) for copy in copies):
        raise UnfitError
    needed = free_names(found.node, annotations=False)
    for path in dict.fromkeys(copy.path for copy in copies):
        start = start.edited(path, [e for c in copies if c.path == path for e in c.edits()])
        start = with_names(start, path, source, needed & start.file(path).variables)
    change = {
        "sort": "retire",
        "functions": [copy.scope for copy in copies],
        "successor": found.scope,
        "unchanged": [found.scope],
    }
    return Rework(
        without_stale_imports(start, code),
        code,
        (change,),
        (f"{paragraph} {_ADVICE.format(name=found.scope)}",),
        title,
        tuple(use for copy in copies for use in copy.caller.calls),
    )
