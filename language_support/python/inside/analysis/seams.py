"""What a unit takes in and hands on, and the choices that it makes without a counted branch."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator

from .branches import is_condition
from .facts import FREE_VALUES, Seams
from .source import Function, Source, hashed, last_name, parameters

_PREDICATE = re.compile(
    r"is_?[a-z]\w*|has_?[a-z]\w*|(starts|ends)with|callable|all|any|truth|not_"
    r"|(__)?(bool|contains|eq|ne|lt|le|gt|ge)(__)?"
)
_STEERING = frozenset(
    {"suppress", "filter", "filterfalse", "takewhile", "dropwhile", "compress", "reduce"}
)
_BY_KEY = frozenset({"get", "pop", "setdefault", "getattr", "setattr", "__getitem__"})
_ONE_BY_ONE = frozenset({"pop", "popleft", "next", "get", "send"})
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)
_OPERATIONS = (
    *(ast.Call, ast.BinOp, ast.AugAssign, ast.Subscript, ast.NamedExpr, ast.Starred),
    *(ast.FormattedValue, ast.withitem, ast.Try, ast.Raise, ast.Yield, ast.YieldFrom),
)
_KEEPS_A_CONDITION = (
    *(ast.Return, ast.Assign, ast.AnnAssign, ast.NamedExpr, ast.Expr, ast.Lambda),
    *(ast.If, ast.IfExp, ast.While, ast.Assert, ast.comprehension, ast.match_case),
    *(ast.BoolOp, ast.GeneratorExp, ast.ListComp),
)


def _is_truth(source: Source, node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and _PREDICATE.fullmatch(last_name(node.func)):
        return True
    if isinstance(node, ast.Name):
        values = source.local_values.get((source.function[node], node.id), [])
        is_read = isinstance(node.ctx, ast.Load)
        return is_read and any(not isinstance(v, ast.Name) and _is_truth(source, v) for v in values)
    if isinstance(node, ast.NamedExpr):
        return _is_truth(source, node.value)
    return is_condition(source, node)


def _steers(source: Source, node: ast.AST) -> bool:
    """Whether it is a condition that something other than a counted branch acts on."""
    above = source.parent.get(node)
    if above is None or isinstance(above, _KEEPS_A_CONDITION) or not _is_truth(source, node):
        return False
    if isinstance(above, ast.UnaryOp) or last_name(getattr(above, "func", None)) == "bool":
        return not _is_truth(source, above)
    # A flag that is handed on is a value, and is counted as one.
    is_returned = isinstance(above, ast.Tuple) and isinstance(source.parent[above], ast.Return)
    is_passed = isinstance(node, ast.Name) and isinstance(above, ast.Call | ast.keyword)
    return not (is_returned or (is_passed and last_name(getattr(above, "func", None)) != "int"))


def _is_looked_up(source: Source, node: ast.AST) -> bool:
    """Whether it is an entry of a table whose keys are data, and not the outcomes of a test."""
    table = source.parent.get(node)
    return isinstance(table, ast.Dict) and node in table.values and not _has_two_ways(table)


def _has_two_ways(table: ast.AST) -> bool:
    if isinstance(table, ast.Dict):
        keys = [part for key in table.keys for part in getattr(key, "elts", [key])]
        return bool(keys) and all(getattr(key, "value", None) in (0, 1) for key in keys)
    return isinstance(table, ast.Tuple | ast.List) and len(table.elts) == 2


def _is_computed(source: Source, callee: ast.expr) -> bool:
    """Whether the code chooses, as it runs, which function this is."""
    values = source.local_values.get((source.function[callee], last_name(callee)), [])
    named = values if isinstance(callee, ast.Name) and source.function[callee] else []
    return any(isinstance(value, ast.Subscript | ast.Call) for value in (callee, *named))


def _choices(source: Source, node: ast.AST) -> int:
    match node:
        case ast.Lambda() | ast.FunctionDef() | ast.AsyncFunctionDef():
            surplus = max(0, len(parameters(node)) + 1 - FREE_VALUES)
            return surplus + (not _is_looked_up(source, node))
        case ast.match_case(pattern, guard):
            groups = (n for n in source.within(pattern) if isinstance(n, ast.MatchSequence))
            is_paired = isinstance(getattr(source.parent[node], "subject", None), _DISPLAYS)
            parts = sum(len(group.patterns) - 1 for group in groups) if is_paired else 0
            return parts + (guard is not None and getattr(pattern, "pattern", 0) is not None)
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]) if (
            _has_two_ways(source.followed(table))
        ):
            return not isinstance(key, ast.Constant | ast.Slice) and not _steers(source, key)
        case ast.Call(func) if _is_computed(source, func):
            return 1
        case ast.Call(func, given) if last_name(func) in _STEERING:
            return max([1, *(len(a.elts) - 1 for a in given if isinstance(a, _DISPLAYS))])
        case ast.Call(ast.Name("all" | "any" | "next"), [ast.GeneratorExp(_, [first]), *_]):
            items = getattr(first.iter, "elts", ())
            unseen = [i for i in items if not isinstance(i, ast.Constant | ast.Lambda)]
            return max(0, sum(not _steers(source, item) for item in unseen) - 2) + _steers(
                source, node
            )
    return _steers(source, node)


def _slots(source: Source, nodes: list[ast.AST]) -> Iterator[str]:
    """The fields and fixed keys that it reads or writes, through which variables could travel."""
    drawn = 0
    for node in nodes:
        is_updated = (
            isinstance(above := source.parent.get(node), ast.AugAssign) and above.target is node
        )
        uses = [type(getattr(node, "ctx", ast.Load())).__name__, *["Load"] * is_updated]
        match node:
            case ast.Attribute(owner, name) if last_name(owner) not in source.origins:
                if getattr(source.parent[node], "func", None) is not node:
                    yield from (f"{use} {name}" for use in uses)
            case ast.Subscript(_, ast.Constant(key)):
                yield from (f"{use} {key!r:.80}" for use in uses)
            case ast.Call(func, given) if last_name(func) in _BY_KEY | _ONE_BY_ONE:
                keys = [a.value for a in given[:2] if isinstance(a, ast.Constant)]
                if keys and isinstance(keys[0], str):
                    yield f"Load {keys[0]!r:.80}"
                elif last_name(func) in _ONE_BY_ONE and len(given) < 2:
                    yield f"draw {(drawn := drawn + 1)}"
            case ast.Global(names):
                yield from (f"global {name}" for name in names)
            case ast.Call(ast.Name("locals" | "vars" | "globals"), []):
                yield from (f"local {n.id}" for n in nodes if isinstance(n, ast.Name))
            case ast.Assign([ast.Tuple(parts) | ast.List(parts)], ast.Name() | ast.Attribute()):
                yield from (
                    f"part {n} of {len(parts)}" for n in range(1, width_of(node.targets[0]))
                )


def width_of(value: ast.AST | None) -> int:
    """How many values an expression bundles."""
    match value:
        case None | ast.Constant(None):
            return 0
        case ast.Tuple(parts) | ast.List(parts) | ast.Dict(_, parts):
            return max(1, sum(max(1, width_of(part)) for part in parts))
    return 1


def _values(source: Source, function: Function) -> int:
    given = parameters(function)[source.is_method(function) :]
    results = (n.value for n in source.own(function) if isinstance(n, ast.Return | ast.Yield))
    return len(given) + max(map(width_of, results), default=0)


def _reads(nodes: list[ast.AST]) -> int:
    """Naming a value for one use adds no read, and nor does returning it by several ways out."""
    results = (node.value for node in nodes if isinstance(node, ast.Return))
    returned = [part for value in results for part in getattr(value, "elts", [value])]
    repeated = set(returned) - {*{getattr(part, "id", ""): part for part in returned}.values()}
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in repeated]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self", "cls"}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    reads = Counter(n.id for n in names if n.id in own and isinstance(n.ctx, ast.Load))
    targets = (node.targets[0] for node in nodes if isinstance(node, ast.Assign))
    return reads.total() - len(reads.keys() & {t.id for t in targets if isinstance(t, ast.Name)})


def _operations(source: Source, nodes: list[ast.AST]) -> int:
    """Those in annotations, such as `list[int] | None`, are no work."""
    hints = (getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes)
    idle = {inner for hint in hints if hint for inner in source.within(hint)}
    return sum(
        len(node.ops) if isinstance(node, ast.Compare) else isinstance(node, _OPERATIONS)
        for node in nodes
        if node not in idle
    )


def _first_name(source: Source, node: ast.AST) -> str:
    name = last_name(node)
    return source.origins.get(name, name).rpartition(".")[2] if isinstance(node, ast.Name) else name


def seams_of(source: Source, node: ast.AST, nodes: list[ast.AST]) -> Seams:
    """`nodes` are those that belong to the unit at `node`."""
    read = (n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Load) and last_name(n))
    named = [(_first_name(source, n), _is_looked_up(source, n)) for n in read]
    return Seams(
        _values(source, node) if isinstance(node, Function) else 0,
        hashed(_slots(source, nodes)),
        sum(_choices(source, inner) for inner in nodes if inner is not node),
        tuple(name for name, is_entry in named if not is_entry),
        frozenset(name for name, is_entry in named if is_entry),
        _reads(nodes),
        _operations(source, nodes),
    )
