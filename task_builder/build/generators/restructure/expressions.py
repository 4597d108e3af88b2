"""Small operations on expressions that are held as text. In a pattern, `HOLE` marks a gap."""

from __future__ import annotations

import ast
import builtins

from task_builder.source.syntax import parsed

HOLE = "_hole_"
_OPPOSITES: dict[type, type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.Is: ast.IsNot,
    ast.In: ast.NotIn,
    ast.NotEq: ast.Eq,
    ast.IsNot: ast.Is,
    ast.NotIn: ast.In,
}
_SCOPED = (ast.Lambda, ast.comprehension, ast.NamedExpr, ast.Await, ast.Yield, ast.JoinedStr)


def expression(text: str) -> ast.expr:
    statement = parsed(f"({text})").body[0]
    assert isinstance(statement, ast.Expr)
    return statement.value


def is_constant(text: str) -> bool:
    return isinstance(expression(text), ast.Constant)


def variables(text: str) -> list[str]:
    """With a mark among them if the expression cannot be evaluated elsewhere."""
    nodes = list(ast.walk(expression(text)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = (
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and not (node in called and hasattr(builtins, node.id))
    )
    return [*dict.fromkeys(names), *["?"] * any(isinstance(node, _SCOPED) for node in nodes)]


def filled(pattern: str, value: str, name: str = HOLE) -> str:
    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return expression(value) if node.id == name else node

    return ast.unparse(Filler().visit(expression(pattern)))


def negated(text: str) -> str:
    match node := expression(text):
        case ast.Constant(value):
            return str(not value)
        case ast.UnaryOp(ast.Not(), operand):
            return ast.unparse(operand)
        case ast.Compare(left, [operator], right) if type(operator) in _OPPOSITES:
            return ast.unparse(ast.Compare(left, [_OPPOSITES[type(operator)]()], right))
    return ast.unparse(ast.UnaryOp(ast.Not(), node))


def as_an_operand(text: str) -> str:
    atoms = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.List | ast.Dict | ast.Constant
    return text if isinstance(expression(text), atoms) else f"({text})"


def is_boolean(node: ast.expr | None) -> bool:
    match node:
        case ast.Compare() | ast.Constant(bool()) | ast.UnaryOp(ast.Not()):
            return True
        case ast.BoolOp(_, values):
            return all(map(is_boolean, values))
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name in ("all", "any", "bool", "callable", "hasattr") or name.startswith("is")
    return False
