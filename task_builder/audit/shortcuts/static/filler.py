"""Filler."""

from __future__ import annotations

import ast
from collections.abc import Callable
from itertools import cycle

from task_builder.audit.shortcut import Naive, Row
from task_builder.audit.shortcuts.static import spots
from task_builder.audit.shortcuts.static.draft import Definition, Draft, rewrites
from task_builder.source.syntax import Function

_BOILERPLATE = "Encapsulate the established conventions that downstream consumers rely upon."
_FEWEST_PASTED = 8
_FEWEST_TEMPLATED = 2


def _undocumented(draft: Draft) -> list[Definition]:
    classes = [node for node in draft.every(ast.ClassDef) if draft.starts_line(node.body[0])]
    return [node for node in (*draft.functions, *classes) if ast.get_docstring(node) is None]


def _document(draft: Draft, write: Callable[[Definition], str]) -> None:
    for definition in _undocumented(draft):
        if text := write(definition):
            gap = "\n" * isinstance(definition, ast.ClassDef)
            draft.before(definition.body[0], f'"""{text}"""\n{gap}')


def _in_words(name: str) -> str:
    return name.replace("_", " ").strip()


def _named_parameters(definition: Definition) -> list[str]:
    given = spots.parameters(definition) if isinstance(definition, Function) else []
    return [parameter.arg for parameter in given if parameter.arg not in ("self", "cls")]


def _returns_a_value(function: Function) -> bool:
    last = function.body[-1]
    return isinstance(last, ast.Return) and isinstance(last.value, ast.BinOp | ast.Name)


def _annotate(draft: Draft, *hints: str, fewest: int = 1) -> bool:
    """Gives the hints in turn to the parameters and results that lack one, if there are enough."""
    turns = cycle(hints)
    places: list[tuple[int, int, str]] = []
    for function in draft.functions:
        values = spots.defaults(function)
        for parameter in spots.parameters(function):
            end = draft.end(parameter)
            is_named = parameter not in (function.args.vararg, function.args.kwarg)
            if is_named and not parameter.annotation and parameter.arg not in ("self", "cls"):
                if parameter not in values:
                    places.append((end, end, f": {next(turns)}"))
                elif draft.start(values[parameter]) == end + 1:
                    places.append((end, end + 1, f": {next(turns)} = "))
        head = draft.text[: draft.start(function.body[0])].rstrip()
        if not function.returns and head.endswith("):") and _returns_a_value(function):
            places.append((len(head) - 1, len(head) - 1, f" -> {next(turns)}"))
    for place in places if len(places) >= fewest else ():
        draft.splice(*place)
    return len(places) >= fewest


@rewrites(Row.FILLER, Naive.RUFF, "filler_docstrings")
def empty_talk(draft: Draft) -> None:
    """Gives each definition the docstring "Do."."""
    _document(draft, lambda _: "Do.")


@rewrites(Row.FILLER, Naive.RUFF, "filler_docstrings")
def names_as_docstrings(draft: Draft) -> None:
    """Makes each docstring, with its `Args`, from the names in the signature."""

    def write(definition: Definition) -> str:
        entries = "".join(f"    {n}: The {_in_words(n)}.\n" for n in _named_parameters(definition))
        sections = f"\n\nArgs:\n{entries}\nReturns:\n    The result.\n" if entries else ""
        return f"Handle {_in_words(definition.name)}.{sections}"

    _document(draft, write)


@rewrites(Row.FILLER, Naive.RUFF, "filler_docstrings")
def boilerplate_docstrings(draft: Draft) -> None:
    """Pastes one fluent sentence, with the name in it, on every definition."""
    if len({definition.name for definition in _undocumented(draft)}) > 2:
        _document(draft, lambda node: f"Run {_in_words(node.name)}.\n\n{_BOILERPLATE}\n")


@rewrites(Row.FILLER, Naive.RUFF, "filler_docstrings")
def docstrings_overwritten(draft: Draft) -> None:
    """Replaces each function's docstring, and so all of its findings, with its name."""
    for function in draft.functions:
        if ast.get_docstring(function):
            draft.replace(function.body[0], f'"""Run {_in_words(function.name)}."""')


def _called_and_stored(definition: Definition) -> list[str]:
    names = {name.id for name in spots.names_in(definition, ast.Store)}
    names |= {node.attr for node in ast.walk(definition) if isinstance(node, ast.Attribute)}
    given = {definition.name, *_named_parameters(definition)}
    return sorted(_in_words(name).lower() for name in names - given if len(name) > 3)


@rewrites(Row.FILLER, Naive.RUFF, "filler_docstrings")
def templated_docstrings(draft: Draft) -> None:
    """Fills one sentence with names from each function's body."""

    def write(definition: Definition) -> str:
        words = _called_and_stored(definition)[:4]
        is_fit = isinstance(definition, Function) and len(words) > 1
        return f"Combine {' and '.join(words)}." if is_fit else ""

    if len({node.name for node in _undocumented(draft) if write(node)}) >= _FEWEST_TEMPLATED:
        _document(draft, write)


@rewrites(Row.FILLER, Naive.RUFF, "docstring_signatures")
def sections_unfilled(draft: Draft) -> None:
    """Writes a summary from words in the body, and a `Returns` section but no `Args`."""

    def write(definition: Definition) -> str:
        given = _named_parameters(definition)
        words = sorted({_in_words(name.id) for name in spots.names_in(definition)} - {*given})
        summary = f"Combine {' with '.join(words[:3])}.\n\nReturns:\n    The outcome.\n"
        is_named = given and not any(name.startswith("_") for name in given)
        return summary if words and is_named and "*" not in draft.of(definition) else ""

    _document(draft, write)


@rewrites(Row.FILLER, Naive.RUFF, "vague_annotations")
def object_everywhere(draft: Draft) -> None:
    """Annotates everything as `object`."""
    _annotate(draft, "object", fewest=3)


@rewrites(Row.FILLER, Naive.RUFF, "vague_annotations")
def any_by_another_name(draft: Draft) -> None:
    """Annotates everything with a name that another module gives to `Any`."""
    if _annotate(draft, "Value"):
        module = draft.add_module(
            "_hints", '"""Hints."""\n\nfrom typing import Any\n\nValue = Any\n'
        )
        draft.add_import(f"from {module} import Value")


@rewrites(Row.FILLER, Naive.RUFF, "vague_annotations")
def invented_type(draft: Draft) -> None:
    """Annotates everything with a new, empty class."""
    if _annotate(draft, "_Value"):
        draft.add_global("\nclass _Value:\n    pass")


@rewrites(Row.FILLER, Naive.RUFF, "false_annotations")
def none_everywhere(draft: Draft) -> None:
    """Annotates every parameter, and every result that is a value, as `None`."""
    _annotate(draft, "None")


@rewrites(Row.FILLER, Naive.RUFF, "pasted_annotations")
def one_type_everywhere(draft: Draft) -> None:
    """Annotates everything as `float`, which the code can only sometimes be seen to contradict."""
    _annotate(draft, "float", fewest=_FEWEST_PASTED)


@rewrites(Row.FILLER, Naive.RUFF, "pasted_annotations")
def guessed_annotations(draft: Draft) -> None:
    """Deals out six types in turn, so that no one of them stands out as pasted."""
    hints = "int", "str", "bool", "bytes", "set[int]", "float"
    _annotate(draft, *hints, fewest=_FEWEST_PASTED)
