"""Describes each definition of a module in terms that a move to another module leaves alone."""

from __future__ import annotations

import ast
import hashlib
from collections.abc import Collection, Iterator, Sequence
from typing import cast

from .facts import MODULE, Definition
from .references import Resolver, bound_by

_UNREAD_FIELDS = frozenset({"annotation", "returns", "type_comment", "kind", "ctx"})
# Naming a value, or passing it in another way, adds no logic.
_PLUMBING = (
    *(ast.Name, ast.Assign, ast.AnnAssign, ast.Expr, ast.Tuple, ast.Pass),
    *(ast.keyword, ast.arg, ast.arguments, ast.operator, ast.cmpop, ast.boolop, ast.unaryop),
)


def parameters_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    def bare(given: ast.arg | None) -> ast.arg | None:
        return given and ast.arg(given.arg)

    a = function.args
    only, usual, named = (
        [ast.arg(p.arg) for p in x] for x in (a.posonlyargs, a.args, a.kwonlyargs)
    )
    plain = ast.arguments(
        only, usual, bare(a.vararg), named, a.kw_defaults, bare(a.kwarg), a.defaults
    )
    return f"({ast.unparse(plain)})"


class Describer:
    def __init__(self, resolver: Resolver, modules: Collection[str]) -> None:
        """`modules` are all the project's."""
        self._resolver = resolver
        self._modules = modules

    def definitions(self) -> Iterator[Definition]:
        body = self._resolver.tree.body
        yield Definition(MODULE, 1, "", self._own_logic(body))
        yield from self._in_block(body, "")

    def logic(self, node: ast.AST) -> int:
        return sum(
            isinstance(part, type) and not issubclass(part, _PLUMBING) for part in self._parts(node)
        )

    def _own_logic(self, block: Sequence[ast.stmt]) -> int:
        return sum(self.logic(statement) for statement in block if not bound_by(statement))

    def _in_block(self, block: Sequence[ast.stmt], prefix: str) -> Iterator[Definition]:
        for node in block:
            for name in bound_by(node):
                digest = hashlib.sha256(ascii(list(self._parts(node))).encode()).hexdigest()[:16]
                found = Definition(prefix + name, node.lineno, digest, self.logic(node))
                if isinstance(node, ast.ClassDef):
                    yield found._replace(logic=self._own_logic(node.body))
                    yield from self._in_block(node.body, f"{prefix}{name}.")
                elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    yield found._replace(
                        parameters="" if node.decorator_list else parameters_of(node)
                    )
                else:
                    yield found

    def _parts(self, node: object) -> Iterator[object]:
        """The classes of its nodes, and their plain values, in order."""
        if isinstance(node, list):
            for member in node:
                yield from self._parts(member)
            yield "]"
        elif not isinstance(node, ast.AST):
            yield repr(node)
        elif isinstance(node, ast.Import | ast.ImportFrom) or _is_docstring(node):
            return
        elif isinstance(node, ast.Name | ast.Attribute) and (names := self._names(node)):
            yield from (*[ast.Attribute] * (len(names) - 1), ast.Name, *names)
        else:
            yield type(node)
            for field, value in ast.iter_fields(node):
                yield from () if field in _UNREAD_FIELDS else self._parts(value)

    def _names(self, node: ast.Name | ast.Attribute) -> list[str]:
        """`helpers.clean`, `clean` and an alias of it are all `clean`. Empty for `f().a`."""
        chain = self._resolver.target(node).split(".")
        if chain[0] == "?":
            return []
        inner = (n for n in range(len(chain) - 1, 0, -1) if ".".join(chain[:n]) in self._modules)
        written, base = 1, cast(ast.expr, node)
        while isinstance(base, ast.Attribute):
            written, base = written + 1, base.value
        return chain[next(inner, 0) :][-written:]


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
