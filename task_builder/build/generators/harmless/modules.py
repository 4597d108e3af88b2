"""A source file, parsed once, from which functions are taken and to which they go back."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from io import BytesIO
from tokenize import detect_encoding

from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import SourceText, spliced
from task_builder.source.syntax import Function, first_line, last_line, parsed

MODULE = "<module>"
WORD = re.compile(r"[^\W\d]\w*")
_LINE_LENGTHS = (88, 100, 120)


@dataclass(frozen=True, eq=False)
class Definition:
    """A function or class that is not inside a function."""

    module: Module
    scope: str
    node: Function | ast.ClassDef

    @property
    def first(self) -> int:
        return first_line(self.node)

    @property
    def last(self) -> int:
        return last_line(self.node)

    @property
    def owner(self) -> str:
        return self.scope.rpartition(".")[0]

    @cached_property
    def text(self) -> str:
        return self.module.of_lines(self.first, self.last) + "\n"

    @cached_property
    def statement_lines(self) -> list[range]:
        """The lines of each statement that holds no other, docstrings aside."""
        return [
            range(node.lineno, last_line(node) + 1)
            for node in ast.walk(self.node)
            if isinstance(node, ast.stmt) and not hasattr(node, "body")
            if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        ]

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet(self.text)

    @property
    def parses_alone(self) -> bool:
        """Its lines may not, as when it follows a form feed or its decorator is in brackets."""
        try:
            return bool(self.snippet)
        except SyntaxError:
            return False


class Module(SourceText):
    def __init__(self, path: str, data: bytes) -> None:
        """Raises SyntaxError or ValueError if Python could not read the file."""
        super().__init__(decode_source(data))
        self.path = path
        self._newline = "\r\n" if b"\r\n" in data else "\n"
        self._encoding = detect_encoding(BytesIO(data).readline)[0]
        self.tree = parsed(self.text)
        self.all_definitions = list(self._find(self.tree.body, ""))
        # A task names its functions, so those that share a name, as overloads do, are left out.
        counts = Counter(found.scope for found in self.all_definitions)
        self.definitions = [found for found in self.all_definitions if counts[found.scope] == 1]
        self.functions = [found for found in self.definitions if isinstance(found.node, Function)]

    def _find(self, block: Sequence[ast.AST], prefix: str) -> Iterator[Definition]:
        for node in block:
            if isinstance(node, Function | ast.ClassDef):
                yield Definition(self, prefix + node.name, node)
            if isinstance(node, ast.ClassDef):
                yield from self._find(node.body, f"{prefix}{node.name}.")
            elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
                yield from self._find(list(ast.iter_child_nodes(node)), prefix)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(WORD.findall(self.text))

    @cached_property
    def values(self) -> dict[str, ast.expr]:
        """What each top-level variable is last assigned."""
        values: dict[str, ast.expr] = {}
        for node in self.tree.body:
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    values |= {name: value} if value else {}
        return values

    @cached_property
    def line_length(self) -> int:
        """The shortest of the usual limits that 99% of its lines keep."""
        lengths = sorted(map(len, self.lines))
        usual = lengths[len(lengths) * 99 // 100]
        return next((limit for limit in _LINE_LENGTHS if usual <= limit), _LINE_LENGTHS[-1])

    def rewritten(self, texts: Mapping[Definition, str]) -> Rewrite:
        return Rewrite(self, {(old.first, old.last): text for old, text in texts.items()})

    def encoded(self, text: str) -> bytes:
        return text.replace("\n", self._newline).encode(self._encoding)


@dataclass(frozen=True)
class Rewrite:
    """A module with some runs of its lines replaced."""

    module: Module
    texts: Mapping[tuple[int, int], str]
    """By the first and last of the lines that each replaces."""

    @cached_property
    def text(self) -> str:
        old = self.module
        edits = (old.replacing_lines(*lines, text) for lines, text in self.texts.items())
        new = spliced(old.text, edits)
        return new if old.text.endswith("\n") else new.removesuffix("\n")

    @property
    def data(self) -> bytes:
        return self.module.encoded(self.text)

    def moved(self, line: int) -> int:
        """Where an old line is now, if it was not replaced or was the first of its run."""
        return line + sum(
            text.count("\n") - (last - first + 1)
            for (first, last), text in self.texts.items()
            if last < line
        )

    def lines_of(self, definition: Definition) -> range:
        return range(self.moved(definition.first), self.moved(definition.last + 1))
