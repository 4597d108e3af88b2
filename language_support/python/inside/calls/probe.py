"""What a driver calls, as the built-in name `_calls`. Stored tasks depend on its public methods.

A driver is a test with its checks taken out. Each place in it that calls something is a site, with
a number. At a site the probe may change an argument, and may note what came of the call.
"""

from __future__ import annotations

import datetime
import decimal
import fractions
import functools
import hashlib
import operator
import pkgutil
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace
from typing import Any, NamedTuple

from .describing import Describer, describe_plainly, without_wording

NAME = "_calls"
_ENDING = 0
_MAX_NOTES = 500
_MAX_DRAINED = 50
_UNCHANGEABLE = frozenset({str, bytes, int, float, bool, type(None), type})
_CONTAINERS = frozenset({list, dict, set, bytearray})

OPERATORS = SimpleNamespace(
    Add=operator.add,
    Sub=operator.sub,
    Mult=operator.mul,
    Div=operator.truediv,
    FloorDiv=operator.floordiv,
    Mod=operator.mod,
    BitOr=operator.or_,
    BitAnd=operator.and_,
    BitXor=operator.xor,
    Eq=operator.eq,
    NotEq=operator.ne,
    Lt=operator.lt,
    LtE=operator.le,
    Gt=operator.gt,
    GtE=operator.ge,
    In=lambda a, b: a in b,
    NotIn=lambda a, b: a not in b,
    Slice=slice,
    Load=operator.getitem,
    Store=operator.setitem,
    Del=operator.delitem,
    Set=lambda name: lambda owner, value: setattr(owner, name, value),
)
NAMESPACE: dict[str, Any] = {
    "datetime": datetime,
    "Decimal": decimal.Decimal,
    "Fraction": fractions.Fraction,
    "re": re,
    "load": pkgutil.resolve_name,
}
"""What the expression of a change or of a direct call may use."""


class Change(NamedTuple):
    """At its `turn`th visit, the site's argument `key` becomes `value`, which may use `old`."""

    site: int
    turn: int
    key: int | str
    value: str


class Digests(NamedTuple):
    exact: str
    wordless: str
    """Blind to the wording of an exception, and to all prose once one has been raised."""


@functools.lru_cache(maxsize=4096)
def _compiled(expression: str) -> Any:
    return compile(expression, "<call>", "eval")


def evaluated(expression: str, **names: object) -> Any:
    return eval(_compiled(expression), NAMESPACE | names)


class Probe:
    operators = OPERATORS

    def __init__(self, observed: Collection[int], describer: Describer | None) -> None:
        """With no describer, it notes only the values that a test compared with a literal."""
        self.observed = observed
        self.describer = describer
        self.begin(())

    def begin(self, changes: Iterable[Sequence[Any]]) -> None:
        self.notes: list[tuple[int, str]] = []
        self._changes: dict[tuple[int, int], list[Change]] = defaultdict(list)
        for change in map(Change._make, changes):
            self._changes[change.site, change.turn].append(change)
        self._changed_sites = {site for site, _ in self._changes}
        self._turns: Counter[int] = Counter()
        self._touched: dict[int, tuple[int, object]] = {}
        self._first_error = _MAX_NOTES
        self._describing = False

    def end(self) -> Digests:
        """Objects that calls were given are read last, since reading one may change it."""
        for site, value in list(self._touched.values()):
            self.note(site, value)
        texts = [f"{site} {text}\n" for site, text in self.notes]
        before, after = "".join(texts[: self._first_error]), "".join(texts[self._first_error :])
        return Digests(_digest(before + after), _digest(before + without_wording(after)))

    def call(self, site: int, function: Any) -> Any:
        if self._describing or not (site in self.observed or site in self._changed_sites):
            return function
        return functools.partial(self._visit, site, function)

    def see(self, site: int, *values: object) -> None:
        """Stands where the test had a check."""
        if site in self.observed and not self._describing:
            for value in values:
                self.note(site, value)

    def withheld(self, site: int, value: object) -> None:
        """Stands where the test compared the value with a literal."""
        self.see(site, value)

    @contextmanager
    def attempt(self, site: int) -> Iterator[None]:
        """Stands around a helper that makes checks of its own."""
        try:
            yield
        except AssertionError:
            self.see(site, False)

    def drained(self, value: object) -> object:
        return list(islice(value, _MAX_DRAINED)) if isinstance(value, Iterator) else value

    def note(self, site: int, value: object) -> None:
        if len(self.notes) < _MAX_NOTES:
            self._describing = True
            try:
                describe = self.describer.describe if self.describer else describe_plainly
                self.notes.append((site, describe(value)))
            finally:
                self._describing = False

    def raised(self, site: int, error: Exception) -> None:
        self._first_error = min(self._first_error, len(self.notes))
        self.note(site, error)

    def ended_by(self, error: BaseException) -> None:
        """The exception may have come from where there is no site, as from a `for` statement."""
        if self.describer:
            self.note(_ENDING, type(error))

    def _visit(self, site: int, function: Any, /, *given: Any, **named: Any) -> Any:
        turn, arguments = self._turns[site], list(given)
        self._turns[site] += 1
        for _, _, key, value in self._changes.get((site, turn), ()):
            if isinstance(key, str):
                named[key] = evaluated(value, old=named.get(key))
            elif key < len(arguments):
                arguments[key] = evaluated(value, old=arguments[key])
        return self.make(site, turn, function, arguments, named)

    def make(
        self, site: int, turn: int, function: Callable[..., Any], given: list[Any], named: Any
    ) -> Any:
        if site not in self.observed:
            return function(*given, **named)
        try:
            result = function(*given, **named)
        except Exception as error:
            self.raised(site, error)
            raise
        else:
            self.note(site, result)
            return result
        finally:
            for value in (getattr(function, "__self__", None), *given, *named.values()):
                if type(value) in _CONTAINERS:
                    self.note(site, value)
                if type(value) not in _UNCHANGEABLE and value is not self:
                    self._touched.setdefault(id(value), (site, value))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:24]
