"""Where the size of an expression's value comes from, relative to the loops around it."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import NamedTuple

from .facts import SHARED, Shape
from .source import Function, Source, last_name, parameters

FIXED = 1 << 20
_MAX_PARTS = 16
_LARGEST_BOUND = 1000

_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("list", "List", "ListComp", "tuple", "Tuple", "Sequence", "deque"), "list"),
    **dict.fromkeys(("sorted", "split", "splitlines", "values", "GeneratorExp", "map"), "list"),
    **dict.fromkeys(("set", "Set", "SetComp", "frozenset", "FrozenSet", "keys", "range"), "hashed"),
    **dict.fromkeys(("dict", "Dict", "DictComp", "Mapping", "Counter", "defaultdict"), "hashed"),
    **dict.fromkeys(("str", "JoinedStr", "join", "format", "strip", "lower", "upper"), "text"),
}
_VIEWS = frozenset(
    {"enumerate", "reversed", "sorted", "list", "tuple", "set", "iter", "len", "range"}
    | {"chain", "zip_longest", "map", "filter", "frozenset", "deque", "pairwise", "max", "islice"}
)
_ENDLESS = frozenset({"repeat", "count", "cycle"})
_GROWERS = frozenset({"append", "extend", "insert", "add", "update", "setdefault", "appendleft"})


class Extent(NamedTuple):
    level: int
    """How many of the enclosing loops turn before the value is a different one."""
    origins: frozenset[str] = frozenset()
    shape: Shape = "unknown"
    is_index: bool = False
    parts: tuple[Extent, ...] = ()
    """What a display such as `(a, b)` holds."""

    @property
    def element(self) -> Extent | None:
        return widest(self.parts) if self.parts else None


CONSTANT = Extent(FIXED)


def widest(extents: Iterable[Extent]) -> Extent:
    """For a value as large as the largest of its parts."""
    sized = [extent for extent in extents if extent.level != FIXED]
    origins = frozenset().union(*(extent.origins for extent in sized))
    return Extent(min((extent.level for extent in sized), default=FIXED), origins)


def _selected(owner: Extent, keys: Iterable[Extent]) -> Extent:
    """For a value looked up by a key: it changes whenever the key does."""
    varying = [part for key in keys for part in key.parts or (key,) if part.level != FIXED]
    if owner.element or not varying:
        return owner.element or Extent(owner.level, owner.origins)
    level = max(extent.level for extent in (owner, *varying) if extent.level != FIXED)
    return Extent(level, varying[0].origins if len(varying) == 1 else frozenset())


def shape_of_hint(hint: ast.expr | None) -> Shape:
    if isinstance(hint, ast.BinOp):
        return shape_of_hint(hint.left)
    return _SHAPES.get(
        last_name(hint.value if isinstance(hint, ast.Subscript) else hint), "unknown"
    )


def _plain_shape(node: ast.expr) -> Shape:
    if isinstance(node, ast.Constant):
        return "text" if isinstance(node.value, str | bytes) else "unknown"
    name = last_name(node.func) if isinstance(node, ast.Call) else type(node).__name__
    return _SHAPES.get(name, "unknown")


class FileExtents:
    """What a file as a whole says about its variables, attributes and functions."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.functions = {function.name: function for function in source.functions}
        grown = [a.value for a in source.every(ast.Attribute) if a.attr in _GROWERS]
        grown += [s.value for s in source.every(ast.Subscript) if isinstance(s.ctx, ast.Store)]
        grown += [node.target for node in source.every(ast.AugAssign)]
        self.grown = set(map(last_name, grown))
        self.attributes: dict[str, Shape] = {}
        for target, value in source.assignments:
            if isinstance(target, ast.Attribute) and _plain_shape(value) != "unknown":
                self.attributes[target.attr] = _plain_shape(value)
        for field in source.every(ast.AnnAssign):
            if isinstance(source.parent[field], ast.ClassDef):
                self.attributes[last_name(field.target)] = shape_of_hint(field.annotation)
        self._results: dict[Function, tuple[Shape, int | None]] = {}

    def of_global(self, name: str) -> Extent:
        value = self.source.globals.get(name)
        if name in self.grown and value:
            return Extent(0, frozenset({SHARED}), _plain_shape(value))
        return Extent(FIXED, shape=_plain_shape(value) if value else "unknown")

    def result(self, function: Function) -> tuple[Shape, int | None]:
        """The shape that a function returns, and the argument it hands back, if it does."""
        if function not in self._results:
            nodes = self.source.own(function)
            values = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
            given = [parameter.arg for parameter in parameters(function)]
            shape, position = shape_of_hint(function.returns), None
            if len(values) == 1:
                shape = _plain_shape(values[0]) if shape == "unknown" else shape
                if isinstance(values[0], ast.Name) and values[0].id in given:
                    position = given.index(values[0].id)
            self._results[function] = shape, position
        return self._results[function]


class Extents:
    """The variables of one function, as they stand at the statement being read."""

    def __init__(self, file: FileExtents) -> None:
        self.file = file
        self.variables: dict[str, Extent] = {}
        self.level = 0

    def of(self, node: ast.expr) -> Extent:
        match node:
            case ast.Name(name):
                return self.variables.get(name) or self.file.of_global(name)
            case ast.Attribute(owner, name):
                shape = self.file.attributes.get(name, "unknown")
                whole = CONSTANT if name.isupper() else self.of(owner)
                return Extent(whole.level, whole.origins, shape)
            case ast.Subscript(owner, ast.Slice() as cut):
                return self._of_slice(self.of(owner), cut)
            case ast.Subscript(owner, key):
                return _selected(self.of(owner), [self.of(key)])
            case ast.Call():
                return self._of_call(node)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) if items:
                spread = widest(self.of(i.value) for i in items if isinstance(i, ast.Starred))
                parts = tuple(map(self.of, items[:_MAX_PARTS])) if spread.level == FIXED else ()
                return spread._replace(shape=_plain_shape(node), parts=parts)
            case ast.Constant(value) if value not in ("", b""):
                return Extent(FIXED, shape=_plain_shape(node))
            case ast.Dict(keys) if keys and None not in keys:
                held = tuple(self.of(value) for value in node.values[:_MAX_PARTS])
                is_wrapper = len(keys) == 1 and held[0].level != FIXED
                return Extent(FIXED, shape="hashed", parts=held if is_wrapper else ())
        return self._of_compound(node)

    def _of_compound(self, node: ast.expr) -> Extent:
        match node:
            case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
                parts = [self.of(left), self.of(right)]
            case ast.BoolOp(_, values):
                parts = list(map(self.of, values))
            case ast.UnaryOp(_, inner) | ast.Starred(inner) | ast.NamedExpr(_, inner):
                return self.of(inner)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                parts = [self.of(node.generators[0].iter)]
                return widest(parts)._replace(shape=_plain_shape(node))
            case _:
                return Extent(self.level, shape=_plain_shape(node))
        shapes = [part.shape for part in parts if part.shape != "unknown"]
        shape = min(shapes, key=lambda shape: shape == "parameter") if shapes else "unknown"
        return widest(parts)._replace(shape=shape, is_index=any(p.is_index for p in parts))

    def _of_slice(self, whole: Extent, cut: ast.Slice) -> Extent:
        if cut.upper is None or _is_boundless(self.file.source.followed(cut.upper)):
            is_tail = isinstance(cut.lower, ast.UnaryOp)
            return CONSTANT if is_tail else whole
        upper = self.of(cut.upper)
        if upper.level == FIXED and not isinstance(cut.upper, ast.UnaryOp):
            return CONSTANT
        if cut.lower and self.of(cut.lower).level != FIXED and not _is_length(cut.upper):
            return Extent(self.level, shape=whole.shape)  # A window.
        return whole

    def _of_call(self, call: ast.Call) -> Extent:
        name, shape = last_name(call.func), _plain_shape(call)
        arguments = [self.of(argument) for argument in call.args]
        match call.func:
            case ast.Lambda(_, ast.Name(result) as body):
                given = [parameter.arg for parameter in parameters(call.func)]
                return dict(zip(given, arguments, strict=False)).get(result) or self.of(body)
        if name == "range" and arguments:
            return self._of_range(call.args, arguments)
        if name == "zip":  # It stops with its shortest argument, which is never an endless one.
            pairs = zip(call.args, arguments, strict=True)
            finite = [
                e for node, e in pairs if last_name(getattr(node, "func", None)) not in _ENDLESS
            ]
            return max(finite, key=lambda extent: extent.level, default=CONSTANT)
        if name in _VIEWS and arguments:
            return widest(arguments)._replace(shape=shape)
        if isinstance(call.func, ast.Attribute):
            return _selected(self.of(call.func.value), arguments)._replace(shape=shape)
        if name in self.file.functions:
            shape, position = self.file.result(self.file.functions[name])
            if position is not None and position < len(arguments):
                return arguments[position]
        extent = _selected(CONSTANT, arguments)
        return Extent(self.level if extent.level == FIXED else extent.level, extent.origins, shape)

    def _of_range(self, nodes: list[ast.expr], bounds: list[Extent]) -> Extent:
        if len(bounds) > 1 and bounds[0].level != FIXED:
            lower, upper = (
                {n.id for n in self.file.source.within(node) if isinstance(n, ast.Name)}
                for node in nodes[:2]
            )
            if (lower & upper) - {"len", "min", "max"}:
                return Extent(self.level, shape="hashed")  # A window.
        # Counting up to an index covers the collection that the index runs over.
        spans = (b._replace(level=b.level - 1) if b.is_index else b for b in bounds[:2])
        return widest(spans)._replace(shape="hashed")


def _is_boundless(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value):
            return value is None or (isinstance(value, int) and value > _LARGEST_BOUND)
        case ast.BinOp(ast.Constant(), ast.Pow() | ast.LShift(), ast.Constant()):
            return True
    return last_name(node) == "maxsize"


def _is_length(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) == "len"
