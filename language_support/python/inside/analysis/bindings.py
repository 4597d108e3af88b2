"""The names that a module and its classes offer, with their signatures."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .facts import MODULE, Binding, Parameter
from .source import Function, Source, decorators, defaults, dotted, last_name

_PROPERTIES = frozenset({"property", "cached_property", "setter", "getter", "deleter"})


def _literal(value: ast.expr | None) -> str:
    if isinstance(value, ast.Constant) and isinstance(value.value, int | float | str):
        return ast.unparse(value).removesuffix(".0")[:80]
    return ""


def _signature(function: Function | ast.Lambda) -> tuple[Parameter, ...]:
    given, values = function.args, defaults(function)
    plain = [Parameter(p.arg, "positional-only", False) for p in given.posonlyargs]
    plain += [Parameter(p.arg, "ordinary", False) for p in given.args]
    plain += [Parameter(given.vararg.arg, "*", True)] if given.vararg else []
    plain += [Parameter(p.arg, "keyword-only", False) for p in given.kwonlyargs]
    plain += [Parameter(given.kwarg.arg, "**", True)] if given.kwarg else []
    return tuple(
        p._replace(optional=True, literal=_literal(values[p.name])) if p.name in values else p
        for p in plain
    )


def _function(source: Source, name: str, node: Function) -> Binding:
    if _PROPERTIES.intersection(decorators(node)):
        return Binding(name, "value", node.lineno, style="property")
    styles: list[str] = [
        style for style in ("staticmethod", "classmethod") if style in decorators(node)
    ]
    styles += ["async"] * isinstance(node, ast.AsyncFunctionDef)
    signature = _signature(node)
    if source.is_method(node) and signature and signature[0].kind != "*":
        signature = signature[1:]
        styles.append("bound")
    return Binding(name, "function", node.lineno, parameters=signature, style=" ".join(styles))


def _variable(name: str, value: ast.expr | None, line: int) -> Binding:
    if isinstance(value, ast.Lambda):
        return Binding(name, "function", line, parameters=_signature(value))
    if target := dotted(value):
        return Binding(name, "alias", line, target)
    if isinstance(value, ast.Call) and len(value.args) == 1 and dotted(value.args[0]):
        return Binding(name, "alias", line, dotted(value.args[0]), style="wrapped")
    return Binding(name, "value", line)


def _generated_methods(name: str, node: ast.ClassDef) -> Iterator[Binding]:
    """What `dataclass` and `NamedTuple` write for a class."""
    if "dataclass" not in decorators(node) and "NamedTuple" not in map(last_name, node.bases):
        return
    fields = []
    for field in node.body:
        if not isinstance(field, ast.AnnAssign) or "ClassVar" in ast.unparse(field.annotation):
            continue
        value, optional = field.value, field.value is not None
        if isinstance(value, ast.Call) and last_name(value.func) == "field":
            options = {keyword.arg: keyword.value for keyword in value.keywords}
            if getattr(options.get("init"), "value", True) is False:
                continue
            optional = bool(options.keys() & {"default", "default_factory"})
        fields.append(Parameter(last_name(field.target), "ordinary", optional, _literal(value)))
    line = node.lineno
    yield Binding(f"{name}.__init__", "function", line, parameters=tuple(fields), style="bound")
    for method in ("__repr__", "__eq__", "__hash__"):
        yield Binding(f"{name}.{method}", "value", line, style="generated")


def _instance_attributes(source: Source, name: str, node: ast.ClassDef) -> Iterator[Binding]:
    for inner in source.within(node):
        match inner:
            case ast.Attribute(ast.Name("self"), attribute, ast.Store()):
                owners = (a for a in source.ancestors(inner) if isinstance(a, ast.ClassDef))
                if next(owners) is node:
                    yield Binding(f"{name}.{attribute}", "value", inner.lineno, style="instance")


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and last_name(getattr(node.test, "left", None)) == "__name__"


def _block(source: Source, owner: ast.AST, prefix: str) -> Iterator[Binding]:
    """Bindings in the order in which they take effect. Kind `alias` with no target is a `del`."""
    for node in ast.iter_child_nodes(owner):
        if node in source.unreachable or _is_main_guard(node):
            continue
        if isinstance(node, Function):
            yield _function(source, prefix + node.name, node)
        elif isinstance(node, ast.ClassDef):
            name = prefix + node.name
            bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
            yield Binding(name, "class", node.lineno, bases=tuple(filter(None, map(dotted, bases))))
            yield from _instance_attributes(source, name, node)
            yield from _generated_methods(name, node)
            yield from _block(source, node, f"{name}.")
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Delete):
            yield from _variables(source, node, prefix)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from _imports(source, node, prefix)
        elif isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            yield from _block(source, node, prefix)


def _variables(
    source: Source, node: ast.Assign | ast.AnnAssign | ast.Delete, prefix: str
) -> Iterator[Binding]:
    if isinstance(node, ast.AnnAssign) and node.value is None and not prefix:
        return
    for target in [node.target] if isinstance(node, ast.AnnAssign) else node.targets:
        for name in source.within(target):
            if isinstance(name, ast.Name) and not isinstance(name.ctx, ast.Load):
                if isinstance(node, ast.Delete):
                    yield Binding(prefix + name.id, "alias", node.lineno)
                else:
                    value = node.value if name is target else None
                    yield _variable(prefix + name.id, value, node.lineno)


def _imports(source: Source, node: ast.Import | ast.ImportFrom, prefix: str) -> Iterator[Binding]:
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        if name != "*":
            style = "exported" if alias.asname == alias.name else ""
            yield Binding(prefix + name, "import", node.lineno, source.origins[name], style=style)


def find_bindings(source: Source) -> tuple[Binding, ...]:
    found: dict[str, Binding] = {}
    for binding in _block(source, source.tree, ""):
        if binding.kind == "alias" and not binding.target:
            found.pop(binding.name, None)
        elif binding.kind != "alias" or binding.target != binding.name.rpartition(".")[2]:
            found[binding.name] = binding
        else:  # `f = cache(f)` is still `f`; in a class, `f = f` takes the module's.
            found.setdefault(binding.name, binding)
    return tuple(found.values())


def find_star_imports(source: Source) -> tuple[str, ...]:
    return tuple(
        origin.removesuffix("*")
        for name, origin, node in source.imports
        if name == "*" and node not in source.unreachable
    )


def find_exports(source: Source) -> tuple[str, ...] | None:
    """The names in `__all__`. None if there is none, or if it is computed."""
    names: list[str] = []
    mentions = [
        n for n in source.every(ast.Name) if n.id == "__all__" and source.scope[n] == MODULE
    ]
    for mention in mentions:
        value = getattr(source.parent[mention], "value", None)
        if not isinstance(value, ast.List | ast.Tuple):
            return None
        if not all(isinstance(item, ast.Constant) for item in value.elts):
            return None
        names += [str(item.value) for item in value.elts if isinstance(item, ast.Constant)]
    return tuple(names) if mentions else None
