"""What a docstring says of its parameters and exceptions, and what its examples may do."""

from __future__ import annotations

import ast
import doctest
import re
import sys
from collections.abc import Collection, Sequence

from ..analysis.docstrings import documented_names, sections_of
from ..analysis.source import Function, Source, last_name, parameters
from .facts import MOST_EXAMPLES

# An example must tell a mutant by what it does. With the rest, it could read the mutant's code.
_HARMLESS_MODULES = frozenset(
    {"collections", "datetime", "decimal", "fractions", "functools", "io", "itertools", "math"}
    | {"re", "string"}
)
_PRYING = frozenset(
    {"breakpoint", "compile", "delattr", "eval", "exec", "getattr", "globals", "locals", "open"}
    | {"setattr", "vars", "attrgetter", "methodcaller", "Formatter", "hash", "starmap"}
)
_LOOPS = (ast.For, ast.While, ast.comprehension)
_LONGEST_EXAMPLE = 400
_INSIDES = re.compile(r"__\w+__|\b(gi|cr|ag|tb|f|co)_(frame|code|back|locals|globals|consts)")


def raised_by(source: Source, function: Function) -> set[str]:
    errors = (node.exc for node in source.own(function) if isinstance(node, ast.Raise))
    return {last_name(getattr(error, "func", error)) for error in errors} - {""}


def false_claim(
    source: Source, function: Function, examples: Sequence[doctest.Example], seen: Collection[str]
) -> str:
    sections = sections_of(ast.get_docstring(function) or "")
    given = {p.arg for p in parameters(function)[source.is_method(function) :]}
    described = documented_names(sections.get("Args", []))
    listed = documented_names(sections.get("Raises", []))
    own = raised_by(source, function)
    shown = {(e.exc_msg or "").partition(":")[0].strip().rpartition(".")[2] for e in examples}
    faults = (
        ("`Args` does not describe `{}`", given - described),
        ("`Args` describes `{}`, which is no parameter", described - given),
        ("`Raises` does not list `{}`", own.intersection(seen) - listed),
        (
            "`Raises` lists `{}`, but nothing shows that it is raised",
            listed - {*own, *seen, *shown},
        ),
    )
    return next((message.format(min(names)) for message, names in faults if names), "")


def misuse(examples: Sequence[doctest.Example], names: dict[str, object]) -> str:
    """`names` are the module's own, with which the examples run."""
    if not 0 < len(examples) <= MOST_EXAMPLES:
        return f"it has {len(examples)} examples, and needs 1 to {MOST_EXAMPLES}"
    closed = (sys.stdlib_module_names | {"pytest", "_pytest"}) - _HARMLESS_MODULES
    modules = {n: v.__name__.partition(".")[0] for n, v in names.items() if type(v) is type(sys)}
    barred = _PRYING | {name for name, module in modules.items() if module in closed}
    for example in examples:
        if found := _INSIDES.search(example.source):
            return f"an example may not use `{found[0]}`"
        nodes = list(ast.walk(ast.parse(example.source)))
        # One that runs through many inputs would catch faults by bulk, and show a reader nothing.
        loops = any(isinstance(n, _LOOPS) or getattr(n, "id", "") == "map" for n in nodes)
        if loops or len(example.source + example.want) > _LONGEST_EXAMPLE:
            return (
                f"an example may not loop, or be over {_LONGEST_EXAMPLE} characters with its result"
            )
        for node in nodes:
            imported = getattr(node, "module", None) or (isinstance(node, ast.alias) and node.name)
            top = str(imported).partition(".")[0]
            if top in closed or top.startswith("whetstone"):
                return f"an example may not import `{top}`"
            name = last_name(node)
            is_ordinary = isinstance(node, ast.Attribute) and name in ("compile", "open")
            if (name in barred and not is_ordinary) or name in ("sys", "os", "inspect", "gc"):
                return f"an example may not use `{name}`"
    return ""
