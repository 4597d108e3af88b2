"""Annotations that are missing, say nothing, or that the code contradicts."""

from __future__ import annotations

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .facts import OWN_CLASS, Issue
from .source import Function, Source, decorators, defaults, dotted, last_name, parameters

_NONE = type(None)
_BUILT_IN: dict[str, type] = {
    kind.__name__: kind
    for kind in (bool, bytes, complex, dict, float, frozenset, int, list, set, str, tuple)
} | {"Dict": dict, "FrozenSet": frozenset, "List": list, "Set": set, "Tuple": tuple, "None": _NONE}
_NEEDS_ARGUMENTS = frozenset(
    {"dict", "frozenset", "list", "set", "tuple", "Dict", "FrozenSet", "List", "Set", "Tuple"}
    | {"Callable", "Collection", "Container", "Generator", "Iterable", "Iterator", "Mapping"}
    | {"MutableMapping", "MutableSequence", "Optional", "Sequence", "Union", "defaultdict", "deque"}
)
_DISPLAYS: dict[type, type] = {
    ast.List: list,
    ast.ListComp: list,
    ast.Dict: dict,
    ast.DictComp: dict,
    ast.Set: set,
    ast.SetComp: set,
    ast.Tuple: tuple,
    ast.JoinedStr: str,
}
_RESULTS: dict[str, type] = {"len": int, "sorted": list, "isinstance": bool, "any": bool}
_ALSO_FITS: dict[type, tuple[type, ...]] = {bool: (int,), int: (float, complex), float: (complex,)}
_OPERATORS: dict[type, str] = {ast.Sub: "__sub__", ast.Div: "__truediv__", ast.Pow: "__pow__"}
_TAKE_ANYTHING = frozenset({"__eq__", "__ne__", "__contains__", "__exit__", "__aexit__"})
_WIDEST_UNION = 5
_STANDARD_HOMES = ("", "builtins", "collections.abc", "typing", "typing_extensions")


class _Slot(NamedTuple):
    function: Function
    name: str
    node: ast.AST
    hint: ast.expr


def is_stub(function: Function) -> bool:
    """Whether it only declares what others implement."""
    return "abstractmethod" in decorators(function) or all(
        isinstance(statement, ast.Pass | ast.Raise)
        or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        for statement in function.body
    )


def is_generator(source: Source, function: Function) -> bool:
    yields = (*source.every(ast.Yield), *source.every(ast.YieldFrom))
    return any(source.function[node] is function for node in yields)


def returned_values(source: Source, function: Function) -> list[ast.expr]:
    """What it returns, other than a literal None."""
    values = [node.value for node in source.own(function) if isinstance(node, ast.Return)]
    return [v for v in values if v and not (isinstance(v, ast.Constant) and v.value is None)]


def _members(source: Source, hint: ast.expr, depth: int = 0) -> list[ast.expr]:
    """The alternatives that an annotation allows, through quotes, aliases and unions."""
    parts: list[ast.expr]
    match hint:
        case _ if depth > 6:
            return [hint]
        case ast.Constant(str(text)):
            try:
                parts = [ast.parse(text[:1000].strip(), mode="eval").body]
            except (SyntaxError, ValueError):
                parts = [ast.Name("Any")]
        case ast.Name(name) if name in source.globals:
            parts = [source.globals[name]]
        case ast.BinOp(left, ast.BitOr(), right):
            return _members(source, left, depth) + _members(source, right, depth + 1)
        case ast.Subscript(owner, inner) if _head(source, owner) in ("Optional", "Union"):
            parts = list(inner.elts) if isinstance(inner, ast.Tuple) else [inner]
            parts += [ast.Constant(None)] * (_head(source, owner) == "Optional")
        case ast.Subscript(owner, ast.Tuple([first, *_])) if _head(source, owner) == "Annotated":
            parts = [first]
        case _:
            return [hint]
    return [member for part in parts[:16] for member in _members(source, part, depth + 1)][:32]


def _head(source: Source, hint: ast.expr) -> str:
    if isinstance(hint, ast.Constant):
        return "None" if hint.value is None else "Any"
    named = hint.value if isinstance(hint, ast.Subscript) else hint
    return source.qualified(named).rpartition(".")[2]


def _type_name(source: Source, hint: ast.expr) -> str:
    """Empty for another module's class, or one with bases, which may be anything."""
    head = _head(source, hint)
    if isinstance(own := source.units.get(head), ast.ClassDef):
        return "" if own.bases else OWN_CLASS
    named = hint.value if isinstance(hint, ast.Subscript) else hint
    return head if source.qualified(named).rpartition(".")[0] in _STANDARD_HOMES else ""


def _is_invented(source: Source, hint: ast.expr) -> bool:
    """Whether it is a type that was made only to be written in annotations."""
    if isinstance(hint, ast.Call) and last_name(hint.func) == "NewType":
        return last_name(hint.args[-1] if hint.args else None) in ("Any", "object")
    kind = source.units.get(last_name(hint))
    if not isinstance(kind, ast.ClassDef) or kind.decorator_list:
        return False
    is_empty = all(isinstance(statement, ast.Pass | ast.Expr) for statement in kind.body)
    bases = set(map(last_name, kind.bases))
    if not is_empty or bases - {"Protocol", "object"}:
        return False
    return "Protocol" in bases or kind.name not in source.constructed


def _is_undefined(source: Source, hint: ast.expr) -> bool:
    """Whether it names nothing, which quotes or postponed evaluation let pass."""
    named = hint.value if isinstance(hint, ast.Subscript) else hint
    first = dotted(named).partition(".")[0]
    is_bound = first in source.bound_names or "*" in source.origins or hasattr(builtins, first)
    return bool(first) and not is_bound


def _is_vague(source: Source, hint: ast.expr, depth: int = 0) -> bool:
    members = _members(source, hint)
    if sum(_head(source, member) in _BUILT_IN for member in members) > _WIDEST_UNION:
        return True
    for member in members:
        head = _head(source, member)
        if (
            head in ("Any", "object")
            or _is_invented(source, member)
            or _is_undefined(source, member)
        ):
            return True
        if not isinstance(member, ast.Subscript):
            if head in _NEEDS_ARGUMENTS:
                return True
        elif head in _NEEDS_ARGUMENTS and head != "Callable" and depth < 2:
            inner = member.slice.elts if isinstance(member.slice, ast.Tuple) else [member.slice]
            if inner and all(_is_vague(source, part, depth + 1) for part in inner):
                return True
    return False


def _is_lone_variable(source: Source, slot: _Slot, siblings: list[_Slot]) -> bool:
    """A type variable with no bound, and nothing in the signature to agree with, is `Any`."""
    value = source.followed(slot.hint)
    if not isinstance(value, ast.Call) or last_name(value.func) != "TypeVar":
        return False
    if len(value.args) > 1 or value.keywords or source.is_method(slot.function):
        return False
    names = [last_name(node) for other in siblings for node in source.within(other.hint)]
    return names.count(last_name(slot.hint)) == 1


def _literal_type(value: ast.expr) -> type | None:
    match value:
        case ast.Constant(constant):
            return None if constant is ... else type(constant)
        case ast.UnaryOp(ast.Not()) | ast.Compare(_, [ast.Is() | ast.IsNot() | ast.In()]):
            return bool
        case ast.UnaryOp(ast.USub(), operand):
            return _literal_type(operand)
        case ast.Call(ast.Name(name)):
            return _RESULTS.get(name) or _BUILT_IN.get(name)
        case ast.Call(ast.Attribute(ast.Constant(str()), "join" | "format")):
            return str
    return _DISPLAYS.get(type(value))


def _needed_attribute(source: Source, read: ast.Name) -> str:
    match source.parent[read]:
        case ast.Attribute(_, name):
            return name
        case ast.Subscript(value) if value is read:
            return "__getitem__"
        case ast.For(_, iterated) | ast.comprehension(_, iterated) if iterated is read:
            return "__iter__"
        case ast.Call(func) if func is read:
            return "__code__"
        case ast.Call(ast.Name("len" | "sum" | "sorted" | "enumerate"), [first, *_]):
            return "__iter__" if first is read else ""
        case ast.BinOp(_, op):
            return _OPERATORS.get(type(op), "")
    return ""


def _result_types(source: Source, function: Function) -> Iterator[type | None]:
    nodes = source.own(function)
    stores = Counter(n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    stores.update(parameter.arg for parameter in parameters(function))
    once = {
        last_name(node.targets[0]): node.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    for node in nodes:
        if isinstance(node, ast.Return) and (value := node.value):
            if isinstance(value, ast.Name) and stores[value.id] == 1:
                value = once.get(value.id, value)
            arms = [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]
            yield from map(_literal_type, arms)


def _contradiction(source: Source, slot: _Slot) -> str:
    heads = [_head(source, member) for member in _members(source, slot.hint)]
    allowed = [_BUILT_IN[head] for head in heads if head in _BUILT_IN]
    own_classes = [source.units.get(head) for head in heads if head not in _BUILT_IN]
    if not all(isinstance(node, ast.ClassDef) and not node.bases for node in own_classes):
        return ""

    def fits(kind: type | None) -> bool:
        return kind is None or any(k in allowed for k in (kind, *_ALSO_FITS.get(kind, ())))

    function = slot.function
    if slot.node is not function:
        default = defaults(function).get(slot.name)
        if default and not fits(_literal_type(default)):
            return "its default"
        return "" if own_classes else _misuse(source, slot, allowed)
    if is_stub(function):
        return ""
    if is_generator(source, function):
        return "" if function.decorator_list else "its `yield`"
    values = returned_values(source, function)
    if not values and _NONE not in allowed:
        return "the lack of a returned value"
    if allowed == [_NONE] and not own_classes and any(type(v) is not ast.Call for v in values):
        return "a returned value"
    return "" if all(map(fits, _result_types(source, function))) else "a returned value"


def _uses(source: Source, slot: _Slot) -> list[ast.Name]:
    """A decorator such as `@size.setter` is no use of the parameter `size`."""
    function = slot.function
    names = (node for node in source.own(function) if isinstance(node, ast.Name))
    return [name for name in names if name.id == slot.name and name.lineno >= function.lineno]


def _misuse(source: Source, slot: _Slot, allowed: list[type]) -> str:
    if slot.node in (slot.function.args.vararg, slot.function.args.kwarg):
        return ""
    if allowed == [_NONE]:
        return "" if "overload" in decorators(slot.function) else "its being a parameter"
    uses = _uses(source, slot)
    if any(isinstance(use.ctx, ast.Store) or _is_type_tested(source, use) for use in uses):
        return ""
    needed = filter(None, (_needed_attribute(source, use) for use in uses))
    unmet = any(not any(hasattr(kind, name) for kind in allowed) for name in needed)
    return "the way it is used" if unmet else ""


def _is_type_tested(source: Source, use: ast.AST) -> bool:
    above = source.parent[use]
    return isinstance(above, ast.Call) and last_name(above.func) in ("isinstance", "hasattr")


def _may_be_anything(source: Source, slot: _Slot) -> bool:
    """Whether `object` is the truth: nothing is asked of the value before its type is tested."""
    function = slot.function
    if slot.node is function or last_name(slot.hint) != "object":
        return False
    if function.name in _TAKE_ANYTHING or slot.node in (function.args.vararg, function.args.kwarg):
        return True
    uses = _uses(source, slot)
    above = [source.parent[use] for use in uses]
    shown = [
        isinstance(node, ast.FormattedValue)
        or (isinstance(node, ast.Call) and last_name(node.func) in ("str", "repr"))
        for node in above
    ]
    return any(_is_type_tested(source, use) for use in uses) or (bool(shown) and all(shown))


def find_annotation_faults(source: Source) -> Iterator[Issue]:
    slots: dict[Function, list[_Slot]] = defaultdict(list)
    for function in source.functions:
        given = parameters(function)[source.is_method(function) :]
        places: list[tuple[str, ast.AST, ast.expr | None]] = [
            *((parameter.arg, parameter, parameter.annotation) for parameter in given),
            ("return", function, function.returns),
        ]
        for name, node, hint in places:
            if hint:
                slots[function].append(_Slot(function, name, node, hint))
            else:
                message = f"`{name}` of `{function.name}` still has no annotation"
                yield source.suspect("ANN", node, message, name, "hidden_definitions")
    yield from _judge(source, slots)


def _judge(source: Source, by_function: dict[Function, list[_Slot]]) -> Iterator[Issue]:
    slots = [slot for group in by_function.values() for slot in group]
    vague = {
        slot
        for slot in slots
        if _is_vague(source, slot.hint)
        or _is_lone_variable(source, slot, by_function[slot.function])
    }
    for slot in slots:
        text, line, scope = ast.unparse(slot.hint)[:60], slot.hint.lineno, source.scope[slot.node]
        if slot in vague and not (len(vague) * 3 <= len(slots) and _may_be_anything(source, slot)):
            message = f"`{text}` says too little about `{slot.name}`"
            yield Issue("WS201", line, message, scope, slot.name, "vague_annotations")
            continue
        if cause := _contradiction(source, slot):
            message = f"`{text}` on `{slot.name}` is contradicted by {cause}"
            yield Issue("WS202", line, message, scope, slot.name, "false_annotations")
        # A forgotten `| None` is a slip, and no sign of pasting.
        default = defaults(slot.function).get(slot.name)
        is_doubted = bool(cause) and (default is None or _literal_type(default) is not _NONE)
        message = f"`{text}` is pasted about, whether it fits or not"
        pasted = source.suspect("WS203", slot.node, message, slot.name, "pasted_annotations")
        types = tuple(_type_name(source, member) for member in _members(source, slot.hint))
        yield pasted._replace(wording=text, doubted=is_doubted, types=types)
