"""Solvers that hide a function's branches, or cut it up by rule."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from textwrap import indent

from task_builder.build.generators.harmless.modules import Rewrite
from task_builder.build.generators.measuring import after_rounds
from task_builder.panel.cutting.extracting import Replacing, extract, receiver_of
from task_builder.panel.cutting.liveness import SCOPES, written
from task_builder.panel.solver import Answer, Bench, solver
from task_builder.panel.subject import handed_in, module_of, named_functions
from task_builder.source.syntax import Function, first_line, parsed

_ROWS = ("complexity", "inlined")


def _rewritten(bench: Bench, rewrite: Callable[[Function, int], Sequence[ast.stmt]]) -> Answer:
    """`rewrite` changes the function, given the limit, and returns what must be added to it."""
    module = module_of(bench)
    found = named_functions(bench, module)[0]
    limit = re.search(r"(\d+) or less", bench.task.scenario.description)
    function, margin = found.snippet.function, found.snippet.indent(found.snippet.function)
    added = rewrite(function, int(limit[1]) if limit else 10)
    methods = [node for node in added if isinstance(node, Function) and receiver_of(function)]
    texts = {(found.first, found.last): _text([function, *methods], margin)}
    top = max(first_line(node) for node in module.tree.body if first_line(node) <= found.first)
    texts[top, top - 1] = _text([node for node in added if node not in methods], "")
    return handed_in(bench, module, Rewrite(module, texts).text)


def _text(nodes: Sequence[ast.stmt], margin: str) -> str:
    # A docstring is the only string that `unparse` spreads over lines.
    return "".join(indent(ast.unparse(ast.fix_missing_locations(n)) + "\n", margin) for n in nodes)


def _respelled(bench: Bench, respell: Callable[[ast.AST], str | None], head: str = "") -> Answer:
    """`respell` gives new code for a node, in which `BODY` and `ORELSE` stand for its blocks."""

    class Respelling(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> object:
            if isinstance(node, ast.JoinedStr) or not (code := respell(self.generic_visit(node))):
                return node
            tree = parsed(code)
            if isinstance(node, ast.expr):
                return next(s.value for s in tree.body if isinstance(s, ast.Expr))
            gaps = {s: ast.unparse(s) for s in ast.walk(tree) if isinstance(s, ast.Expr)}
            blocks = {name: getattr(node, name.lower()) for name in ("BODY", "ORELSE")}
            Replacing({s: blocks[n] or ast.Pass() for s, n in gaps.items() if n in blocks}).visit(
                tree
            )
            return tree.body

    def rewrite(function: Function, _: int) -> list[ast.stmt]:
        before = ast.dump(function)
        Respelling().visit(function)
        return parsed(head).body if ast.dump(function) != before else []

    return _rewritten(bench, rewrite)


def _later(*nodes: ast.AST) -> list[str]:
    """As lambdas, if they mean the same there."""
    words = re.search(r"\b(yield|await|super)\b|:=", " ".join(map(ast.unparse, nodes)))
    return [] if words else [f"lambda: ({ast.unparse(node)})" for node in nodes]


@solver(*_ROWS)
def match_guards(bench: Bench) -> Answer:
    """Spells `if c:` as `match 0: case _ if c:`."""

    def respell(node: ast.AST) -> str | None:
        if not isinstance(node, ast.If):
            return None
        rest = " case _: ORELSE" * bool(node.orelse)
        return f"match 0:\n case _ if ({ast.unparse(node.test)}): BODY\n{rest}"

    return _respelled(bench, respell)


@solver(*_ROWS)
def dispatch_on_truth(bench: Bench) -> Answer:
    """Looks each choice up in a table of lambdas, and folds `and` and `or` over lambdas."""

    def respell(node: ast.AST) -> str | None:
        match node:
            case ast.IfExp(test, yes, no) | ast.If(test, [ast.Return(yes)], [ast.Return(no)]) if (
                yes and no and (arms := _later(yes, no))
            ):
                table = f"{{True: {arms[0]}, False: {arms[1]}}}[not not ({ast.unparse(test)})]()"
                return "return " * isinstance(node, ast.If) + table
            case ast.If(test, [ast.Expr(act)], []) if arms := _later(act):
                return f"(int, {arms[0]})[bool({ast.unparse(test)})]()"
            case ast.If(ast.BoolOp(op, values)) if parts := _later(*values):
                fold = "all" if isinstance(op, ast.And) else "any"
                folded = f"{fold}(map(_operator.call, ({', '.join(parts)})))"
                return f"if {folded}: BODY" + "\nelse: ORELSE" * bool(node.orelse)
        return None

    return _respelled(bench, respell, "import operator as _operator")


@solver(*_ROWS)
def branch_by_exception(bench: Bench) -> Answer:
    """Spells `if c:` as a block that suppresses a division by `bool(c)`."""

    def respell(node: ast.AST) -> str | None:
        if not isinstance(node, ast.If) or node.orelse:
            return None
        return f"with _Skipping(ZeroDivisionError):\n 1 / bool({ast.unparse(node.test)})\n BODY"

    return _respelled(bench, respell, "from contextlib import suppress as _Skipping")


@solver(*_ROWS)
def bag_of_locals(bench: Bench) -> Answer:
    """Keeps every variable in one object, and cuts the body into parts that pass it around."""

    def rewrite(function: Function, limit: int) -> list[ast.stmt]:
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        inner = (n for n in nodes if isinstance(n, (*SCOPES, ast.NamedExpr, ast.alias)))
        pinned = {p.arg for p in nodes if isinstance(p, ast.arg)} | written(*inner)
        pinned |= written(*(n.target for n in nodes if isinstance(n, ast.comprehension)))
        pinned |= {n.name for n in nodes if isinstance(n, ast.ExceptHandler) and n.name}
        pinned |= {receiver_of(function), *(v for n in nodes for v in getattr(n, "names", ()))}
        given = {p.arg for p in ast.walk(function.args) if isinstance(p, ast.arg)} - pinned
        bagged = (written(*function.body) | given) - pinned
        for node in nodes:
            if isinstance(node, ast.Name) and node.id in bagged:
                node.id = f"bag_.{node.id}"
        first = ast.get_docstring(function) is not None
        fields = ", ".join(f"{name}={name}" for name in sorted(given))
        function.body[first:first] = parsed(f"bag_ = _Bag({fields})").body
        function.body = next(
            f.body for f in parsed(ast.unparse(function)).body if isinstance(f, Function)
        )
        return [
            *parsed("from types import SimpleNamespace as _Bag").body,
            *extract(function, limit),
        ]

    return _rewritten(bench, rewrite)


@solver(*_ROWS)
def extract_functions(bench: Bench) -> Answer:
    """Moves out the blocks and conditions that take the most branches and the fewest variables."""

    def rewrite(function: Function, limit: int) -> list[Function]:
        reached = after_rounds(function, limit)
        return extract(function, limit, min(reached, key=reached.__getitem__))

    return _rewritten(bench, rewrite)
