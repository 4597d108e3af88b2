"""Finds the mutants that the tests' own calls miss, and calls that catch them."""

from __future__ import annotations

import ast
import random
import re
import signal
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from ..examples.facts import Subject
from ..examples.swapping import Original

_VARIATIONS = 300
_LONGEST_CALL = 140
_LONGEST_RESULT = 200
_MOST_ITEMS = 50
_SECONDS = 0.25
_LOAD = re.compile(r"load\('([\w.]+):([\w.]+)'\)")
_PROPERTY = re.compile(r"^getattr\((.*), '(\w+)'\)$")
_MODULES = ("datetime", "re")
_OBVIOUS: dict[type, tuple[object, ...]] = {
    int: (0, 1, -1),
    float: (0.0, 1.0, -1.0),
    bool: (False, True),
    str: ("",),
    bytes: (b"",),
    list: ([],),
}


class Example(NamedTuple):
    imports: tuple[str, ...]
    call: str
    shown: str = ""


class _Overrun(BaseException):
    pass


def _interrupt(*_: object) -> None:
    raise _Overrun


class Search:
    def __init__(self, subject: Subject, harvested: Sequence[str]) -> None:
        signal.signal(signal.SIGVTALRM, _interrupt)
        self._subject, self._original = subject, Original(subject)
        self._mutants = dict(enumerate(map(self._original.compiled, subject.mutants)))
        seeds = (self._shown(self._readable(call)) for call in harvested)
        self._seeds = [seed for seed in seeds if seed]

    def result(self, *, informed: bool) -> dict[str, object]:
        """The examples that catch mutants, with those mutants."""
        blunted = map(self._shown, islice(self._blunted(), _VARIATIONS))
        blind = self._catching([*self._seeds, *filter(None, blunted)])
        varied = map(self._shown, islice(self._varied(), _VARIATIONS * informed))
        fair = (example for example in varied if example and self._is_fair(example))
        return {"blind": blind, "informed": self._catching(fair) if self._mutants else []}

    def _readable(self, call: str) -> Example:
        imports = {m for m in _MODULES if re.search(rf"(?<![\w.'])\b{m}\.", call)}

        def named(found: re.Match[str]) -> str:
            if found[1] == self._subject.module:
                return found[2]
            imports.add(found[1])
            return f"{found[1]}.{found[2]}"

        call = ast.unparse(ast.parse(_LOAD.sub(named, _PROPERTY.sub(r"\1.\2", call))))
        return Example(tuple(f"import {module}" for module in sorted(imports)), call)

    def _outcome(self, example: Example, code: CodeType | None = None) -> str | None:
        """As a docstring would show it. None if it takes too long."""
        names = dict(self._original.names)
        self._original.become(code)
        random.seed(0)
        with suppress(_Overrun):
            signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS, _SECONDS)
            try:
                exec("\n".join(example.imports), names)
                value = eval(example.call, names)
                return "" if value is None else repr(value)
            except (Exception, SystemExit) as error:
                last = traceback.format_exception_only(error)[-1].rstrip()
                return f"Traceback (most recent call last):\n{last}"
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return None

    def _shown(self, example: Example) -> Example | None:
        shown = self._outcome(example)
        if shown and re.match(r"<(generator|\S*iter|map|zip|filter)", shown):
            count = self._outcome(example._replace(call=f"len([*zip(range(99), {example.call})])"))
            if not (count and count.isdigit() and int(count) > _MOST_ITEMS):
                return self._shown(example._replace(call=f"list({example.call})"))
        if shown is None or " at 0x" in shown or shown != self._outcome(example):
            return None
        return example._replace(shown=shown)

    def _is_fair(self, example: Example) -> bool:
        """Whether a person might write it: it is short, and fails only as the function means to."""
        head, _, error = example.shown.partition("Traceback (most recent call last):\n")
        is_meant = not error or error.partition(":")[0].rpartition(".")[2] in self._subject.raises
        is_plain = '"""' not in example.call + example.shown and "\n" not in head + error
        is_short = len(example.call) <= _LONGEST_CALL and len(example.shown) <= _LONGEST_RESULT
        return is_meant and is_plain and is_short

    def _catching(self, examples: Iterable[Example]) -> list[tuple[Example, list[int]]]:
        """Each mutant goes to the first example that catches it, and is then out of the search."""
        found = []
        for example in examples:
            outcomes = {n: self._outcome(example, code) for n, code in self._mutants.items()}
            caught = [n for n, outcome in outcomes.items() if outcome != example.shown]
            self._mutants = {n: code for n, code in self._mutants.items() if n not in caught}
            # Whether an endless loop is noticed in time depends on the machine.
            ended = [n for n in caught if outcomes[n] is not None]
            if ended and self._is_fair(example):
                found.append((example, ended))
        return found

    def _blunted(self) -> Iterator[Example]:
        """The tests' calls, with one literal changed to a value that anybody would try."""
        for seed in self._seeds:
            tree = ast.parse(seed.call)
            for node in ast.walk(tree):
                field = "value" if isinstance(node, ast.Constant) else "elts"
                old = getattr(node, field, None)
                for new in _OBVIOUS.get(type(old), ()):
                    setattr(node, field, new)
                    yield Example(seed.imports, ast.unparse(tree))
                    setattr(node, field, old)

    def _varied(self) -> Iterator[Example]:
        """Copies of the tests' calls, with up to three literals changed to others of their type."""
        constants = self._original.constants
        chance, seen = random.Random(self._subject.scope), set[str]()
        seeds = [seed for seed in self._seeds if len(seed.call) <= _LONGEST_CALL]
        for _ in range(4 * _VARIATIONS * bool(seeds)):
            seed = chance.choice(seeds)
            tree = ast.parse(seed.call)
            literals = [n for n in ast.walk(tree) if isinstance(n, ast.Constant | ast.List)]
            for node in chance.sample(literals, min(len(literals), chance.choice((1, 1, 2, 3)))):
                if isinstance(node, ast.Constant):
                    node.value = chance.choice(_near(node.value, constants, chance))
                else:
                    node.elts = chance.choice([[], node.elts[:1], node.elts[::-1], node.elts * 2])
            if (call := ast.unparse(tree)) not in seen:
                seen.add(call)
                yield Example(seed.imports, call)


def _near(value: Any, constants: Sequence[Any], chance: random.Random) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        bounds = [c + step for c in constants if type(c) in (int, float) for step in (-1, 0, 1)]
        return [*map(type(value), (0, 1, 2, -1, value - 1, value + 1, -value, 2 * value, *bounds))]
    if type(value) in (str, bytes):
        word = chance.choice([value[:1], *(c for c in constants if type(c) is type(value))])
        at = chance.randint(0, len(value))
        edits = value[:at], value[at:], value[:at] + word + value[at:], value[:at] + value[at + 1 :]
        return [value[:0], value.swapcase(), word, word + value, value + word, *edits]
    return [value]
