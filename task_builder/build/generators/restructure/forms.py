"""A function together with its calls, so that both can be given another form at once."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.restructure.code import UnfitError, Use
from task_builder.build.generators.restructure.expressions import as_an_operand, filled
from task_builder.source.splicing import Edit
from task_builder.source.syntax import first_line

_PLAIN_PARENTS = (ast.If, ast.While, ast.Return, ast.Assign, ast.BoolOp, ast.IfExp, ast.Assert)


class Parameter(NamedTuple):
    name: str
    default: str = ""
    annotation: str = ""
    by_keyword: bool = False

    def text(self) -> str:
        if self.annotation:
            return f"{self.name}: {self.annotation}{' = ' * bool(self.default)}{self.default}"
        return f"{self.name}{'=' * bool(self.default)}{self.default}"


class Site(NamedTuple):
    use: Use
    given: Mapping[str, str]
    """The text of each argument, by parameter."""

    @property
    def call(self) -> ast.Call:
        assert isinstance(self.use.node, ast.Call)
        return self.use.node

    @property
    def parent(self) -> ast.AST:
        return self.use.file.parent[self.call]


@dataclass(frozen=True)
class Form:
    snippet: Snippet
    """Only its body is kept up to date."""
    receiver: str
    parameters: tuple[Parameter, ...]
    sites: tuple[Site, ...]
    result: Literal["", "negated", "reversed", "unfinished"] = ""
    last_step: str = ""
    """The pattern of what callers do to an unfinished result."""
    notes: tuple[str, ...] = ()
    """What a statement says of each change."""
    fakeable: tuple[str, ...] = ()
    """The twists that a body could seem to make, by new names alone."""
    faked: str = ""
    """The one that this body only seems to make."""

    @property
    def ordered(self) -> list[Parameter]:
        return sorted(self.parameters, key=lambda p: (p.by_keyword, bool(p.default)))

    def definition(self, name: str) -> str:
        s = self.snippet
        written = [p.text() for p in self.ordered]
        if by_keyword := sum(p.by_keyword for p in self.parameters):
            written.insert(-by_keyword, "*")
        returns = s.function.returns if not self.result else None
        head = "async def" if isinstance(s.function, ast.AsyncFunctionDef) else "def"
        head += f" {name}({', '.join(filter(None, [self.receiver, *written]))})"
        head += f" -> {ast.unparse(returns)}" if returns else ""
        first = first_line(s.function.body[0])
        while s.line(first - 1).lstrip().startswith("#"):
            first -= 1
        return f"{s.indent(s.function)}{head}:\n{s.text[s.line_start(first) :]}"

    def edits(self, path: str) -> Iterator[Edit]:
        """They rewrite this file's calls."""
        for site in (site for site in self.sites if site.use.file.path == path):
            file, call, parent = site.use.file, site.call, site.parent
            text = f"{file.of(call.func)}({', '.join(self._arguments(site))})"
            if self.result == "negated":
                text = f"not {text}" if isinstance(parent, _PLAIN_PARENTS) else f"(not {text})"
            if self.result == "unfinished":
                text = as_an_operand(filled(self.last_step, text))
            yield file.replacing(call, text)
            if self.result == "reversed":
                targets = parent.targets[0].elts  # type: ignore[attr-defined]
                yield from map(file.replacing, targets, map(file.of, targets[::-1]))

    def _arguments(self, site: Site) -> Iterator[str]:
        is_named = False
        for p in self.ordered:
            is_named |= p.by_keyword or bool(p.default)
            if p.name in site.given:
                yield f"{p.name}={site.given[p.name]}" if is_named else site.given[p.name]


def form_of(found: Definition, calls: Sequence[Use]) -> Form:
    """Raises UnfitError unless the function and the calls are plain ones."""
    s = found.snippet
    function, given = s.function, s.function.args
    is_plain = not (function.decorator_list or given.vararg or given.kwarg or given.posonlyargs)
    if not is_plain or not s.is_editable or (found.owner and not given.args):
        raise UnfitError
    defaults = [*[None] * (len(given.args) - len(given.defaults)), *given.defaults]
    parameters = [
        Parameter(a.arg, _text(default), _text(a.annotation), a in given.kwonlyargs)
        for a, default in zip(
            [*given.args, *given.kwonlyargs], [*defaults, *given.kw_defaults], strict=True
        )
    ]
    receiver = parameters.pop(0).name if found.owner else ""
    nodes = {use.node for use in calls}
    for use in calls:
        if any(n in nodes or isinstance(n, ast.JoinedStr) for n in use.file.ancestors(use.node)):
            raise UnfitError
    return Form(s, receiver, tuple(parameters), tuple(_site(use, parameters) for use in calls))


def _text(node: ast.expr | None) -> str:
    return ast.unparse(node) if node else ""


def _site(use: Use, parameters: Sequence[Parameter]) -> Site:
    call = use.node
    assert isinstance(call, ast.Call)
    given = dict(zip((p.name for p in parameters if not p.by_keyword), call.args, strict=False))
    given |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
    required = {p.name for p in parameters if not p.default}
    fits = required <= given.keys() <= {p.name for p in parameters}
    is_spread = any(isinstance(value, ast.Starred) for value in call.args)
    if not fits or is_spread or len(given) < len(call.args) + len(call.keywords):
        raise UnfitError

    def text(value: ast.expr) -> str:
        is_whole = value.lineno == value.end_lineno and not isinstance(value, ast.GeneratorExp)
        return use.file.of(value) if is_whole else ast.unparse(value)

    return Site(use, {name: text(value) for name, value in given.items()})
