"""Finds what each name in a module stands for, by the module's imports and definitions."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from .facts import MODULE, Reference

_DOTTED = re.compile(r"\w+([.:]\w+)*")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


def bound_by(statement: ast.stmt) -> list[str]:
    """The names that a definition or an assignment gives a value."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        nodes = (node for target in targets for node in ast.walk(target))
        return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return []


def local_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


class Resolver:
    """An import anywhere in a file counts for all of it."""

    def __init__(self, tree: ast.Module, module: str, *, is_package: bool) -> None:
        self.tree = tree
        self.module = module
        self._package = module.split(".")[: None if is_package else -1]
        self.imports: dict[str, str] = {}
        for node in ast.walk(tree):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                is_whole = isinstance(node, ast.ImportFrom) or alias.asname
                target = self.imported(node, alias) if is_whole else local_name(alias)
                self.imports.setdefault(local_name(alias), target)
        self._own = {name for statement in tree.body for name in bound_by(statement)}

    def imported(self, statement: ast.AST, alias: ast.alias) -> str:
        if not isinstance(statement, ast.ImportFrom):
            return alias.name
        kept = len(self._package) + 1 - statement.level if statement.level else 0
        above = self._package[: max(kept, 0)]
        return ".".join(filter(None, [*above, statement.module, alias.name]))

    def target(self, node: ast.AST) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self.target(node.value)}.{node.attr}"
        if not isinstance(node, ast.Name):
            return "?"
        if node.id in self.imports:
            return self.imports[node.id]
        return f"{self.module}.{node.id}" if node.id in self._own else node.id

    def references(self) -> Iterator[tuple[Reference, ast.AST]]:
        """Each with its node, which for a call is the whole call."""
        waiting: list[tuple[ast.AST, ast.AST, str]] = [(self.tree, self.tree, MODULE)]
        while waiting:
            node, parent, scope = waiting.pop()
            match node:
                case ast.alias():
                    yield Reference(self.imported(parent, node), scope, node.lineno, "import"), node
                case ast.Constant(str(text)) if _DOTTED.fullmatch(text):
                    yield Reference(text.replace(":", "."), scope, node.lineno, "string"), node
                case ast.Name() | ast.Attribute():
                    if isinstance(parent, ast.Call) and parent.func is node:
                        yield Reference(self.target(node), scope, node.lineno, "call"), parent
                    else:
                        yield Reference(self.target(node), scope, node.lineno, "other"), node
            if isinstance(node, _SCOPES):
                name = getattr(node, "name", "<lambda>")
                scope = name if scope == MODULE else f"{scope}.{name}"
            waiting += [(child, node, scope) for child in ast.iter_child_nodes(node)][::-1]
