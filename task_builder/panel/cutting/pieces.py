"""The pieces of a function that could become helpers, and the best set of them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from language_support.python.inside.analysis.branches import radon_branches
from language_support.python.inside.analysis.facts import FREE_VALUES
from language_support.python.inside.analysis.seams import width_of
from task_builder.panel.cutting.liveness import (
    LOOPS,
    NONE,
    SCOPES,
    Exits,
    Liveness,
    Names,
    blocks,
    read,
    written,
)
from task_builder.source.syntax import Function

_IMMOVABLE = (ast.Global, ast.Nonlocal, ast.Await, ast.AsyncFor, ast.AsyncWith)


@dataclass(frozen=True)
class Piece:
    nodes: Sequence[ast.stmt] | ast.expr
    branches: int
    given: Names
    results: Names = NONE
    jumps: frozenset[type] = frozenset()
    """The sorts of jump that leave it, which its caller must then repeat."""
    is_last: bool = False
    """The function returns whatever it does."""

    @cached_property
    def gain(self) -> int:
        returned = 1
        if not isinstance(self.nodes, ast.expr):
            widths = (width_of(getattr(jump, "value", None)) for jump in leaving(self.nodes))
            returned = max([bool(self.jumps), *widths])
        values = len(self.given) + len(self.results) + returned
        return self.branches - len(self.jumps) - 1 - max(0, values - FREE_VALUES)


def branches_in(*nodes: ast.AST) -> int:
    return sum(map(_branches, nodes))


@lru_cache(maxsize=10_000)
def _branches(node: ast.AST) -> int:
    return radon_branches(node) + branches_in(*ast.iter_child_nodes(node))


def leaving(block: Sequence[ast.stmt], in_loop: bool = False) -> Iterator[ast.stmt]:
    """The jumps that leave a block."""
    for statement in block:
        is_local = in_loop and isinstance(statement, ast.Break | ast.Continue)
        if isinstance(statement, ast.Return | ast.Break | ast.Continue) and not is_local:
            yield statement
        for inner in blocks(statement):
            loops = isinstance(statement, LOOPS) and inner is statement.body
            yield from leaving(inner, in_loop or loops)


def _never_ends(block: Sequence[ast.stmt]) -> bool:
    match block:
        case [*_, ast.If(_, body, orelse)]:
            return _never_ends(body) and _never_ends(orelse)
    return bool(block) and isinstance(block[-1], ast.Return | ast.Raise)


class Cutter:
    def __init__(self, function: Function, receiver: str, limit: int) -> None:
        """`receiver` is the parameter that a helper gets free, by being a method."""
        self._function, self._limit = function, limit
        self.parameters = {p.arg for p in ast.walk(function.args) if isinstance(p, ast.arg)}
        shared = (n for n in ast.walk(function) if isinstance(n, ast.Global | ast.Nonlocal))
        self._shared = {name for node in shared for name in node.names}
        self._variables = (written(*function.body) | self.parameters) - {receiver} - self._shared
        statements = (node for node in ast.walk(function) if isinstance(node, ast.stmt))
        self._pinned = {s for s in statements if _holds(s, lambda n: isinstance(n, _IMMOVABLE))}
        self._live = Liveness()
        self.at_start = self._live.before(function.body, NONE, Exits()) & self._variables

    def best(self) -> list[Piece]:
        """Pieces that do not overlap, with the greatest gain in all."""
        return self._best_of(self._function.body, ast.Return)

    def _gain(self, pieces: list[Piece]) -> int:
        return sum(piece.gain for piece in pieces)

    def _best_of(self, block: list[ast.stmt], then: type | None) -> list[Piece]:
        """`then` is the jump that reaching the block's end amounts to."""
        best: list[list[Piece]] = [[]]
        for end, statement in enumerate(block, 1):
            after = then if end == len(block) else None
            options = [best[-1] + self._best_within(statement, after)]
            runs = ((start, self._run(block[start:end], after)) for start in range(end))
            options += [[*best[start], piece] for start, piece in runs if piece]
            best.append(max(options, key=self._gain))
        return best[-1]

    def _best_within(self, statement: ast.stmt, then: type | None) -> list[Piece]:
        pieces = [p for part in ast.iter_child_nodes(statement) for p in self._expressions(part)]
        for block in blocks(statement):
            is_turn = isinstance(statement, LOOPS) and block is statement.body
            after = ast.Continue if is_turn else then if isinstance(statement, ast.If) else None
            pieces += self._best_of(block, after)
        return pieces

    def _expressions(self, node: ast.AST) -> list[Piece]:
        if isinstance(node, (*SCOPES, ast.stmt, ast.JoinedStr)) or not branches_in(node):
            return []
        if isinstance(node, ast.expr) and branches_in(node) == radon_branches(node):
            inner = []
        else:
            parts = () if hasattr(node, "generators") else ast.iter_child_nodes(node)
            inner = [piece for part in parts for piece in self._expressions(part)]
        is_value = isinstance(node, ast.BoolOp | ast.IfExp | ast.Call) or hasattr(node, "elt")
        if not (is_value and isinstance(node, ast.expr)) or written(node) or _holds(node, _pauses):
            return inner
        whole = Piece(node, branches_in(node), read(node) & self._variables)
        return max(inner, [whole], key=self._gain) if whole.branches < self._limit else inner

    def _run(self, run: list[ast.stmt], then: type | None) -> Piece | None:
        branches = branches_in(*run)
        if not 1 < branches < self._limit or written(*run) & self._shared:
            return None
        if not self._pinned.isdisjoint(run):
            return None
        jumps = frozenset(map(type, leaving(run)))
        is_last = jumps <= {ast.Return} and (then is ast.Return or _never_ends(run))
        exits = self._live.exits[run[-1]]
        needed = (NONE if is_last else self._live.after[run[-1]]).union(
            exits.broken if ast.Break in jumps else NONE,
            exits.continued if ast.Continue in jumps else NONE,
        )
        results = written(*run) & needed
        given = Liveness().before(run, results, Exits(results, results)) & self._variables
        jumps -= {ast.Return} if is_last else {then} & {ast.Continue}
        return Piece(run, branches, given, results, jumps, is_last)


def _pauses(node: ast.AST) -> bool:
    return isinstance(node, ast.Await | ast.Yield | ast.YieldFrom)


def _holds(node: ast.AST, is_wanted: Callable[[ast.AST], bool]) -> bool:
    return any(map(is_wanted, ast.walk(node)))
