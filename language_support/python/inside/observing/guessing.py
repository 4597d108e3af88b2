"""Calls that a script could make of a function, knowing only its signature and its constants."""

from __future__ import annotations

import inspect
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

_SHARE_LEFT_OUT = 0.6
_NUMBERS = (0, 1, 2, 3, -1, 10, 1000, 1.5)
_TEXTS = ("", "a", "a b", "Ab", "1", " ", "'", '"', "-", ".", "a_b", "a\nb", "1.2.3")
_OTHERS = (
    ("None", "True", "False"),
    ("[]", "[1, 2, 3]", "[3, 1, 1, 0]", "['a', 'b']", "(1, 2)", "[[1, 2], [3]]", "[('a', 1)]"),
    ("{}", "{'a': 1}", "{'a': 1, 'b': {'c': 2}}", "{1, 2}", "b'a'"),
    ("len", "str", "bool", "max", "lambda x: x > 1", "lambda *a: a"),
)


def guessed_calls(scope: str, names: dict[str, Any], constants: Sequence[Any]) -> Iterator[str]:
    """Endless, unless the function cannot be named. `names` are its module's."""
    numbers = [c + step for c in constants if type(c) in (int, float) for step in (-1, 0, 1)]
    texts = [c for c in constants if type(c) in (str, bytes)]
    own = [*map(repr, (*_NUMBERS, *numbers))], [*map(repr, (*_TEXTS, *texts))]
    kinds, chance = [*own, *own, *_OTHERS], random.Random(scope)

    def arguments(function: Any, skipped: int = 0) -> str:
        usual, by_position, by_name = chance.choice(kinds), [], []
        for p in list(inspect.signature(function).parameters.values())[skipped:]:
            value = chance.choice(chance.choice([usual, chance.choice(kinds)]))
            is_optional = p.default is not p.empty or p.kind is p.VAR_POSITIONAL
            if p.kind is p.VAR_KEYWORD or (is_optional and chance.random() < _SHARE_LEFT_OUT):
                continue
            if p.kind is p.KEYWORD_ONLY or p.default is not p.empty:
                by_name.append(f"{p.name}={value}")
            else:
                by_position.append(value)
        return f"({', '.join(by_position + by_name)})"

    owner, _, name = scope.rpartition(".")
    with suppress(KeyError, AttributeError, TypeError, ValueError):
        member = inspect.getattr_static(names[owner], name) if owner else names[name]
        while True:
            if not owner:
                yield name + arguments(member)
            elif isinstance(member, staticmethod | classmethod):
                yield scope + arguments(getattr(names[owner], name))
            else:
                call = arguments(member, 1) if callable(member) else ""
                yield f"{owner}{arguments(names[owner].__init__, 1)}.{name}{call}"
