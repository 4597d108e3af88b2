"""A probe that writes down what a driver does with the project, as statements that stand alone."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ..calls.describing import is_in_workspace, is_public
from ..calls.probe import OPERATORS, Probe
from ..recording.expressions import InexpressibleError, ObjectWriter, Writer

_MOST_STEPS = 40
_MOST_STATEMENTS = 6
_MOST_CHARS = 500
_ARITHMETIC = "Add + Sub - Mult * Div / FloorDiv // Mod % BitOr | BitAnd & BitXor ^"
_WORDS = f"{_ARITHMETIC} Eq == NotEq != Lt < LtE <= Gt > GtE >= In in".split()
_FORMS = {
    **{name: f"{{}} {sign} {{}}" for name, sign in zip(_WORDS[::2], _WORDS[1::2], strict=True)},
    "NotIn": "{} not in {}",
    "Load": "{}[{}]",
    "Store": "{}[{}] = {}",
    "Del": "del {}[{}]",
}
_OPERATIONS = {id(getattr(OPERATORS, name)): form for name, form in _FORMS.items()}
_SETTER = OPERATORS.Set("").__code__
_USUAL_IMPORTS = {
    "datetime": "import datetime",
    "re": "import re",
    "Decimal": "from decimal import Decimal",
    "Fraction": "from fractions import Fraction",
}
_NOT_FOR_USERS = ("unittest", "os", "posix", "pathlib", "tempfile", "shutil", "time", "random")
_PLAIN = Writer()


class Step(NamedTuple):
    text: str
    uses: frozenset[str]
    """The variables that it reads."""
    variable: str = ""
    """The one that holds its result, if that is an object."""


class _Names(ObjectWriter):
    """Writes an object as the variable that holds it."""

    def __init__(self, sources: frozenset[str]) -> None:
        super().__init__(sources)
        self.held: dict[int, tuple[object, str]] = {}
        self.used: set[str] = set()

    def other(self, value: Any, depth: int) -> str:
        if id(value) in self.held:
            self.used.add(self.held[id(value)][1])
            return self.held[id(value)][1]
        if isinstance(value, slice):
            return repr(value)
        return super().other(value, depth)

    def public_name(self, module: str, qualified: str) -> str | None:
        top = module.lstrip("_").partition(".")[0]
        is_usual = top in sys.stdlib_module_names and top not in _NOT_FOR_USERS
        is_known = is_usual or is_in_workspace(module)
        return super().public_name(module, qualified) if is_known else None

    def hold(self, value: object) -> str:
        stem = re.sub(r"\W", "", type(value).__name__.lower().strip("_")) or "made"
        name = f"{stem}{1 + sum(held.startswith(stem) for _, held in self.held.values())}"
        return self.held.setdefault(id(value), (value, name))[1]


class Narrator(Probe):
    def __init__(self, sources: frozenset[str]) -> None:
        self._names = _Names(sources)
        super().__init__((), None)

    def begin(self, changes: Iterable[Sequence[Any]]) -> None:
        super().begin(changes)
        self._names.held.clear()
        self._steps: list[Step] = []
        self._is_inside = False

    def call(self, site: int, function: Any) -> Any:
        return partial(self._visit, site, function)

    def make(
        self, site: int, turn: int, function: Callable[..., Any], given: list[Any], named: Any
    ) -> Any:
        names, text = self._names, ""
        names.used = set()
        if not self._is_inside and len(self._steps) < _MOST_STEPS:
            with suppress(Exception):
                text = self._written(function, given, named)
        if not text:  # It may be the test's own helper, whose calls are then written.
            return function(*given, **named)
        self._steps.append(step := Step(text, frozenset(names.used)))
        self._is_inside = True
        try:
            result = function(*given, **named)
        finally:
            self._is_inside = False
        if id(result) not in names.held and not _PLAIN.expression(result):
            self._steps[-1] = step._replace(variable=names.hold(result))
        return result

    def _written(self, function: Any, given: list[Any], named: dict[str, Any]) -> str:
        names = self._names
        texts = [names.text(value, 1) for value in given]
        if form := _OPERATIONS.get(id(function)):
            return form.format(*texts) if names.used else ""
        if getattr(function, "__code__", None) is _SETTER:
            name = function.__closure__[0].cell_contents
            return f"{texts[0]}.{name} = {texts[1]}" if is_public(name) else ""
        if function is getattr:
            return f"{texts[0]}.{given[1]}" if is_public(given[1]) else ""
        texts += [f"{key}={names.text(value, 1)}" for key, value in named.items()]
        return f"{self._callee(function)}({', '.join(texts)})"

    def _callee(self, function: Any) -> str:
        owner = getattr(function, "__self__", sys)
        if id(function) in self._names.held or isinstance(owner, type(sys)):
            return self._names.other(function, 0)
        if not is_public(function.__name__):
            raise InexpressibleError
        return f"{self._names.text(owner, 0)}.{function.__name__}"

    def snippets(self) -> Iterator[str]:
        """Each ends in an expression: a step's result, or an object that the step may change."""
        for index, step in enumerate(self._steps):
            is_statement = not isinstance(ast.parse(step.text).body[0], ast.Expr)
            for with_changes in (False, True):
                before = _needed(self._steps[:index], step.uses, with_changes)
                endings = [[step.text, name] for name in sorted(step.uses)]
                for ending in [[step.text]] * (not is_statement) + endings:
                    text = _tidied([*before, *ending])
                    if len(before) < _MOST_STATEMENTS and len(text) <= _MOST_CHARS:
                        yield text


def _needed(steps: Sequence[Step], uses: frozenset[str], with_changes: bool) -> list[str]:
    """The steps that make these variables, and optionally those that may have changed them."""
    wanted, lines = set(uses), []
    for step in reversed(steps):
        if step.variable in wanted or (with_changes and step.uses & wanted):
            lines.append(f"{step.variable} = {step.text}" if step.variable in wanted else step.text)
            wanted |= step.uses
    return lines[::-1]


def _tidied(lines: Sequence[str]) -> str:
    tidier = _Tidier()
    body = ast.unparse(tidier.visit(ast.parse("\n".join(lines))))
    return "\n".join([*sorted(tidier.imports), body])


class _Tidier(ast.NodeTransformer):
    def __init__(self) -> None:
        self.imports: set[str] = set()

    def visit_Name(self, node: ast.Name) -> ast.AST:
        self.imports.update(filter(None, [_USUAL_IMPORTS.get(node.id)]))
        return node

    def visit_Set(self, node: ast.Set) -> ast.AST:
        self.generic_visit(node)
        match node.elts:
            case [ast.Starred(ast.List(members))]:
                return ast.Set(members) if members else ast.Name("set()")
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("load"), [ast.Constant(str(place))]):
                module, _, name = place.partition(":")
                top, package = name.partition(".")[0], module.partition(".")[0]
                if getattr(sys.modules[package], top, None) is getattr(sys.modules[module], top):
                    module = package
                if module in _USUAL_IMPORTS:
                    self.imports.add(_USUAL_IMPORTS[module])
                    return ast.Name(f"{module}.{name}")
                if module != "builtins":
                    self.imports.add(f"from {module} import {top}")
                return ast.Name(name)
        return self.generic_visit(node)
