"""What stands in for a function's body: nothing, something trivial, or nearly the right thing."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.syntax import first_line, last_line
from whetstone.trees import Tree

STUB = "raise NotImplementedError"
_CONSTANTS = ("None", "True", "False", "0", "''", "[]")
_SLOT = re.compile(r"%[-#0-9.]*[srdf]")
_TELLING_LINE_CHARS = 12
_MOST_SHOWN = 0.7


def with_body(s: Snippet, statement: str) -> str:
    """The function with its docstring and this statement, and none of its comments."""
    above = first_line(s.body[0]) - 1
    if len(s.body) < len(s.function.body):
        above = last_line(s.function.body[0])
    while not s.line(above).strip() or s.line(above).lstrip().startswith("#"):
        above -= 1
    return f"{s.text[: s.line_start(above + 1)]}{s.indent(s.body[0])}{statement}\n"


def trivial_bodies(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    given = [a.arg for a in (*function.args.posonlyargs, *function.args.args)][:2]
    return [f"return {value}" for value in (*_CONSTANTS, *given)]


def rewordings(s: Snippet) -> Iterator[str]:
    """The function with one of its messages in other words."""
    for node in s.nodes:
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if (is_text and " " in s.of(node)) or isinstance(node, ast.JoinedStr):  # type: ignore[arg-type]
            assert isinstance(node, ast.expr)
            slots = "".join(f" {slot}" for slot in _SLOT.findall(s.of(node)) if is_text)
            yield s.edited(s.swap(node, repr(f"Reworded{slots}"))).text


def is_shown(found: Definition, trees: Iterable[Tree]) -> bool:
    """Whether one file has most of the body's lines, as a copy or a twin function would."""
    s = found.snippet
    lines = {line.strip().encode() for line in s.text[s.start(s.body[0]) :].split("\n")}
    telling = [line for line in lines if len(line) >= _TELLING_LINE_CHARS]
    return any(
        sum(line in entry.node.data for line in telling) >= _MOST_SHOWN * len(telling)
        for tree in trees
        for _, entry in tree.files()
    )
