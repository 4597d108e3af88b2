"""One parsed file, indexed once for every analysis that follows."""

from __future__ import annotations

import ast
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from .facts import MODULE, Issue

MAX_NESTING = 1000

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Node = TypeVar("Node", bound=ast.AST)

_LEAVES = (ast.expr_context, ast.operator, ast.boolop, ast.cmpop, ast.unaryop)
_JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` as text, or nothing if the expression is more than a chain of names."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return f"{owner}.{node.attr}" if owner else ""
    return last_name(node)


def hashed(tokens: Iterable[str]) -> frozenset[int]:
    return frozenset(zlib.crc32(token.encode("utf-8", "replace")) for token in tokens)


def is_private(name: str) -> bool:
    return name.startswith("_") and not (name.startswith("__") and name.endswith("__"))


def decorators(node: Definition) -> list[str]:
    return [last_name(d.func if isinstance(d, ast.Call) else d) for d in node.decorator_list]


def parameters(node: Function | ast.Lambda) -> list[ast.arg]:
    given = node.args
    everything = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in everything if parameter]


def defaults(node: Function | ast.Lambda) -> dict[str, ast.expr]:
    given = node.args
    positional = zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1], strict=False)
    named = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    return {parameter.arg: value for parameter, value in (*positional, *named) if value}


def ends_in_jump(block: list[ast.stmt]) -> bool:
    return bool(block) and isinstance(block[-1], _JUMPS)


def fixed_truth(test: ast.expr) -> bool | None:
    """What a condition always comes to when the code runs, if that is plain to see."""
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.UnaryOp(ast.Not(), operand):
            truth = fixed_truth(operand)
            return None if truth is None else not truth
        case ast.BoolOp(op, values):
            deciding = isinstance(op, ast.Or)
            return deciding if deciding in map(fixed_truth, values) else None
        case ast.Tuple([]) | ast.List([]) | ast.Dict([]):
            return False
        case ast.Compare(ast.Constant(int(a)), [op], [ast.Constant(int(b))]):
            results = {ast.Eq: a == b, ast.NotEq: a != b, ast.Lt: a < b, ast.Gt: a > b}
            return results.get(type(op))
    return False if last_name(test) == "TYPE_CHECKING" else None


class Source:
    def __init__(self, path: str, text: str, tree: ast.Module) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.tree = tree
        self.nodes: list[ast.AST] = []
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope: dict[ast.AST, str] = {}
        self.function: dict[ast.AST, Function | None] = {}
        """The innermost function that a node is part of."""
        self.units: dict[str, Definition | ast.Module] = {MODULE: tree}
        self._span: dict[ast.AST, slice] = {}
        self._by_type: dict[type, list[Any]] = defaultdict(list)
        self._definitions: Counter[str] = Counter()
        self._index(tree, MODULE, None, 0)

    def _index(self, node: ast.AST, scope: str, function: Function | None, depth: int) -> None:
        if depth > MAX_NESTING:
            raise RecursionError
        first = len(self.nodes)
        self.nodes.append(node)
        self._by_type[type(node)].append(node)
        self.function[node] = function
        if isinstance(node, Definition):
            scope = scope if function else self._add_unit(node, scope)
            function = function if isinstance(node, ast.ClassDef) else node
        self.scope[node] = scope
        if not isinstance(node, ast.Constant | ast.Name):
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, _LEAVES):
                    self.parent[child] = node
                    self._index(child, scope, function, depth + 1)
        self._span[node] = slice(first, len(self.nodes))

    def _add_unit(self, node: Definition, outer: str) -> str:
        name = node.name if outer == MODULE else f"{outer.partition('#')[0]}.{node.name}"
        self._definitions[name] += 1
        if self._definitions[name] > 1:
            name += f"#{self._definitions[name]}"
        self.units[name] = node
        return name

    def every(self, kind: type[Node]) -> list[Node]:
        return self._by_type[kind]

    def within(self, node: ast.AST) -> list[ast.AST]:
        """A node and everything beneath it, in source order."""
        return self.nodes[self._span[node]]

    def own(self, function: Function) -> list[ast.AST]:
        """A function's nodes, less those of the functions in it."""
        return [node for node in self.within(function) if self.function[node] is function]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    @cached_property
    def functions(self) -> list[Function]:
        return [*self.every(ast.FunctionDef), *self.every(ast.AsyncFunctionDef)]

    def is_method(self, function: Function) -> bool:
        """Whether its first parameter is filled in by the call's receiver."""
        owner = next((a for a in self.ancestors(function) if isinstance(a, Definition)), None)
        return isinstance(owner, ast.ClassDef) and "staticmethod" not in decorators(function)

    def is_public(self, node: Definition) -> bool:
        names = self.scope[node].split(".")
        return self.function[node] is None and not any(map(is_private, names))

    @cached_property
    def _scope_by_line(self) -> list[str]:
        scopes = [MODULE] * (len(self.lines) + 2)
        for name, node in self.units.items():
            if not isinstance(node, ast.Module):
                first = min(part.lineno for part in (node, *node.decorator_list))
                end = (node.end_lineno or first) + 1
                scopes[first:end] = [name] * (end - first)
        return scopes

    def scope_at(self, line: int) -> str:
        return self._scope_by_line[min(line, len(self.lines))]

    @cached_property
    def imports(self) -> list[tuple[str, str, ast.alias]]:
        """Each imported name as (local name, dotted origin, node)."""
        found = []
        for alias in self.every(ast.alias):
            statement = self.parent[alias]
            if isinstance(statement, ast.ImportFrom):
                module = "." * statement.level + (f"{statement.module}." * bool(statement.module))
                found.append((alias.asname or alias.name, module + alias.name, alias))
            else:
                found.append((alias.asname or alias.name.partition(".")[0], alias.name, alias))
        return found

    @cached_property
    def origins(self) -> dict[str, str]:
        return {
            name: name if isinstance(self.parent[node], ast.Import) and not node.asname else origin
            for name, origin, node in self.imports
        }

    @cached_property
    def assignments(self) -> list[tuple[ast.expr, ast.expr]]:
        """Each (target, value) of a plain assignment."""
        pairs = [(t, node.value) for node in self.every(ast.Assign) for t in node.targets]
        return pairs + [(n.target, n.value) for n in self.every(ast.AnnAssign) if n.value]

    @cached_property
    def globals(self) -> dict[str, ast.expr]:
        """The value last given to each module-level variable."""
        return {
            target.id: value
            for target, value in self.assignments
            if isinstance(target, ast.Name) and self.scope[target] == MODULE
        }

    @cached_property
    def local_values(self) -> dict[tuple[Function | None, str], list[ast.expr]]:
        """The values given to each (function, variable)."""
        values = defaultdict(list)
        for target, value in self.assignments:
            if isinstance(target, ast.Name):
                values[self.function[target], target.id].append(value)
        return dict(values)

    @cached_property
    def bound_names(self) -> set[str]:
        """Every name that is given a meaning, in any scope."""
        names = {node.id for node in self.every(ast.Name) if isinstance(node.ctx, ast.Store)}
        names.update(node.arg for node in self.every(ast.arg))
        names.update(function.name for function in self.functions)
        return names | {node.name for node in self.every(ast.ClassDef)} | self.origins.keys()

    @cached_property
    def constructed(self) -> set[str]:
        """The names that are called or inherited from."""
        bases = (base for node in self.every(ast.ClassDef) for base in node.bases)
        return set(map(last_name, (*bases, *(call.func for call in self.every(ast.Call)))))

    def followed(self, node: ast.expr) -> ast.expr:
        """An expression, or the value of the module-level variable that it names."""
        for _ in range(8):
            if not isinstance(node, ast.Name) or node.id not in self.globals:
                break
            node = self.globals[node.id]
        return node

    def qualified(self, node: ast.AST) -> str:
        """A dotted name with its first part traced to the import it came from."""
        first, dot, rest = dotted(node).partition(".")
        if first not in self.origins and (alias := dotted(self.globals.get(first))):
            first, dot, rest = f"{alias}{dot}{rest}".partition(".")
        return self.origins.get(first, first) + dot + rest

    @cached_property
    def unreachable(self) -> set[ast.AST]:
        """Nodes under a condition that never holds, or after a jump."""
        dead: list[ast.AST] = []
        branches: list[ast.If | ast.While] = [*self.every(ast.If), *self.every(ast.While)]
        for branch in branches:
            if (truth := fixed_truth(branch.test)) is not None:
                dead += branch.orelse if truth else branch.body
        for choice in self.every(ast.IfExp):
            if (truth := fixed_truth(choice.test)) is not None:
                dead.append(choice.orelse if truth else choice.body)
        for chain in self.every(ast.BoolOp):
            if fixed_truth(chain.values[0]) == isinstance(chain.op, ast.Or):
                dead += chain.values[1:]
        for kind in _JUMPS:
            for jump in self._by_type[kind]:
                dead += self._after(jump)
        found: set[ast.AST] = set()
        for top in dead:
            if top not in found:
                found.update(self.within(top))
        return found

    def _after(self, jump: ast.stmt) -> list[ast.stmt]:
        owner = self.parent[jump]
        for field in ("body", "orelse", "finalbody"):
            if jump in (block := getattr(owner, field, [])):
                rest: list[ast.stmt] = block[block.index(jump) + 1 :]
                if isinstance(owner, ast.If) and fixed_truth(owner.test) == (field == "body"):
                    rest += self._after(owner)
                return rest
        return []

    def suspect(self, code: str, node: ast.AST, message: str, subject: str, defence: str) -> Issue:
        line = getattr(node, "lineno", 1)
        return Issue(code, line, message, self.scope[node], subject, defence, suspect=True)
