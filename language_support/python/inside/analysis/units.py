"""Each unit's cyclomatic complexity, and a fingerprint of what it does."""

from __future__ import annotations

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .branches import Branching, find_branches
from .digests import computation_of, conditions_of, digest_of, relayed_to
from .facts import MODULE, Prose, Seams, Statement, Unit
from .prose import Writing
from .seams import seams_of
from .source import Definition, Function, Source, hashed, last_name
from .usage import Usage

_WORD = re.compile(r"[^\W\d_]{2,}|\d+")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\(\w+\)|%[-+#\d.]+")
_EVERYDAY = frozenset(
    name for owner in (builtins, list, dict, set, str) for name in dir(owner) if name.islower()
)
_STATEMENT_MARKS = 24


def _does_nothing(statement: ast.AST) -> bool:
    """Whether it only stands in for a body, or only makes a name available."""
    match statement:
        case ast.Return(None | ast.Constant(None)) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Raise(error):
            return last_name(getattr(error, "func", error)) == "NotImplementedError"
    return isinstance(statement, ast.Global | ast.Nonlocal)


def _constant_marks(value: object) -> list[str]:
    if isinstance(value, str):
        return _WORD.findall(_PLACEHOLDER.sub(" ", value).lower())
    if isinstance(value, int):
        return [str(value)] if 2 < value < 1 << 64 else []
    return [repr(value)] if isinstance(value, float | bytes) and value not in (0, 1) else []


class _Reader:
    """Gathers one unit's fingerprint, statement by statement."""

    def __init__(self, source: Source, usage: Usage, branches: dict[ast.AST, Branching]):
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
        branches = sum(self._branches[node].times for node in nodes if node in self._branches)
        if listed and not _does_nothing(statement):
            kept = tuple(sorted(hashed(marks))[:_STATEMENT_MARKS])
            last = getattr(statement, "end_lineno", end)
            tests = tuple(conditions_of(self._source, getattr(statement, "test", None)))
            work = computation_of(self._source, statement, nodes)
            digests = digest_of(nodes), tests, digest_of(work, names_variables=False)
            self.statements.append(
                Statement(line, end, last, branches, kept, *digests, relayed_to(work))
            )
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


def find_units(
    source: Source, usage: Usage, writing: Writing, *, with_seams: bool
) -> Iterator[Unit]:
    branches = find_branches(source)
    total: dict[str, int] = defaultdict(int)
    hidden: dict[str, int] = defaultdict(int)
    inline: dict[str, int] = defaultdict(int)
    for branch, (count, seen) in branches.items():
        total[source.scope[branch]] += count
        hidden[source.scope[branch]] += 0 if seen else count
        inline[source.scope[branch]] += count * isinstance(branch, ast.expr | ast.AugAssign)
    members: dict[str, list[ast.AST]] = defaultdict(list)
    for member in source.nodes if with_seams else ():
        members[source.scope[member]].append(member)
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
            inline[name],
            writing.of(name, node),
            hashed(reader.marks),
            hashed(reader.habits),
            frozenset(reader.mentions),
            tuple(reader.statements),
            seams_of(source, node, members[name]) if with_seams else Seams(),
        )
    yield from _variables(source, usage, with_seams)


def _is_code(statement: ast.stmt) -> bool:
    """Listing a name in `__all__` does not run it."""
    return not (isinstance(statement, ast.Assign) and last_name(statement.targets[0]) == "__all__")


def _variables(source: Source, usage: Usage, with_seams: bool) -> Iterator[Unit]:
    """Module-level variables, since a rewrite may move a function's constants into a table."""
    readers: dict[str, tuple[int, _Reader]] = {}
    values: dict[str, list[ast.AST]] = defaultdict(list)
    for target, value in source.assignments:
        if source.scope[target] != MODULE or target in source.unreachable:
            continue
        for node in source.within(target):
            if isinstance(node, ast.Name):
                _, reader = readers.setdefault(node.id, (node.lineno, _Reader(source, usage, {})))
                reader.read_head(source.parent[target], listed=False)
                values[node.id] += source.within(value) if with_seams else ()
    for name, (line, reader) in readers.items():
        if name not in source.units:
            marks, habits = hashed(reader.marks), hashed(reader.habits)
            mentions = frozenset(reader.mentions)
            unit = Unit(name, "value", line, line, 0, 0, 0, Prose(), marks, habits, mentions, ())
            yield unit._replace(seams=seams_of(source, source.tree, values[name]))
