"""One function's text beside its syntax tree. It is small, so each edit can parse it afresh."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from task_builder.source.splicing import Edit, SourceText, spliced
from task_builder.source.syntax import Function, Placed, last_line, parsed

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)

_ELSE = re.compile(r"\s*else:\s*")
_READS_ITS_FRAME = frozenset({"locals", "vars", "eval", "exec", "_getframe", "currentframe"})


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def shifted(lines: str, old: str, new: str) -> str:
    """Whole lines, moved from one indentation to another."""
    moved = (new + line.removeprefix(old) if line.strip() else "" for line in lines.split("\n"))
    return "\n".join(moved)


class Snippet(SourceText):
    """`text` is whole lines, indented as they are in their file."""

    def __init__(self, text: str) -> None:
        super().__init__(text, first_number=2)
        is_indented = text[0] in " \t"
        # An indented function parses only inside a block. Line 1 stands for that block's head.
        tree = parsed(("if 1:\n" if is_indented else "\n") + text).body[0]
        function = tree.body[0] if isinstance(tree, ast.If) else tree
        assert isinstance(function, Function)
        self.function = function
        self.body = function.body[ast.get_docstring(function, clean=False) is not None :]
        self.parent: dict[ast.AST, ast.AST] = dict.fromkeys(function.body, function)
        self.everything: list[ast.AST] = list(self.body)
        """The nodes of the body."""
        quoted: set[ast.AST] = set()
        for node in self.everything:
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.expr_context):
                    self.parent[child] = node
                    self.everything.append(child)
                    if isinstance(node, ast.JoinedStr) or node in quoted:
                        quoted.add(child)
        self.nodes = [node for node in self.everything if node not in quoted]
        """Those outside f-strings, where quotes are restricted and positions unreliable."""

    def edited(self, edits: Iterable[Edit]) -> Snippet:
        return Snippet(spliced(self.text, edits))

    @cached_property
    def step(self) -> str:
        """One level of indentation."""
        return self.indent(self.function.body[0]).removeprefix(self.indent(self.function))

    @cached_property
    def words(self) -> frozenset[str]:
        """Every identifier in its code. A new variable must be none of them."""
        words = {node.id for node in ast.walk(self.function) if isinstance(node, ast.Name)}
        return frozenset(words | self.otherwise_bound)

    @cached_property
    def otherwise_bound(self) -> frozenset[str]:
        """The names that something other than an assignment or a loop binds."""
        names: set[str] = set()
        for node in ast.walk(self.function):
            if isinstance(node, ast.arg):
                names.add(node.arg)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Global | ast.Nonlocal):
                names.update(node.names)
            elif isinstance(name := getattr(node, "name", getattr(node, "rest", None)), str):
                names.add(name)
        return frozenset(names)

    @cached_property
    def is_editable(self) -> bool:
        """Whether its lines can be moved and its variables renamed, with nothing the wiser."""
        if not self.body or not self.step:
            return False
        code = self.text[self.start(self.body[0]) :]
        names = {getattr(node, "id", getattr(node, "attr", "")) for node in self.everything}
        return not (
            any(mark in code for mark in ('"""', "'''", "\\\n"))
            or names & _READS_ITS_FRAME
            or any(isinstance(node, ast.ClassDef) for node in self.everything)
            or not all(self.stands_alone(n) for n in self.everything if isinstance(n, ast.stmt))
        )

    def swap(self, node: Placed, text: str) -> list[Edit]:
        return [self.replacing(node, text)]

    def swap_lines(self, first: int, last: int, *lines: str) -> list[Edit]:
        return [self.replacing_lines(first, last, "".join(f"{line}\n" for line in lines))]

    def swap_statement(self, node: ast.stmt, *lines: str) -> list[Edit]:
        """`lines` are given without the statement's own indentation."""
        indented = (self.indent(node) + line for line in lines)
        return self.swap_lines(node.lineno, last_line(node), *indented)

    def indent(self, node: Placed) -> str:
        return indent_of(self.line(node.lineno))

    def stands_alone(self, node: ast.stmt) -> bool:
        return node.col_offset == len(self.indent(node))

    def has_comment(self, first: ast.stmt, last: ast.stmt | None = None) -> bool:
        return "#" in self.of_lines(first.lineno, last_line(last or first))

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        """Those inside the function, nearest first."""
        found = []
        while (node := self.parent[node]) is not self.function:
            found.append(node)
        return found

    def is_own(self, node: ast.AST) -> bool:
        return not any(isinstance(above, SCOPES) for above in self.ancestors(node))

    def block_of(self, node: ast.stmt) -> Sequence[ast.stmt]:
        above = self.parent[node]
        blocks = (getattr(above, name, ()) for name in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if node in block)

    def after(self, node: ast.stmt) -> Sequence[ast.stmt]:
        block = self.block_of(node)
        return block[block.index(node) + 1 :]

    def is_elif(self, node: ast.AST) -> bool:
        return isinstance(node, ast.If) and self.line(node.lineno).lstrip().startswith("elif")

    def has_plain_head(self, node: ast.If) -> bool:
        """Whether its first line is `if test:` and nothing more."""
        return self.line(node.lineno).strip() == f"if {self.of(node.test)}:"

    def else_line(self, node: ast.If) -> int | None:
        """The number of its `else:` line, if it has one and no comment stands before that."""
        for number in range(last_line(node.body[-1]) + 1, last_line(node)):
            if self.line(number).strip():
                return number if _ELSE.fullmatch(self.line(number)) else None
        return None

    def uses(self, name: str) -> list[ast.Name]:
        return [node for node in self.everything if isinstance(node, ast.Name) and node.id == name]
