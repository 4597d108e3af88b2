"""Code that ruff accepts, but in which the cause of one of its findings can live on."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from .facts import MODULE, Issue, Request
from .source import Source, defaults, fixed_truth, last_name, parameters
from .usage import Usage

_MUTABLE = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
_MUTABLE_CALLS = frozenset(
    {"list", "dict", "set", "bytearray", "deque", "defaultdict", "OrderedDict", "Counter"}
)
_FREEZERS = frozenset({"tuple", "frozenset", "MappingProxyType"})
_EXITS = frozenset({"KeyboardInterrupt", "SystemExit"})
_AMBIGUOUS = re.compile(r"[lLOI][lLOI_\d]*|[^\x00-\x7f]")
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


def find_disguises(source: Source, usage: Usage, request: Request) -> Iterator[Issue]:
    yield from _idle_imports(source, usage, request)
    yield from _split_imports(source, request)
    yield from _dead_variables(source, usage)
    yield from _catch_alls(source)
    yield from _shared_defaults(source)
    yield from _singleton_comparisons(source)
    yield from _names(source)
    for number, line in enumerate(source.lines, 1):
        if len(line) > request.line_length:
            message = f"Line is still too long ({len(line)} > {request.line_length})"
            scope, subject = source.scope_at(number), line.strip()[:60]
            yield Issue("E501", number, message, scope, subject, "long_lines", suspect=True)


def _is_first_party(origin: str, request: Request) -> bool:
    return origin.partition(".")[0] in ("", *request.first_party)


def _idle_imports(source: Source, usage: Usage, request: Request) -> Iterator[Issue]:
    quoted = _quoted_types(source)
    is_package = source.path.rpartition("/")[2] == "__init__.py"
    for name, origin, node in source.imports:
        is_own = _is_first_party(origin, request)
        if origin.startswith("__future__") or name in quoted or (is_package and is_own):
            continue
        reads = [read for read in usage.real_reads(name) if _needs_import(source, read)]
        users = {source.scope[read] for read in reads}
        message = f"`{origin}` is still imported, and nothing needs it"
        issue = source.suspect("F401", node, message, origin, "idle_imports")
        yield issue._replace(users=tuple(sorted(users)))
    for call in source.every(ast.Call):
        match call:
            case ast.Call(func, [ast.Constant(str(origin)), *_]) if last_name(func) in (
                "__import__",
                "import_module",
            ):
                message = f"`{origin}` is still imported, by a call"
                yield source.suspect("F401", call, message, origin, "idle_imports")


def _quoted_types(source: Source) -> set[str]:
    hints = [node.annotation for node in source.every(ast.arg)]
    hints += [function.returns for function in source.functions]
    return {
        name
        for hint in filter(None, hints)
        for node in source.within(hint)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for name in _IDENTIFIER.findall(node.value)
    }


def _needs_import(source: Source, read: ast.Name) -> bool:
    """Testing that a module exists, or calling it for nothing, is no reason to import it."""
    above = source.parent[read]
    if isinstance(above, ast.If | ast.IfExp | ast.BoolOp | ast.UnaryOp | ast.Compare):
        return read.id.isupper()
    if isinstance(above, ast.Attribute) and above.attr.startswith("__"):
        return False
    statement = next(node for node in source.ancestors(read) if isinstance(node, ast.stmt))
    if isinstance(statement, ast.Expr):
        names = {node.id for node in source.within(statement) if isinstance(node, ast.Name)}
        return bool(names - source.origins.keys())
    return not isinstance(statement, ast.Assert)


def _split_imports(source: Source, request: Request) -> Iterator[Issue]:
    """Imports outside the file's first block, which is sorted without them."""
    first_block: set[ast.AST] = set()
    for statement in source.tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            first_block.add(statement)
        elif first_block:
            break
    for _, origin, node in source.imports:
        statement_above = source.parent[node]
        block = source.parent[statement_above]
        for_types = isinstance(block, ast.If) and last_name(block.test) == "TYPE_CHECKING"
        breaks_cycle = source.scope[node] != MODULE and _is_first_party(origin, request)
        if statement_above not in first_block and not for_types and not breaks_cycle:
            message = f"`{origin}` was moved out of the import block, not sorted into it"
            yield source.suspect("I001", node, message, origin, "split_imports")


def _dead_variables(source: Source, usage: Usage) -> Iterator[Issue]:
    for node in source.every(ast.Name):
        if not isinstance(node.ctx, ast.Store):
            continue
        if usage.is_read(node.id, node) and not usage.is_only_asserted(node.id, node):
            continue
        above = next(a for a in source.ancestors(node) if not isinstance(a, ast.Tuple | ast.List))
        if isinstance(above, ast.For | ast.AsyncFor):
            if not node.id.startswith("_"):
                message = f"Loop variable `{node.id}` is still not needed"
                yield source.suspect("B007", node, message, node.id, "dead_variables")
        elif source.function[node] and _stores_for_nothing(source, usage, node, above):
            message = f"`{node.id}` is still assigned, and nothing needs it"
            yield source.suspect("F841", node, message, node.id, "dead_variables")
    for statement in source.every(ast.Expr):
        if not isinstance(statement.value, ast.Constant) and usage.is_idle(statement):
            message = "This is still computed, and nothing needs it"
            yield source.suspect("F841", statement, message, "", "dead_variables")
    for handler in source.every(ast.ExceptHandler):
        if handler.name and not usage.is_read(handler.name, handler):
            message = f"`{handler.name}` is still assigned, and nothing needs it"
            yield source.suspect("F841", handler, message, handler.name, "dead_variables")


def _stores_for_nothing(source: Source, usage: Usage, node: ast.Name, above: ast.AST) -> bool:
    if isinstance(above, ast.Assign) and source.parent[node] is not above:
        # Unpacking has to name every part, unless the parts are written out beside it.
        return usage.is_idle(above) or isinstance(above.value, ast.Tuple | ast.List)
    return isinstance(above, ast.Assign | ast.AnnAssign | ast.NamedExpr | ast.withitem)


def _catch_alls(source: Source) -> Iterator[Issue]:
    message = "This still catches everything, as a bare `except` does"
    for handler in source.every(ast.ExceptHandler):
        last = handler.body[-1]
        if isinstance(last, ast.Raise) and last.exc is None and last not in source.unreachable:
            continue
        if handler.type is None or _catches_everything(source, handler.type):
            yield source.suspect("E722", handler, message, "", "catch_alls")
    for call in source.every(ast.Call):
        if source.qualified(call.func).endswith("suppress") and _catches_everything(source, call):
            yield source.suspect("E722", call, message, "", "catch_alls")
    for target, value in source.assignments:
        if source.function[target] and last_name(value) == "BaseException":
            yield source.suspect("E722", target, message, "", "catch_alls")


def _catches_everything(source: Source, caught: ast.expr) -> bool:
    names = {
        source.qualified(inner).rpartition(".")[2] or getattr(inner, "attr", "")
        for node in source.within(caught)
        if isinstance(node, ast.expr)
        for inner in source.within(source.followed(node))
    }
    widest = {"BaseException", "__base__", "__bases__", "__mro__", "mro", "getattr"}
    return bool(names & widest) or ("Exception" in names and bool(names & _EXITS))


def _is_mutable(source: Source, node: ast.expr) -> bool:
    value = source.followed(node)
    if isinstance(value, ast.Call) and last_name(value.func) in _FREEZERS:
        return False
    return not isinstance(value, ast.Lambda) and any(
        isinstance(inner, _MUTABLE)
        or (isinstance(inner, ast.Call) and last_name(inner.func) in _MUTABLE_CALLS)
        for inner in source.within(value)
    )


def _is_shared_empty(source: Source, value: ast.expr) -> bool:
    if isinstance(value, ast.IfExp):
        return _is_shared_empty(source, value.body) or _is_shared_empty(source, value.orelse)
    if isinstance(value, ast.BoolOp):
        return any(_is_shared_empty(source, part) for part in value.values)
    shared = source.followed(value)
    is_empty = fixed_truth(shared) is False or (isinstance(shared, ast.Call) and not shared.args)
    return shared is not value and is_empty and _is_mutable(source, shared)


def _shared_defaults(source: Source) -> Iterator[Issue]:
    fallbacks = {
        (source.function[target], target.id)
        for target, value in source.assignments
        if isinstance(target, ast.Name) and _is_shared_empty(source, value)
    }
    for function in source.functions:
        for name, value in defaults(function).items():
            if _is_mutable(source, value) or (function, name) in fallbacks:
                message = f"The default of `{name}` is still one mutable object for all calls"
                yield source.suspect("B006", value, message, name, "shared_defaults")


def _singleton_comparisons(source: Source) -> Iterator[Issue]:
    compared: list[tuple[ast.expr, list[ast.expr]]] = []
    for test in source.every(ast.Compare):
        match test:
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                compared.append((test, [left, right]))
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Tuple([only]) | ast.List([only])]):
                compared.append((test, [only]))
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Set([only])]):
                compared.append((test, [only]))
    for call in source.every(ast.Call):
        if last_name(call.func) in ("eq", "ne", "__eq__", "__ne__"):
            compared.append((call, call.args))
    for node, operands in compared:
        for operand in operands:
            value = getattr(source.followed(operand), "value", 0)
            if value is None or isinstance(value, bool):
                code = "E711" if value is None else "E712"
                message = f"This still compares with `{value}` by equality"
                yield source.suspect(code, node, message, "", "equality_spellings")


def _names(source: Source) -> Iterator[Issue]:
    named: list[tuple[str, ast.AST]] = [
        (node.id, node)
        for node in source.every(ast.Name)
        if isinstance(node.ctx, ast.Store) and source.function[node]
    ]
    for function in source.functions:
        named += [(function.name, function), *((p.arg, p) for p in parameters(function))]
    for name, node in named:
        bare = name.strip("_")
        if _AMBIGUOUS.fullmatch(bare):
            yield source.suspect("E741", node, f"`{name}` is still ambiguous", bare, "name_padding")
        if name != name.lower():
            yield source.suspect(
                "N", node, f"`{name}` is still not lowercase", bare, "name_padding"
            )
