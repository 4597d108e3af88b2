"""Takes out docstrings and annotations, but only those that the style grader would take back."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import Function, last_line, parsed

_SECTION = re.compile(r"^\s*((Keyword )?(Args|Arguments)|Returns|Yields):\s*$", re.MULTILINE)
_LEAST_NEW_WORDS = 3
_CONTAINERS = frozenset(
    {"dict", "frozenset", "list", "set", "tuple", "Dict", "FrozenSet", "List", "Set", "Tuple"}
    | {"Callable", "Collection", "Container", "Generator", "Iterable", "Iterator", "Mapping"}
    | {"MutableMapping", "MutableSequence", "Sequence", "defaultdict", "deque"}
)
# Other decorators may read the docstring or the annotations.
_INERT_DECORATORS = frozenset({"staticmethod", "classmethod", "property", "contextmanager"})


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def _parameters(function: Function) -> list[ast.arg]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter for parameter in every if parameter]


def is_strippable(found: Definition) -> bool:
    is_inert = all(_last_name(d) in _INERT_DECORATORS for d in found.node.decorator_list)
    return is_inert and bool(found.snippet.body) and bool(found.snippet.step)


def _is_public(found: Definition) -> bool:
    module = found.module
    names = [*module.path.removesuffix(".py").split("/"), *found.scope.split(".")]
    if any(name.startswith("_") and not name.endswith("__") for name in names):
        return False
    is_exported = re.search(rf"""['"]{found.scope.partition(".")[0]}['"]""", module.text)
    return "__all__" not in module.words or bool(is_exported)


def _sections_fit(function: Function, text: str) -> bool:
    if not _SECTION.search(text):
        return True
    names = [p.arg for p in _parameters(function) if p.arg not in ("self", "cls")]
    described = all(re.search(rf"^\s+\**{name}( \(.*\))?:", text, re.MULTILINE) for name in names)
    results = (n.value for n in ast.walk(function) if isinstance(n, ast.Return | ast.Yield))
    return described and any(results) == bool(
        re.search(r"^\s*(Returns|Yields):", text, re.MULTILINE)
    )


def has_good_docstring(found: Definition) -> bool:
    """Whether ruff would miss it, and it says clearly more than the signature does."""
    node, text = found.node, ast.get_docstring(found.node) or ""
    if not isinstance(node, Function) or not text or not _is_public(found):
        return False
    signature = " ".join([node.name, *(parameter.arg for parameter in _parameters(node))]).lower()
    news = {word for word in re.findall(r"[a-z]{4,}", text.lower()) if word[:4] not in signature}
    return len(news - {"return", "returns", "given"}) >= _LEAST_NEW_WORDS and _sections_fit(
        node, text
    )


def without_docstring(s: Snippet) -> Snippet:
    docstring = s.function.body[0]
    last = last_line(docstring)
    while not s.line(last + 1).strip():
        last += 1
    return s.edited(s.swap_lines(docstring.lineno, last))


def _alternatives(module: Module, hint: ast.expr, depth: int = 0) -> Iterator[ast.expr]:
    parts: list[ast.expr] = []
    match hint:
        case ast.Constant(str(text)):
            try:
                parts = [node.value for node in parsed(text).body if isinstance(node, ast.Expr)]
            except SyntaxError:
                parts = [ast.Name("Any")]
        case ast.Name(name) if name in module.values:
            parts = [module.values[name]]
        case ast.BinOp(left, ast.BitOr(), right):
            parts = [left, right]
        case ast.Subscript(owner, inner) if _last_name(owner) in ("Optional", "Union"):
            parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
    if not parts or depth > 6:
        yield hint
    for part in parts if depth <= 6 else ():
        yield from _alternatives(module, part, depth + 1)


def _is_vague(module: Module, hint: ast.expr) -> bool:
    for member in _alternatives(module, hint):
        match member:
            case ast.Subscript(owner, inner) if _last_name(owner) in _CONTAINERS - {"Callable"}:
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                items = [p for p in parts if not (isinstance(p, ast.Constant) and p.value is ...)]
                if all(_last_name(item) in ("Any", "object", *_CONTAINERS) for item in items):
                    return True
            case _ if _last_name(member) in ("Any", "object", *_CONTAINERS):
                return True
    return False


def has_good_annotations(found: Definition) -> bool:
    """Whether it has them throughout, and none is as vague as `Any` or a bare `list`."""
    node = found.node
    if not isinstance(node, Function):
        return False
    given = [p for p in _parameters(node) if p.arg not in ("self", "cls")]
    hints = [*(parameter.annotation for parameter in given), node.returns]
    # ruff supplies many a return type by itself, so there must be a parameter too.
    return bool(given) and all(hint and not _is_vague(found.module, hint) for hint in hints)


def allowed_types(found: Definition) -> dict[str, list[str]]:
    """What each annotation allows, as `hidden/truth.yaml` names it."""
    function, module = found.snippet.function, found.module
    hints = {p.arg: p.annotation for p in _parameters(function)} | {"return": function.returns}
    classes = {d.scope: d.node for d in module.definitions if isinstance(d.node, ast.ClassDef)}

    def named(hint: ast.expr) -> str:
        if isinstance(hint, ast.Constant):
            return "None"
        name = _last_name(hint.value if isinstance(hint, ast.Subscript) else hint)
        return name if name not in classes else "?" if classes[name].bases else "<class>"

    return {
        name: [named(member) or "?" for member in _alternatives(module, hint)]
        for name, hint in hints.items()
        if hint
    }


def without_annotations(s: Snippet, line_length: int) -> Snippet:
    edits = []
    for parameter in _parameters(s.function):
        start, end = s.span(parameter)
        equals = re.match(r"\s*=\s*", s.text[end:])
        bare = parameter.arg + "=" * bool(equals)
        edits.append(Edit(start, end + (equals.end() if equals else 0), bare))
    if s.function.returns:
        start, end = s.span(s.function.returns)
        arrow = len(s.text[: s.text.rindex("->", 0, start)].rstrip())
        edits.append(Edit(arrow, s.text.index(":", end), ""))
    return _with_signature_joined(s.edited(edits), line_length)


def _with_signature_joined(s: Snippet, line_length: int) -> Snippet:
    """Nobody spreads a short signature over several lines."""
    first, body = s.function.lineno, s.function.body[0].lineno
    last = next((n for n in range(first, body) if s.line(n).endswith("):")), first)
    text = re.sub(r",?\n\s*(?=\):)|(?<=\()\n\s*", "", s.of_lines(first, last))
    line = re.sub(r"\n\s*", " ", text)
    if "#" in line or len(line) > line_length:
        return s
    return s.edited(s.swap_lines(first, last, line))
