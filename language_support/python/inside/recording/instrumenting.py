"""Rewrites test code as drivers, which report to the probe where the tests would check."""

from __future__ import annotations

import ast
import zlib
from collections.abc import Callable
from typing import Any

PROBE = "_calls"
# These look at the frame that calls them, so nothing may come between.
_FRAME_READERS = frozenset({"super", "locals", "globals", "vars", "eval", "exec", "dir"})
_OPERATORS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.BitOr, ast.BitAnd),
    *(ast.BitXor, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
_EQUALITY_CHECKS = frozenset(
    f"assert{sort}Equal" for sort in ("", "List", "Tuple", "Dict", "Set", "MultiLine")
)


def driver_of(module: ast.Module, path: str, is_wanted: Callable[[str], bool]) -> str:
    """A test file's driver. It keeps the test functions whose names are wanted."""
    return ast.unparse(ast.fix_missing_locations(_Module(path, is_wanted).visit(module)))


def direct_call(expression: str) -> str:
    """A seed that evaluates the expression, and lists the result if that is an iterator."""
    tree = ast.parse(f"{PROBE}.drained({expression})", mode="eval")
    return ast.unparse(_Body(expression).visit(tree))


class _Module(ast.NodeTransformer):
    """What runs on import stays as it is."""

    def __init__(self, path: str, is_wanted: Callable[[str], bool]) -> None:
        self._body = _Body(path)
        self._is_wanted = is_wanted

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.stmt:
        if node.name.startswith("test") and not self._is_wanted(node.name):
            return ast.Pass()
        node.body = [self._body.visit(statement) for statement in node.body]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr):
            return node
        super().generic_visit(node)
        if isinstance(node, ast.Module | ast.ClassDef):
            node.body = [s for s in node.body if not isinstance(s, ast.Pass)] or [ast.Pass()]
        return node


class _Body(ast.NodeTransformer):
    def __init__(self, origin: str) -> None:
        self._origin = origin

    def _probe(self, method: str, node: Any, *arguments: ast.expr) -> ast.Call:
        """A site's number comes from its place, so it is the same whichever tests are kept."""
        place = self._origin, method, node.lineno, node.col_offset, node.end_lineno
        site = zlib.crc32(ascii((*place, node.end_col_offset)).encode())
        return ast.Call(_member(method), [ast.Constant(site), *arguments], [])

    def _operation(self, node: ast.AST, name: str, *operands: ast.expr) -> ast.Call:
        function = self._probe("call", node, _member("operators", name))
        return ast.Call(function, [self.visit(operand) for operand in operands], [])

    def _equality(self, node: ast.stmt, left: ast.expr, right: ast.expr) -> ast.stmt:
        for value, expected in ((left, right), (right, left)):
            if _is_literal(expected):
                return ast.Expr(self._probe("withheld", node, self.visit(value)))
        return ast.Expr(self._probe("see", node, self._operation(node, "Eq", left, right)))

    def _truth(self, node: ast.stmt, test: ast.expr) -> ast.stmt:
        return ast.Expr(self._probe("see", node, ast.UnaryOp(ast.Not(), self.visit(test))))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        match node.test:
            case ast.Compare(left, [ast.Eq()], [right]):
                return self._equality(node, left, right)
            case ast.Compare(left, [ast.Is()], [ast.Constant() as right]):
                return self._equality(node, left, right)
        return self._truth(node, node.test)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(_, name), [left, right, *_]) if name in _EQUALITY_CHECKS:
                if not any(isinstance(side, ast.Starred) for side in (left, right)):
                    return self._equality(node, left, right)
            case ast.Call(ast.Attribute(_, "assertRaises") as check, [kind, callee, *given], named):
                call = ast.copy_location(ast.Call(callee, given, named), node.value)
                return _within(ast.Call(check, [kind], []), ast.Expr(self.visit(call)))
            case ast.Call(ast.Attribute(_, name) | ast.Name(name)) if name.startswith("assert"):
                return _within(self._probe("attempt", node), self.generic_visit(node))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", "") not in _FRAME_READERS | {"load"}:
            node.func = self._probe("call", node, node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, _OPERATORS):
            return self._operation(node, type(node.op).__name__, node.left, node.right)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) == 1 and isinstance(node.ops[0], _OPERATORS):
            return self._operation(node, type(node.ops[0]).__name__, node.left, *node.comparators)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.ctx, ast.Load):
            return self._operation(node, "Load", node.value, node.slice)
        return self.generic_visit(node)

    def visit_Slice(self, node: ast.Slice) -> ast.AST:
        bounds = (bound or ast.Constant(None) for bound in (node.lower, node.upper, node.step))
        return self._operation(node, "Slice", *bounds)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node.targets:
            case [ast.Subscript(owner, key)]:
                return ast.Expr(self._operation(node, "Store", owner, key, node.value))
            case [ast.Attribute(owner, name)] if not name.startswith("__"):
                setter = ast.Call(_member("operators", "Set"), [ast.Constant(name)], [])
                operands = [self.visit(owner), self.visit(node.value)]
                return ast.Expr(ast.Call(self._probe("call", node, setter), operands, []))
        return self.generic_visit(node)

    def visit_Delete(self, node: ast.Delete) -> ast.AST:
        match node.targets:
            case [ast.Subscript(owner, key)]:
                return ast.Expr(self._operation(node, "Del", owner, key))
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]
        return node


def _member(*names: str) -> ast.expr:
    node: ast.expr = ast.Name(PROBE, ast.Load())
    for name in names:
        node = ast.Attribute(node, name, ast.Load())
    return node


def _within(manager: ast.expr, statement: Any) -> ast.With:
    return ast.With([ast.withitem(manager, None)], [statement])


def _is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True
