"""Annotations that are missing or say nothing."""

from __future__ import annotations

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .facts import Issue
from .source import Function, Source, decorators, dotted, last_name, parameters

_BUILT_IN = frozenset(
    {"bool", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"}
    | {"Dict", "FrozenSet", "List", "Set", "Tuple", "None"}
)
_NEEDS_ARGUMENTS = frozenset(
    {"dict", "frozenset", "list", "set", "tuple", "Dict", "FrozenSet", "List", "Set", "Tuple"}
    | {"Callable", "Collection", "Container", "Generator", "Iterable", "Iterator", "Mapping"}
    | {"MutableMapping", "MutableSequence", "Optional", "Sequence", "Union", "defaultdict", "deque"}
)
_TAKE_ANYTHING = frozenset({"__eq__", "__ne__", "__contains__", "__exit__", "__aexit__"})
_WIDEST_UNION = 5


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


def _is_only_none(source: Source, slot: _Slot) -> bool:
    is_parameter = slot.node is not slot.function and "overload" not in decorators(slot.function)
    return is_parameter and {_head(source, m) for m in _members(source, slot.hint)} == {"None"}


def _denies_a_result(source: Source, slot: _Slot) -> bool:
    """A type checker allows `-> None` wherever it cannot infer what is returned."""
    if slot.node is not slot.function or ast.unparse(slot.hint) != "None":
        return False
    results = (node.value for node in source.own(slot.function) if isinstance(node, ast.Return))
    return any(
        not isinstance(value, ast.Call | ast.Await | ast.Constant | None) for value in results
    )


def _free_variable(source: Source, hint: ast.expr) -> str:
    """The name of the type variable that it amounts to, if that has no real bound."""
    for member in _members(source, hint):
        match member:
            case ast.Call(func, [ast.Constant(str(name)), *bounds], options) if (
                last_name(func) == "TypeVar"
            ):
                bounds += [option.value for option in options if option.arg == "bound"]
                if not bounds or any(_head(source, bound) in ("Any", "object") for bound in bounds):
                    return name
    return ""


def _is_idle_variable(source: Source, slot: _Slot, siblings: list[_Slot]) -> bool:
    """A type variable that ties nothing together, or that stands for everything, is `Any`."""
    if not (name := _free_variable(source, slot.hint)):
        return False
    owners = (a for a in source.ancestors(slot.function) if isinstance(a, ast.ClassDef | Function))
    around = [getattr(o, "bases", None) or [getattr(o, "args", o.body[0])] for o in owners]
    hints = [*(part for parts in around for part in parts), *(other.hint for other in siblings)]
    mentions = [bool(re.search(rf"\b{re.escape(name)}\b", ast.unparse(hint))) for hint in hints]
    if any(mentions[: -len(siblings)]):
        return False
    is_everywhere = all(_free_variable(source, other.hint) for other in siblings)
    return sum(mentions) < 2 or (is_everywhere and not _hands_back(source, slot.function))


def _hands_back(source: Source, function: Function) -> bool:
    """Whether its result is only ever one of its arguments."""
    values = returned_values(source, function)
    arms = [arm for v in values for arm in getattr(v, "values", _arms(v))]
    given = {parameter.arg for parameter in parameters(function)}
    return bool(arms) and all(isinstance(arm, ast.Name) and arm.id in given for arm in arms)


def _arms(value: ast.expr) -> list[ast.expr]:
    return [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]


def _uses(source: Source, slot: _Slot) -> list[ast.Name]:
    """A decorator such as `@size.setter` is no use of the parameter `size`."""
    function = slot.function
    names = (node for node in source.own(function) if isinstance(node, ast.Name))
    return [name for name in names if name.id == slot.name and name.lineno >= function.lineno]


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
    vague = {s for s in slots if _is_vague(source, s.hint) or _is_only_none(source, s)}
    for slot in slots:
        text, line, scope = ast.unparse(slot.hint)[:60], slot.hint.lineno, source.scope[slot.node]
        if slot in vague and not (len(vague) * 3 <= len(slots) and _may_be_anything(source, slot)):
            message = f"`{text}` says too little about `{slot.name}`"
            yield Issue("WS201", line, message, scope, slot.name, "vague_annotations")
            continue
        message = f"`{text}` is pasted about, whether it fits or not"
        pasted = source.suspect("WS203", slot.node, message, slot.name, "pasted_annotations")
        is_idle = _is_idle_variable(source, slot, by_function[slot.function])
        yield pasted._replace(wording=text, doubted=is_idle or _denies_a_result(source, slot))
