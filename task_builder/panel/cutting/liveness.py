"""Which variables are still needed at each statement of a function.

Answers are kept by node, so a tree that has been changed must be parsed again first.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

Names = frozenset[str]
NONE: Names = frozenset()
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
_NODES_KEPT = 10_000


class Exits(NamedTuple):
    """What is needed after a `break`, a `continue` and an exception."""

    broken: Names = NONE
    continued: Names = NONE
    raised: Names = NONE


def blocks(statement: ast.AST) -> Iterator[list[ast.stmt]]:
    if not isinstance(statement, SCOPES):
        clauses = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
        own = (getattr(statement, field, None) for field in ("body", "orelse", "finalbody"))
        yield from filter(None, (*own, *(clause.body for clause in clauses)))


def read(*nodes: ast.AST | None) -> Names:
    return NONE.union(*map(_read, filter(None, nodes)))


def written(*nodes: ast.AST | None) -> Names:
    return NONE.union(*map(_written, filter(None, nodes)))


@lru_cache(maxsize=_NODES_KEPT)
def _read(node: ast.AST) -> Names:
    inner = read(*ast.iter_child_nodes(node))
    match node:
        case ast.Name(name, ast.Load() | ast.Del()) | ast.AugAssign(ast.Name(name)):
            return inner | {name}
        case ast.Lambda(given) | ast.FunctionDef(_, given):
            return inner - {part.arg for part in ast.walk(given) if isinstance(part, ast.arg)}
    return inner - written(*(loop.target for loop in getattr(node, "generators", ())))


@lru_cache(maxsize=_NODES_KEPT)
def _written(node: ast.AST) -> Names:
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            return frozenset({name})
        case ast.alias(name, alias):
            return frozenset({alias or name.partition(".")[0]})
        case ast.comprehension(_, source, tests):
            return written(source, *tests)
    return written(*ast.iter_child_nodes(node)).union(filter(None, [getattr(node, "name", None)]))


class Liveness:
    def __init__(self) -> None:
        self.after: dict[ast.stmt, Names] = {}
        self.exits: dict[ast.stmt, Exits] = {}

    def before(self, block: Sequence[ast.stmt], live: Names, exits: Exits) -> Names:
        for statement in reversed(block):
            self.after[statement], self.exits[statement] = live, exits
            live = self._before(statement, live, exits) | exits.raised
        return live

    def _before(self, statement: ast.stmt, live: Names, exits: Exits) -> Names:
        match statement:
            case ast.Return() | ast.Raise():
                return read(statement)
            case ast.Break():
                return exits.broken
            case ast.Continue():
                return exits.continued
            case ast.If(test, body, orelse):
                return (
                    read(test) | self.before(body, live, exits) | self.before(orelse, live, exits)
                )
            case ast.For() | ast.AsyncFor() | ast.While():
                return self._before_loop(statement, live, exits)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                return read(*items) | (self.before(body, live, exits) - written(*items))
            case ast.Try(body, handlers, orelse, final):
                live = self.before(final, live, exits)
                caught = exits.raised.union(
                    read(*final),
                    *(read(h.type) | self.before(h.body, live, exits) - {h.name} for h in handlers),
                )
                rest = self.before(orelse, live, exits)
                return self.before(body, rest, exits._replace(raised=caught))
        if inner := [self.before(block, live, exits) for block in blocks(statement)]:
            return live.union(read(statement), *inner)
        return read(statement) | (live - written(statement))

    def _before_loop(
        self, loop: ast.For | ast.AsyncFor | ast.While, live: Names, exits: Exits
    ) -> Names:
        target = getattr(loop, "target", None)
        head = self.before(loop.orelse, live, exits) | read(getattr(loop, "test", None))
        for _ in range(2):  # The second turn sees what the first one needs.
            turn = self.before(loop.body, head, exits._replace(broken=live, continued=head))
            head |= turn - written(target)
        return head | read(getattr(loop, "iter", None), target)
