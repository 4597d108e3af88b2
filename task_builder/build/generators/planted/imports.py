"""Imports that are unused, or in the wrong place."""

from __future__ import annotations

import ast
import sys
from random import Random

from task_builder.build.generators.harmless.modules import Module
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.syntax import last_line

_LEFT_BEHIND = (
    *("collections", "copy", "functools", "itertools", "json", "logging", "math", "operator"),
    *("os", "re", "string", "sys", "time", "warnings"),
)


def _plain_imports(module: Module) -> list[ast.Import]:
    return [node for node in module.tree.body if isinstance(node, ast.Import)]


def unused_import(module: Module, chance: Random) -> dict[tuple[int, int], str]:
    """The lines to replace so that one more module is imported, in its alphabetical place."""
    names = [name for name in _LEFT_BEHIND if name not in module.words]
    imports = _plain_imports(module)
    if not names or not imports or module.path.endswith("__init__.py"):
        return {}
    name = chance.choice(names)
    earlier = [node for node in imports if node.names[0].name < name]
    node = earlier[-1] if earlier else imports[0]
    lines = [*module.lines[node.lineno - 1 : last_line(node)]]
    lines.insert(len(lines) if earlier else 0, f"import {name}")
    return {(node.lineno, last_line(node)): "".join(f"{line}\n" for line in lines)}


def with_local_import(module: Module, s: Snippet) -> Snippet | None:
    """The function, importing again a standard module that the file has at its top."""
    first = s.body[0].lineno
    for alias in (alias for node in _plain_imports(module) for alias in node.names):
        name, uses = alias.name, s.uses(alias.name)
        is_standard = name in sys.stdlib_module_names and not alias.asname
        is_global = name not in s.otherwise_bound and all(type(u.ctx) is ast.Load for u in uses)
        if uses and is_standard and is_global and not s.line(first - 1).lstrip().startswith("#"):
            lines = f"{s.indent(s.body[0])}import {name}", "", s.line(first)
            return s.edited(s.swap_lines(first, first, *lines))
    return None
