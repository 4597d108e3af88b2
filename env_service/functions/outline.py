"""The parts of a task's own program. It is trusted, unlike anything that an agent sends."""

from __future__ import annotations

import ast
import functools
import re
from dataclasses import dataclass

from env_service.functions.submitted import as_text
from whetstone.errors import BrokenTaskError
from whetstone.tasks import PROGRAM, Task


@dataclass(frozen=True)
class Outline:
    functions: dict[str, str]
    """Source by name, in the file's order."""
    rest: str
    """The docstring, imports, constants and whatever else lies between the functions."""


def outline_of(task: Task) -> Outline:
    try:
        return _outline(task.repo.read(PROGRAM) or b"")
    except (SyntaxError, ValueError) as error:
        raise BrokenTaskError(f"{task.id}: repo/{PROGRAM}: {error}") from None


@functools.lru_cache(maxsize=256)
def _outline(program: bytes) -> Outline:
    source = as_text(program)
    lines = source.split("\n")
    functions = {}
    for node in ast.parse(source, PROGRAM).body:
        if isinstance(node, ast.FunctionDef):
            first = (node.decorator_list[0] if node.decorator_list else node).lineno
            span = slice(first - 1, node.end_lineno)
            functions[node.name] = "\n".join(lines[span]) + "\n"
            lines[span] = [""] * len(lines[span])
    return Outline(functions, re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())
