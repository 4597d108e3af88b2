"""Each unit's cyclomatic complexity, and a fingerprint of what it does."""

from __future__ import annotations

import ast
import builtins
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..facts import MODULE, Prose, Statement, Unit
from .prose import Writing
from .source import Definition, Function, Source, hashed, last_name
from .usage import Usage

_WORD = re.compile(r"[^\W\d_]{2,}|\d+")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\(\w+\)|%[-+#\d.]+")
_EVERYDAY = frozenset(
    name for owner in (builtins, list, dict, set, str) for name in dir(owner) if name.islower()
)
_STATEMENT_MARKS = 24


def radon_branches(node: ast.AST) -> int:
    """What radon adds for one node. Its own visitor recurses, and skips nested scopes."""
    match node:
        case ast.If() | ast.IfExp() | ast.Assert():
            return 1
        case ast.BoolOp():
            return len(node.values) - 1
        case ast.For() | ast.AsyncFor() | ast.While():
            return 1 + bool(node.orelse)
        case ast.comprehension():
            return 1 + len(node.ifs)
        case ast.Try() | ast.TryStar():
            return len(node.handlers) + bool(node.orelse)
        case ast.Match():
            has_default = any(getattr(case.pattern, "pattern", 0) is None for case in node.cases)
            return len(node.cases) - has_default
    return 0


def _is_condition(node: ast.AST) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("bool")):
            return True
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            return _is_condition(right) or _is_condition(left)
    return False


def _branches(source: Source) -> dict[ast.AST, tuple[int, bool]]:
    """Each node that branches, with how often and whether radon sees it."""
    counted: list[type[ast.AST]] = [ast.If, ast.IfExp, ast.Assert, ast.BoolOp, ast.For]
    counted += [ast.AsyncFor, ast.While, ast.comprehension, ast.Try, ast.TryStar, ast.Match]
    found: dict[ast.AST, tuple[int, bool]] = {}
    for kind in counted:
        for node in source.every(kind):
            unit = source.units[source.scope[node]]
            seen = source.function[node] is unit and kind is not ast.TryStar
            found[node] = radon_branches(node), seen
    # `a & b` on conditions, `(no, yes)[condition]` and `all([a, b])` are branches respelled.
    found.update((node, (1, False)) for node in source.every(ast.BinOp) if _is_condition(node))
    found.update((n, (1, False)) for n in source.every(ast.Subscript) if _is_condition(n.slice))
    for call in source.every(ast.Call):
        match call:
            case ast.Call(ast.Name("all" | "any"), [ast.List([_, *rest]) | ast.Tuple([_, *rest])]):
                found[call] = len(rest), False
    return found


def _does_nothing(statement: ast.AST) -> bool:
    """Whether it only stands in for a body, or only makes a name available."""
    match statement:
        case ast.Return(None | ast.Constant(None)) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Raise(error):
            return last_name(getattr(error, "func", error)) == "NotImplementedError"
    return isinstance(statement, ast.Global | ast.Nonlocal)


def _digest(nodes: list[ast.AST]) -> int:
    parts = []
    for node in nodes:
        if isinstance(node, ast.Constant):
            parts.append(hex(node.value) if isinstance(node.value, int) else repr(node.value))
        elif name := last_name(node):
            parts.append(name.replace("_", "").lower())
        else:
            kinds = node, getattr(node, "op", None), *getattr(node, "ops", ())
            parts += [type(kind).__name__ for kind in kinds]
    return zlib.crc32(" ".join(parts).encode("utf-8", "replace"))


def _constant_marks(value: object) -> list[str]:
    if isinstance(value, str):
        return _WORD.findall(_PLACEHOLDER.sub(" ", value).lower())
    if isinstance(value, int):
        return [str(value)] if 2 < value < 1 << 64 else []
    return [repr(value)] if isinstance(value, float | bytes) and value not in (0, 1) else []


class _Reader:
    """Gathers one unit's fingerprint, statement by statement."""

    def __init__(self, source: Source, usage: Usage, branches: dict[ast.AST, tuple[int, bool]]):
        self._source = source
        self._usage = usage
        self._branches = branches
        self.marks: set[str] = set()
        self.habits: set[str] = set()
        self.mentions: set[str] = set()
        self.statements: list[Statement] = []

    def read_block(self, block: Iterable[ast.AST], *, nested: bool) -> None:
        for statement in block:
            if isinstance(statement, Definition) and not nested:
                continue
            in_function = self._source.function[statement] is not None
            if statement in self._source.unreachable or (
                (in_function or isinstance(statement, ast.Expr)) and self._is_noise(statement)
            ):
                continue
            inner = self.read_head(statement)
            self.read_block(inner, nested=nested)

    def _is_noise(self, statement: ast.AST) -> bool:
        if not self._usage.is_idle(statement):
            return False
        # A call may matter even when its result does not.
        for node in self._source.within(statement):
            if isinstance(node, ast.Call):
                self._mention(last_name(node.func))
        return True

    def read_head(self, statement: ast.AST, *, listed: bool = True) -> list[ast.AST]:
        """Records what a statement itself does, and returns the statements inside it."""
        inner: list[ast.AST] = []
        head: list[ast.AST] = []
        skipped = getattr(statement, "returns", None), getattr(statement, "annotation", None)
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
                inner.append(child)
            elif isinstance(child, ast.arguments):
                head += [*child.defaults, *filter(None, child.kw_defaults)]
            elif child in self._source.parent and child not in skipped:
                head.append(child)
        nodes = [statement, *(node for part in head for node in self._source.within(part))]
        dead = self._source.unreachable
        marks = {mark for node in nodes if node not in dead for mark in self._read_node(node)}
        self.marks |= marks
        line = getattr(statement, "lineno", 0)
        end = max((getattr(part, "end_lineno", line) for part in head), default=line)
        branches = sum(self._branches[node][0] for node in nodes if node in self._branches)
        if listed and not _does_nothing(statement):
            kept = tuple(sorted(hashed(marks))[:_STATEMENT_MARKS])
            last = getattr(statement, "end_lineno", end)
            self.statements.append(Statement(line, end, last, branches, kept, _digest(nodes)))
        return inner

    def _mention(self, name: str) -> None:
        self.mentions.add(name)
        if name in self._source.origins:
            self.mentions.add(self._source.origins[name].rpartition(".")[2])

    def _read_node(self, node: ast.AST) -> list[str]:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str) and node.value.isidentifier():
                self.mentions.add(node.value)
            return _constant_marks(node.value)
        if isinstance(node, ast.Name | ast.Attribute):
            return self._read_name(node)
        if isinstance(node, ast.BinOp | ast.AugAssign):
            self.habits.add(type(node.op).__name__)
        elif isinstance(node, ast.Compare):
            self.habits.update("order" if _is_order(op) else "test" for op in node.ops)
        elif isinstance(node, ast.For | ast.While | ast.comprehension):
            self.habits.add("loop")
        elif isinstance(node, ast.Raise | ast.ExceptHandler | ast.Subscript | ast.With | ast.Yield):
            self.habits.add(type(node).__name__)
        return []

    def _read_name(self, node: ast.Name | ast.Attribute) -> list[str]:
        name = last_name(node)
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            return []
        self._mention(name)
        above = self._source.parent[node]
        is_called = isinstance(above, ast.Call) and above.func is node
        if isinstance(node, ast.Name) and not is_called and not isinstance(above, ast.Raise):
            return []
        plain = name.replace("_", "").lower()
        if name in _EVERYDAY or name.startswith("_"):
            self.habits.add(plain)
            return []
        return [plain]


def _is_order(op: ast.cmpop) -> bool:
    return isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE)


def find_units(source: Source, usage: Usage, writing: Writing) -> Iterator[Unit]:
    branches = _branches(source)
    total: dict[str, int] = defaultdict(int)
    hidden: dict[str, int] = defaultdict(int)
    for branch, (count, seen) in branches.items():
        total[source.scope[branch]] += count
        hidden[source.scope[branch]] += 0 if seen else count
    for name, node in source.units.items():
        reader = _Reader(source, usage, branches)
        if isinstance(node, ast.Module):
            reader.read_block([s for s in node.body if _is_code(s)], nested=False)
        else:
            body = reader.read_head(node, listed=False)
            reader.read_block(body, nested=isinstance(node, Function))
        yield Unit(
            name,
            "function" if isinstance(node, Function) else "module" if name == MODULE else "class",
            getattr(node, "lineno", 1),
            getattr(node, "end_lineno", len(source.lines)),
            1 + total[name],
            hidden[name],
            writing.of(name, node),
            hashed(reader.marks),
            hashed(reader.habits),
            frozenset(reader.mentions),
            tuple(reader.statements),
        )
    yield from _variables(source, usage)


def _is_code(statement: ast.stmt) -> bool:
    """Listing a name in `__all__` does not run it."""
    return not (isinstance(statement, ast.Assign) and last_name(statement.targets[0]) == "__all__")


def _variables(source: Source, usage: Usage) -> Iterator[Unit]:
    """Module-level variables, since a rewrite may move a function's constants into a table."""
    readers: dict[str, tuple[int, _Reader]] = {}
    for target, _ in source.assignments:
        if source.scope[target] != MODULE or target in source.unreachable:
            continue
        for node in source.within(target):
            if isinstance(node, ast.Name):
                _, reader = readers.setdefault(node.id, (node.lineno, _Reader(source, usage, {})))
                reader.read_head(source.parent[target], listed=False)
    for name, (line, reader) in readers.items():
        if name not in source.units:
            marks, habits = hashed(reader.marks), hashed(reader.habits)
            mentions = frozenset(reader.mentions)
            yield Unit(name, "value", line, line, 0, 0, Prose(), marks, habits, mentions, ())
