"""Annotations that a script would write: what the tests were seen to pass, or a guess."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from language_support.python.inside.analysis.source import defaults, parameters
from language_support.python.inside.annotations.facts import RESULT
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.planted.stripping import colon_of
from task_builder.panel.writing.observing import Seen
from task_builder.source.splicing import Edit
from task_builder.source.syntax import Function, parsed

_NAMED = re.compile(r"([\w.]+):([\w.]+)")
_LOOSE = {
    "collections.abc:Callable": "[..., typing:Any]",
    "collections.abc:Iterator": "[typing:Any]",
    "collections.abc:Generator": "[typing:Any, None, None]",
}
_USUAL = (
    *("str", "int", "bool", "float", "bytes", "list[str]", "list[int]", "dict[str, object]"),
    *("collections.abc:Iterable[object]", "collections.abc:Callable[..., object]"),
)
_MOST_PEERS = 3


def guessed_hints(found: Definition, name: str) -> list[str]:
    """For a parameter, from its namesakes, its default and the checks of its class. Best first."""
    module, own = found.module, set(ast.walk(found.node))
    peers = Counter(
        ast.unparse(node.annotation).strip("'")
        for node in ast.walk(module.tree)
        if isinstance(node, ast.arg) and node.arg == name and node.annotation and node not in own
    )
    checked = [
        ast.unparse(kind)
        for node in ast.walk(found.node)
        if isinstance(node, ast.Call) and ast.unparse(node).startswith(f"isinstance({name}, ")
        for kind in getattr(node.args[1], "elts", node.args[1:])
    ]
    hints = [hint for hint, _ in peers.most_common(_MOST_PEERS)]
    default = getattr(defaults(found.snippet.function).get(name), "value", ...)
    hints += [type(default).__name__] * (type(default) in (int, bool, float, str))
    hints += [" | ".join([*checked, *more]) for more in ([], ["str"], ["int"]) if checked]
    hints += [*_USUAL, *filter(None, [found.owner])]
    optional = [f"{hint} | None" for hint in hints]
    return list(dict.fromkeys(optional + hints if default is None else hints + optional))


def unannotated(function: Function) -> list[str]:
    given = [p for p in parameters(function) if p.arg not in ("self", "cls")]
    return [p.arg for p in given if not p.annotation] + [RESULT] * (not function.returns)


def traced_hints(function: Function, seen: Seen) -> dict[str, str]:
    """For what has no annotation. Classes are named as `module:Class`."""
    hints = {}
    for name in unannotated(function):
        yields = seen.samples.get("yield") if name == RESULT else None
        samples = yields or seen.samples.get(name, [])
        values = [s.value for s in parsed("\n".join(samples)).body if isinstance(s, ast.Expr)]
        default = defaults(function).get(name)
        hint = _union([*values, *([default] if isinstance(default, ast.Constant) else [])])
        hints[name] = f"collections.abc:Iterator[{hint}]" if yields else hint
    return hints


def _union(values: Iterable[ast.expr | None]) -> str:
    groups: dict[type, list[ast.expr]] = {}
    for value in filter(None, values):
        groups.setdefault(type(value), []).append(value)
    members = [member for kind, group in groups.items() for member in _members(kind, group)]
    return " | ".join(dict.fromkeys(members)) or "str"


def _members(kind: type, group: list[ast.expr]) -> list[str]:
    def parts(field: str) -> str:
        return _union(part for value in group for part in getattr(value, field))

    if kind is ast.Dict:
        return [f"dict[{parts('keys')}, {parts('values')}]"]
    if kind is ast.Tuple:
        rows = [value.elts for value in group if isinstance(value, ast.Tuple)]
        if rows[0] and len(set(map(len, rows))) == 1:
            return [f"tuple[{', '.join(map(_union, zip(*rows, strict=True)))}]"]
        return [f"tuple[{parts('elts')}, ...]"]
    if kind in (ast.List, ast.Set):
        return [f"{kind.__name__.lower()}[{parts('elts')}]"]
    return list(map(_leaf, group))


def _leaf(value: ast.expr) -> str:
    match value:
        case ast.Call(_, [ast.Constant(str(name))]):
            return name + _LOOSE.get(name, "")
        case ast.Constant(constant) if constant is not None:
            return f"builtins:{type(constant).__name__}"
    return "None"


class Annotator:
    """Writes hints in quotes, and collects the imports that they need."""

    def __init__(self, module: str) -> None:
        self._own = ("builtins", module)
        self._imports: dict[str, str] = {}

    def annotated(self, s: Snippet, hints: Mapping[str, str]) -> Snippet:
        written = {name: repr(_NAMED.sub(self._named, hint)) for name, hint in hints.items()}
        given = [p for p in parameters(s.function) if p.arg in written]
        edits = [Edit(s.end(p), s.end(p), f": {written[p.arg]}") for p in given]
        if RESULT in written:
            edits.append(Edit(colon_of(s), colon_of(s), f" -> {written[RESULT]}"))
        return s.edited(edits)

    @property
    def imports(self) -> str:
        """To append to the module."""
        lines = "".join(f"    import {name} as {alias}\n" for name, alias in self._imports.items())
        return lines and f"\nimport typing as _typing\nif _typing.TYPE_CHECKING:\n{lines}"

    def _named(self, found: re.Match[str]) -> str:
        if found[1] in self._own:
            return found[2]
        return f"{self._imports.setdefault(found[1], f'_hints_{len(self._imports)}')}.{found[2]}"
