"""Makes an old form of a function for one of its callers, and plants it in the project."""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from random import Random
from typing import NamedTuple

from language_support.python.inside.structure.references import local_name
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.restructure import twists
from task_builder.build.generators.restructure.blending import blended
from task_builder.build.generators.restructure.code import File, UnfitError, Use
from task_builder.build.generators.restructure.cutting import Cut, cuts
from task_builder.build.generators.restructure.forms import form_of
from task_builder.build.generators.restructure.imports import Import, keeping
from task_builder.build.generators.restructure.undoing import is_undone
from task_builder.source.splicing import Edit, spliced
from task_builder.source.syntax import first_line

_WORDINGS_TRIED, _CUTS_TRIED = 2, 2


class Caller(NamedTuple):
    found: Definition
    calls: tuple[Use, ...]
    untested: Collection[str]
    """Its lines that no test runs, without their indentation."""

    @property
    def key(self) -> str:
        return f"{self.found.module.path}::{self.found.scope}"


@dataclass(frozen=True)
class Copy:
    name: str
    caller: Caller
    cut: Cut

    @property
    def scope(self) -> str:
        return f"{self.caller.found.owner}.{self.name}" if self.cut.is_method else self.name

    @property
    def path(self) -> str:
        return self.caller.found.module.path

    def edits(self) -> list[Edit]:
        """A method follows its caller, and a function stands above it."""
        found, use = self.caller.found, self.caller.calls[0]
        file = use.file
        if self.cut.is_method:
            text = f"{self.cut.caller}\n{self.cut.function}"
            return [file.replacing_lines(found.first, found.last, text)]
        outermost = list(file.ancestors(use.node))[-2]
        assert isinstance(outermost, ast.stmt)
        line = first_line(outermost)
        while file.line(line - 1).startswith("#"):
            line -= 1
        return [
            file.replacing_lines(line, line - 1, f"{self.cut.function}\n\n"),
            file.replacing_lines(found.first, found.last, self.cut.caller),
        ]


def copy_for(found: Definition, caller: Caller, name: str, chance: Random) -> Copy:
    """Raises UnfitError."""
    real, own = _without_imports(caller.found.snippet)
    successor, others = _without_imports(found.snippet)
    for _ in range(_WORDINGS_TRIED):
        whole = blended(real, successor, chance, caller.found.module.line_length)
        for plain in islice(cuts(whole, real, name, caller.untested, chance), _CUTS_TRIED):
            cut = _twisted(plain, name, chance)
            if not is_undone(Snippet(cut.caller), Snippet(cut.function), successor, real):
                old, new = (_with_imports(t, [*own, *others]) for t in (cut.function, cut.caller))
                return Copy(name, caller, Cut(old, new, cut.is_method))
    raise UnfitError


def _without_imports(s: Snippet) -> tuple[Snippet, list[Import]]:
    """Those that open its body, which would otherwise count as variables."""
    imports = list(takewhile(lambda node: isinstance(node, Import), s.body[:-1]))
    if imports:
        s = s.edited(s.swap_lines(imports[0].lineno, first_line(s.body[len(imports)]) - 1))
    return s, [node for node in imports if isinstance(node, Import)]


def _with_imports(text: str, imports: Sequence[Import]) -> str:
    s = Snippet(text)
    used = (keeping(i, (a for a in i.names if local_name(a) in s.words)) for i in imports)
    lines = dict.fromkeys(s.indent(s.body[0]) + ast.unparse(each) for each in used if each.names)
    first = first_line(s.body[0])
    return s.edited(s.swap_lines(first, first - 1, *lines, "")).text if lines else text


def _alone(cut: Cut) -> File:
    """The two in a file of their own, which is far quicker to read than the project's."""
    head = "class Owner:\n" * cut.caller[0].isspace()
    parts = (head, cut.function) if cut.is_method else (cut.function, head)
    return File("alone.py", "".join([*parts, cut.caller]).encode(), "alone")


def _twisted(cut: Cut, name: str, chance: Random) -> Cut:
    file = _alone(cut)
    form = form_of(file.functions[0], file.uses[name])
    with suppress(UnfitError):
        form = twists.twisted(form, chance, twists.OF_RESULTS)
    form = twists.with_other_names(form)
    caller = spliced(file.text, form.edits(file.path))[len(file.text) - len(cut.caller) :]
    return Cut(form.definition(name), caller, cut.is_method)
