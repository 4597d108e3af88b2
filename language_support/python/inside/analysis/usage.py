"""Tells a use of a name from a mention that only keeps a linter quiet."""

from __future__ import annotations

import ast
from collections import defaultdict

from .source import Source, fixed_truth

_PURE_CALLS = frozenset(
    {"bool", "callable", "dir", "getattr", "hasattr", "hash", "id", "isinstance", "len", "list"}
    | {"locals", "repr", "str", "tuple", "type", "vars"}
)
_ACTIONS = (ast.Await, ast.Yield, ast.YieldFrom)


def _is_sink(node: ast.AST) -> bool:
    """Whether it is a function that does nothing with what it is given."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return False
    return all(
        isinstance(statement, ast.Pass | ast.Expr | ast.Return)
        and isinstance(getattr(statement, "value", None), ast.Constant | ast.Name | None)
        for statement in node.body
    )


class Usage:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._reads: dict[tuple[str, str], list[ast.Name]] = defaultdict(list)
        self._reads_anywhere: dict[str, list[ast.Name]] = defaultdict(list)
        self._is_read: dict[tuple[str, str], bool] = {}
        self._shared = {name for node in source.every(ast.Global) for name in node.names}
        self._inert = _PURE_CALLS | {name for name, unit in source.units.items() if _is_sink(unit)}
        for node in source.every(ast.Name):
            if isinstance(node.ctx, ast.Load) and node not in source.unreachable:
                self._reads[source.scope[node], node.id].append(node)
                self._reads_anywhere[node.id].append(node)

    def real_reads(self, name: str) -> list[ast.Name]:
        return [node for node in self._reads_anywhere[name] if self._has_effect(node)]

    def is_read(self, name: str, place: ast.AST) -> bool:
        """Whether the variable stored at `place` ever reaches something that matters."""
        source = self._source
        is_local = source.function[place] is not None and name not in self._shared
        key = source.scope[place] if is_local else "", name
        if key not in self._is_read:
            self._is_read[key] = False  # Variables that only feed each other are not read.
            reads = self._reads[key] if is_local else self._reads_anywhere[name]
            self._is_read[key] = any(self._has_effect(node) for node in reads)
        return self._is_read[key]

    def is_only_asserted(self, name: str, place: ast.AST) -> bool:
        source = self._source
        is_local = source.function[place] is not None and name not in self._shared
        return is_local and all(
            any(isinstance(above, ast.Assert) for above in source.ancestors(read))
            for read in self._reads[source.scope[place], name]
        )

    def is_idle(self, statement: ast.AST) -> bool:
        """Whether a statement's value goes nowhere."""
        match statement:
            case ast.Pass() | ast.Delete(targets=[ast.Name()]):
                return True
            case ast.Expr(value):
                return not any(self._acts(node) for node in self._source.within(value))
            case ast.Assign(targets):
                return all(self._is_dead_end(target) for target in targets)
            case ast.AnnAssign(target):
                return self._is_dead_end(target)
            case ast.Assert(test):
                return fixed_truth(test) is True
            case ast.If(_, body, orelse) | ast.For(_, _, body, orelse):
                return all(self.is_idle(inner) for inner in (*body, *orelse))
        return False

    def _acts(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            return not (isinstance(node.func, ast.Name) and node.func.id in self._inert)
        return isinstance(node, _ACTIONS)

    def _is_dead_end(self, target: ast.expr) -> bool:
        if isinstance(target, ast.Tuple | ast.List):
            return all(self._is_dead_end(part) for part in target.elts)
        if not isinstance(target, ast.Name):
            return False
        source = self._source
        in_class = isinstance(source.parent[source.parent[target]], ast.ClassDef)
        return not in_class and not self.is_read(target.id, target)

    def _has_effect(self, node: ast.Name) -> bool:
        for above in self._source.ancestors(node):
            if isinstance(above, ast.BoolOp) and fixed_truth(above) is not None:
                return False
            match above:
                case ast.BinOp(ast.Constant(0), ast.Mult()) | ast.BinOp(
                    _, ast.Mult(), ast.Constant(0)
                ):
                    return False
            if isinstance(above, ast.IfExp) and ast.dump(above.body) == ast.dump(above.orelse):
                return False
            if isinstance(above, ast.stmt):
                return not self.is_idle(above)
        return True
