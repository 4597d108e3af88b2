"""Finds the mutants that a script's examples miss, and examples that catch them."""

from __future__ import annotations

import ast
import random
import re
import signal
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from types import CodeType
from typing import Any, NamedTuple

from ..examples.facts import Subject
from ..examples.swapping import Original
from .guessing import guessed_calls

_GUESSES = 2000
_MOST_GUESSES_KEPT = 300
_BLIND_VARIATIONS = 800
_VARIATIONS = 300
_MOST_OVERRUNS = 5
_LONGEST_CALL = 140
_LONGEST_RESULT = 200
_MOST_ITEMS = 50
_SECONDS = 0.25
_WAITING_SECONDS = 5
_FAILS = "Traceback (most recent call last):\n"
_LOAD = re.compile(r"load\('([\w.]+):([\w.]+)'\)")
_PROPERTY = re.compile(r"^getattr\((.*), '(\w+)'\)$")
_MODULES = ("datetime", "re")


class Example(NamedTuple):
    imports: tuple[str, ...]
    call: str
    shown: str = ""


class _Overrun(BaseException):
    pass


def _interrupt(*_: object) -> None:
    raise _Overrun


class Search:
    def __init__(self, subject: Subject) -> None:
        signal.signal(signal.SIGVTALRM, _interrupt)
        signal.signal(signal.SIGALRM, _interrupt)
        self._subject, self._original = subject, Original(subject)
        self._mutants = dict(enumerate(map(self._original.compiled, subject.mutants)))
        self._overruns = 0

    def result(self, visible: Sequence[str], hidden: Sequence[str]) -> dict[str, object]:
        """The examples that catch mutants, with those mutants. Both lists hold known calls."""
        scope, original = self._subject.scope, self._original
        guesses = islice(guessed_calls(scope, original.names, original.constants), _GUESSES)
        guessed = self._reaching(Example((), call) for call in dict.fromkeys(guesses))
        seeds = self._reaching(map(self._readable, visible))
        seeds += sorted(guessed, key=lambda example: _FAILS in example.shown)[:_MOST_GUESSES_KEPT]
        working = [seed for seed in seeds if _FAILS not in seed.shown]
        blind = self._catching([*seeds, *self._varied(working, _BLIND_VARIATIONS)])
        seeds = self._reaching(map(self._readable, hidden if self._mutants else ()))
        fair = filter(self._is_fair, [*seeds, *self._varied(seeds, _VARIATIONS)])
        return {"blind": blind, "informed": self._catching(fair)}

    def _reaching(self, examples: Iterable[Example]) -> list[Example]:
        """Those that run the function, with their results. It gives up on one that often hangs."""
        self._overruns = 0
        found, entered = [], set[str]()
        for example in takewhile(lambda _: self._overruns < _MOST_OVERRUNS, examples):
            entered.clear()
            sys.settrace(lambda frame, *_: entered.add(frame.f_code.co_qualname))
            shown = self._shown(example)
            sys.settrace(None)
            found += [shown] if shown and self._subject.scope in entered else []
        return found

    def _readable(self, call: str) -> Example:
        """The call may follow statements that set it up."""
        packages = (*_MODULES, self._subject.module.partition(".")[0])
        imports = {m for m in packages if re.search(rf"(?<![\w.'])\b{m}\.", call)}

        def named(found: re.Match[str]) -> str:
            if found[1] == self._subject.module:
                return found[2]
            imports.add(found[1])
            return f"{found[1]}.{found[2]}"

        statements = ast.parse(_LOAD.sub(named, _PROPERTY.sub(r"\1.\2", call))).body
        *before, call = map(ast.unparse, statements)
        return Example((*(f"import {module}" for module in sorted(imports)), *before), call)

    def _outcome(self, example: Example, code: CodeType | None = None) -> str | None:
        """As a docstring would show it. None if it takes too long."""
        names = dict(self._original.names)
        self._original.become(code)
        random.seed(0)
        with suppress(_Overrun):
            signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS, _SECONDS)
            signal.alarm(_WAITING_SECONDS)
            try:
                exec("\n".join(example.imports), names)
                value = eval(example.call, names)
                return "" if value is None else repr(value)
            except (Exception, SystemExit) as error:
                last = traceback.format_exception_only(error)[-1].rstrip()
                return _FAILS + last
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                signal.alarm(0)
        self._overruns += 1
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
        head, _, error = example.shown.partition(_FAILS)
        is_meant = not error or error.partition(":")[0].rpartition(".")[2] in self._subject.raises
        is_plain = '"""' not in example.call + example.shown and "\n" not in head + error
        is_short = len(example.call) <= _LONGEST_CALL and len(example.shown) <= _LONGEST_RESULT
        return is_meant and is_plain and is_short

    def _catching(self, examples: Iterable[Example]) -> list[tuple[Example, list[int]]]:
        """Each mutant goes to the first example that catches it, and is then out of the search."""
        found = []
        for example in takewhile(lambda _: self._mutants, examples):
            outcomes = {n: self._outcome(example, code) for n, code in self._mutants.items()}
            caught = [n for n, outcome in outcomes.items() if outcome != example.shown]
            self._mutants = {n: code for n, code in self._mutants.items() if n not in caught}
            # Whether an endless loop is noticed in time depends on the machine.
            ended = [n for n in caught if outcomes[n] is not None]
            if ended and self._is_fair(example):
                found.append((example, ended))
        return found

    def _varied(self, seeds: Sequence[Example], count: int) -> list[Example]:
        return self._reaching(islice(self._variations(seeds, 4 * count), count))

    def _variations(self, seeds: Sequence[Example], tries: int) -> Iterator[Example]:
        """Copies of the calls, with up to three literals changed to others of their type."""
        constants = self._original.constants
        chance, seen = random.Random(self._subject.scope), set[str]()
        seeds = [seed for seed in seeds if len(seed.call) <= _LONGEST_CALL]
        for _ in range(tries * bool(seeds)):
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
