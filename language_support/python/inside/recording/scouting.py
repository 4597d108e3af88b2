"""A probe that also finds out where the project is called, and which arguments could be varied."""

from __future__ import annotations

import dis
import functools
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..calls.describing import Describer, is_in_workspace
from ..calls.probe import Probe
from ..workspace import ROOT
from .expressions import Writer
from .tracing import Tracer

_RAISE = dis.opmap["RAISE_VARARGS"]
# What these return shows how the code is written, and not what it does.
_REVEALING = frozenset({"pickle", "_pickle", "copyreg", "inspect", "traceback", "pydoc", "dis"})
_VALUE_MAKERS = frozenset(
    {"datetime", "decimal", "fractions", "collections", "textwrap", "_operator", "ast"}
)
_BUILT_IN_MAKERS = frozenset({"range", "dict", "list", "set", "tuple", "iter", "slice", "StringIO"})
_MOST_SLOTS = 120
_PLAIN = Writer()


class Slot(NamedTuple):
    """An argument that a call was given, or could have been."""

    site: int
    turn: int
    key: int | str
    name: str
    value: str | None
    """Its expression, or None if it is not plain data."""
    sort: str
    """The name of its type."""
    default: str | None
    annotation: str
    weight: float


class Learner(Describer):
    """Adds each public attribute that it meets to the shapes, and notes the plain ones' values."""

    def __init__(self) -> None:
        super().__init__({})
        self.values: set[tuple[str, str, str]] = set()
        self._latest = "\0"

    def attribute_text(self, name: str, attribute: str, text: str) -> str:
        if self._latest not in text:  # Or it holds an object, whose own attributes are noted.
            self.values.add((name, attribute, text))
        self._latest = super().attribute_text(name, attribute, text)
        return self._latest

    def attributes_of(self, value: object, name: str) -> Iterable[str]:
        kind: type = type(value)
        names = {*getattr(value, "__dict__", ()), *_readable_members(kind)}
        public = {name for name in names if isinstance(name, str) and not name.startswith("_")}
        self.shapes[name] = sorted(public.union(self.shapes.get(name, ())))
        return self.shapes[name]


@functools.lru_cache(maxsize=4096)
def _readable_members(kind: type) -> list[str]:
    return [
        name
        for base in kind.__mro__
        if is_in_workspace(base.__module__)
        for name, member in vars(base).items()
        if inspect.isdatadescriptor(member) or isinstance(member, functools.cached_property)
    ]


class Scout(Probe):
    def __init__(self, tracer: Tracer, sources: frozenset[str]) -> None:
        self.sites: set[int] = set()
        self.withheld_sites: set[int] = set()
        self.finds_sites = False
        self.finds_slots = False
        self._tracer = tracer
        self._sources = sources
        super().__init__(self.sites, Describer({}))

    def begin(self, changes: Iterable[Sequence[Any]]) -> None:
        super().begin(changes)
        self.accidents: set[tuple[int, str]] = set()
        """Exceptions that the project did not mean to raise, by site and class."""
        self._slots: list[tuple[Slot, int]] = []

    @property
    def slots(self) -> list[Slot]:
        """What was given after the target last ran cannot matter to it."""
        return [slot for slot, before in self._slots if before < self._tracer.target_calls]

    def call(self, site: int, function: Any) -> Any:
        if (self.finds_sites or self.finds_slots) and not self._describing:
            return functools.partial(self._visit, site, function)
        return super().call(site, function)

    def see(self, site: int, *values: object) -> None:
        if self.finds_sites:
            self.sites.add(site)
        super().see(site, *values)

    def withheld(self, site: int, value: object) -> None:
        self.withheld_sites.add(site)
        super().withheld(site, value)

    def raised(self, site: int, error: Exception) -> None:
        if not self._is_meant(error):
            self.accidents.add((site, type(error).__name__))
        super().raised(site, error)

    def ended_by(self, error: BaseException) -> None:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
        if not self._sources.isdisjoint(files) and not self._is_meant(error):
            self.accidents.add((0, type(error).__name__))
        super().ended_by(error)

    def _is_meant(self, error: BaseException) -> bool:
        """A `raise` statement of the project's or the test's began it, and not an `assert`."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if not trace or isinstance(error, AssertionError):
            return False
        code = trace.tb_frame.f_code
        return code.co_filename.startswith(ROOT) and code.co_code[trace.tb_lasti] == _RAISE

    def make(
        self, site: int, turn: int, function: Callable[..., Any], given: list[Any], named: Any
    ) -> Any:
        tracer, slots = self._tracer, []
        if self.finds_slots and len(self._slots) < _MOST_SLOTS and self._may_vary(site, function):
            trace = sys.gettrace()
            sys.settrace(None)  # This work is not the call's own.
            slots = list(_slots(site, turn, function, given, named))
            sys.settrace(trace)
        source_calls, target_calls = tracer.source_calls, tracer.target_calls
        try:
            return super().make(site, turn, function, given, named)
        finally:
            is_revealing = getattr(function, "__module__", None) in _REVEALING
            # A generator's call runs none of its code.
            file = getattr(getattr(function, "__code__", None), "co_filename", "")
            is_the_projects = tracer.source_calls > source_calls or file in self._sources
            if self.finds_sites and is_the_projects and not is_revealing:
                self.sites.add(site)
            boost = 4 if tracer.target_calls > target_calls else 1
            self._slots += [(s._replace(weight=s.weight * boost), target_calls) for s in slots]

    def _may_vary(self, site: int, function: Any) -> bool:
        module, name = getattr(function, "__module__", ""), getattr(function, "__name__", "")
        if isinstance(name, str) and name in ("isinstance", "getattr", "hasattr", "setattr", "eq"):
            return False
        return (
            site in self.sites
            or is_in_workspace(module)
            or module in _VALUE_MAKERS
            or (module in ("builtins", "_io") and name in _BUILT_IN_MAKERS)
            or module == Probe.__module__
        )


def _slots(site: int, turn: int, function: Any, given: list[Any], named: Any) -> Iterator[Slot]:
    parameters = _parameters(function)
    positional = [p for p in parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]

    def slot(key: int | str, value: object, p: inspect.Parameter | None, weight: float) -> Slot:
        name = p.name if p else key if isinstance(key, str) else f"{site} {key}"
        default = _PLAIN.expression(p.default) if p else None
        annotation = str(p.annotation) if p and p.annotation is not p.empty else ""
        sort, text = type(value).__name__, _PLAIN.expression(value)
        weight *= 2 if sort == "bool" else 1
        return Slot(site, turn, key, name, text, sort, default, annotation, weight)

    for index, value in enumerate(given):
        yield slot(index, value, positional[index] if index < len(positional) else None, 1)
    for key, value in named.items():
        yield slot(key, value, parameters.get(key), 1)
    taken = {*named, *(p.name for p in positional[: len(given)])}
    optional = [
        p
        for p in parameters.values()
        if p.default is not p.empty and p.kind is not p.POSITIONAL_ONLY
        if p.name not in taken and not p.name.startswith("_")
    ]
    for p in optional:
        yield slot(p.name, p.default, p, 1 / len(optional) ** 0.5)


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    """A constructor that takes any keyword is assumed to take those of its base classes."""
    found: dict[str, inspect.Parameter] = {}
    with suppress(Exception):
        found = dict(inspect.signature(function).parameters)
        is_open = any(p.kind is p.VAR_KEYWORD for p in found.values())
        for base in function.__mro__[1:] if isinstance(function, type) and is_open else ():
            for p in inspect.signature(base).parameters.values():
                if p.default is not p.empty:
                    found.setdefault(p.name, p.replace(kind=p.KEYWORD_ONLY))
    return found
