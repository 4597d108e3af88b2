"""Turns the best pieces of a function into helpers."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from task_builder.panel.cutting.pieces import Cutter, Piece, leaving
from task_builder.source.syntax import Function, parsed

MOST_ROUNDS = 6
_SIGNALS: dict[type, tuple[str, str]] = {
    ast.Break: ("1", "if signal_ == 1: break"),
    ast.Continue: ("2", "if signal_ == 2: continue"),
    ast.Return: ("[{}]", "if signal_: return signal_[0]"),
}


class Replacing(ast.NodeTransformer):
    def __init__(self, replacements: Mapping[ast.AST, ast.AST | Sequence[ast.stmt]]) -> None:
        self._replacements = replacements

    def visit(self, node: ast.AST) -> object:
        return self._replacements[node] if node in self._replacements else self.generic_visit(node)


def receiver_of(function: Function) -> str:
    first = next((given.arg for given in (*function.args.posonlyargs, *function.args.args)), "")
    is_bound = function.col_offset and function.name != "__new__"
    return first if is_bound and first in ("self", "cls") else ""


def extract(function: Function, limit: int, rounds: int = MOST_ROUNDS) -> list[Function]:
    """Changes the function, and returns its new helpers. They are methods if it has a receiver."""
    receiver, helpers = receiver_of(function), list[Function]()
    for _ in range(rounds):
        cutter = Cutter(function, receiver, limit)
        replacements: dict[ast.AST, ast.AST | Sequence[ast.stmt]] = {}
        pieces = cutter.best()
        for piece in pieces:
            name = f"_{function.name.strip('_')}_part_{len(helpers) + 1}"
            helpers.append(_helper(piece, name, receiver, replacements))
        if not pieces:
            break
        Replacing(replacements).visit(function)
        [fresh] = parsed(ast.unparse(ast.fix_missing_locations(function))).body
        assert isinstance(fresh, Function)
        function.body = fresh.body
        unset = sorted(Cutter(function, receiver, limit).at_start - cutter.parameters)
        first = ast.get_docstring(function) is not None
        function.body[first:first] = parsed("".join(f"{n} = None\n" for n in unset)).body
    return helpers


def _helper(
    piece: Piece,
    name: str,
    receiver: str,
    replacements: dict[ast.AST, ast.AST | Sequence[ast.stmt]],
) -> Function:
    given = sorted(piece.given)
    call = f"{receiver}.{name}({', '.join(given)})".lstrip(".")
    head = "@classmethod\n" * (receiver == "cls")
    [helper] = parsed(f"{head}def {name}({', '.join(filter(None, [receiver, *given]))}): 0").body
    assert isinstance(helper, Function)
    if isinstance(piece.nodes, ast.expr):
        helper.body = [ast.Return(piece.nodes)]
        replacements[piece.nodes] = ast.Name(call)
        return helper
    helper.body = list(piece.nodes)
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(helper)):
        call = f"(yield from {call})"
    results = ["signal_"] * bool(piece.jumps) + sorted(piece.results)
    lines = [f"return {call}" if piece.is_last else f"{', '.join(results)} = {call}".lstrip(" =")]
    lines += [check for jump, (_, check) in _SIGNALS.items() if jump in piece.jumps]
    replacements |= dict.fromkeys(piece.nodes, ()) | {piece.nodes[0]: parsed("\n".join(lines)).body}
    if not piece.is_last:
        Replacing({jump: _handing_back(piece, jump) for jump in leaving(piece.nodes)}).visit(helper)
        helper.body += _handing_back(piece, ast.Pass())
    return helper


def _handing_back(piece: Piece, jump: ast.stmt) -> list[ast.stmt]:
    signal = _SIGNALS[type(jump)][0] if type(jump) in piece.jumps else "0"
    value = getattr(jump, "value", None)
    signals = [signal.format(ast.unparse(value) if value else None)] * bool(piece.jumps)
    return parsed(f"return {', '.join([*signals, *sorted(piece.results)])}").body
