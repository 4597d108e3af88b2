"""Other values for an argument: of its own type, or of one that its parameter is known to take."""

from __future__ import annotations

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from random import Random
from typing import Any

from ..calls.probe import evaluated
from .expressions import Writer
from .scouting import Slot

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\s+|.", re.DOTALL)
_LITERAL_CHOICES = re.compile(r"Literal\[([^\]]*)\]")
_EXAMPLES: dict[str, object] = {"bool": False, "int": 1, "float": 1.5, "str": "a"}
# None repeats a member: code may well assume that its objects are distinct.
_RESHAPINGS = ("old[1:]", "old[:-1]", "old[::-1]", "old[:0]", "old[:1]")
_EMPTY = {"int": "0", "float": "0.0", "str": "''", "list": "[]", "tuple": "()", "dict": "{}"}
_STRANGERS = ("None", "5", "0", "1.5", "True", "'a'", "b'a'", "[1]", "(1, 2)", "{'a': 1}")
_STEPS = [datetime.timedelta(**{unit: 1}) for unit in ("microseconds", "seconds", "hours", "days")]
_MOST_SEEN = 200
_PLAIN = Writer()


class Variations:
    def __init__(self, constants: Iterable[object]) -> None:
        """`constants` are those in the target's code."""
        self.chance = Random(0)
        known = list(constants)
        self._words = [c for c in known if isinstance(c, str) and 0 < len(c) <= 30]
        self._numbers = [c for c in known if isinstance(c, int | float) and c == c]
        self._seen: dict[str, list[str]] = defaultdict(list)
        self._texts: list[str] = []

    def learn(self, slots: Iterable[Slot]) -> None:
        """Takes note of the values that the tests give to each parameter."""
        for slot in slots:
            seen = self._seen[slot.name]
            if slot.value and slot.value not in seen and len(seen) < _MOST_SEEN:
                seen.append(slot.value)
                if slot.sort == "str" and slot.value != "''":
                    self._texts.append(evaluated(slot.value))

    def of(self, slot: Slot) -> str | None:
        """An expression, or None if nothing else is known to be accepted."""
        chance = self.chance
        if slot.sort == "str" and "/tmp/" in (slot.value or ""):
            return None
        if slot.value is None and slot.sort in ("list", "tuple"):
            return chance.choice(_RESHAPINGS)
        known = [*self._seen[slot.name], *filter(None, [slot.default])]
        others = [value for value in known if value != slot.value]
        if slot.value not in (None, "None"):
            if slot.sort in _EMPTY and chance.random() < 0.1:
                return _EMPTY[slot.sort]
            others += _suggested(slot.annotation) if slot.sort != "bool" else []
            if others and chance.random() < 0.25:
                return chance.choice(others)
            return _PLAIN.expression(self._near(evaluated(slot.value or "")))
        others += _suggested(slot.annotation) if slot.value or slot.sort == "object" else []
        if not others:
            return None
        other = chance.choice(others)
        return other if chance.random() < 0.5 else _PLAIN.expression(self._near(evaluated(other)))

    def stranger(self, slot: Slot) -> str | None:
        """A value of another type, which the function may well not accept."""
        return None if "/tmp/" in (slot.value or "") else self.chance.choice(_STRANGERS)

    def _near(self, value: Any) -> object:
        kind, chance = type(value), self.chance
        if kind is bool:
            return not value
        if kind in (int, float, Decimal):
            return self._number(value)
        if kind is str:
            return self._text(value)
        if kind is bytes:
            return self._text(value.decode("latin-1")).encode("latin-1", "replace")
        if kind is dict:
            return self._mapping(value)
        if kind in (list, tuple):
            return kind(self._members(list(value)))
        if kind in (set, frozenset):
            return kind(self._members(sorted(value, key=repr)))
        if kind in (datetime.datetime, datetime.date, datetime.timedelta):
            return value + chance.choice(_STEPS) * chance.choice((-1, 1, 2, -7, 30, 59, 365, -400))
        if kind is datetime.time:
            unit = chance.choice(("hour", "minute", "second", "microsecond"))
            return value.replace(**{unit: chance.choice((0, 1, 12, 23))})
        return value

    def _number(self, value: Any) -> object:
        chance, kind = self.chance, type(value)
        landmark = chance.choice(self._numbers or [0]) + chance.choice((-1, 0, 0, 1))
        choices = [value + 1, value - 1, 0, 1, -1, 2, -value, value * 2, value * 10, value / 2]
        choices += [landmark] * 4 + [chance.randint(0, 12), chance.randint(0, 120)]
        return kind(chance.choice(choices))

    def _word(self) -> str:
        chance, draw = self.chance, self.chance.random()
        if self._words and draw < 0.45:
            return chance.choice(self._words)
        if self._texts and draw < 0.8:
            return str(chance.choice(_TOKEN.findall(chance.choice(self._texts))))
        return chance.choice(" \n\t0019aZé_-.,:/'\"\\")

    def _text(self, text: str) -> str:
        chance, tokens = self.chance, _TOKEN.findall(text)
        at = chance.randrange(len(tokens)) if tokens else 0
        token = tokens[at] if tokens else ""
        numbers = [n for n, t in enumerate(tokens) if t.isascii() and t.isdigit() and len(t) < 20]
        if numbers and chance.random() < 0.3:
            at = chance.choice(numbers)
            number = str(self._number(int(tokens[at]))).lstrip("-")
            tokens[at] = number.zfill(len(tokens[at])) if chance.random() < 0.7 else number
            tokens[at] += chance.choice(".,") + "5" if chance.random() < 0.2 else ""
            return "".join(tokens)
        end = at + chance.choice((1, 1, 1, 2, 3, 6))
        head, span, tail = "".join(tokens[:at]), "".join(tokens[at:end]), "".join(tokens[end:])
        word, rest = self._word(), "".join(tokens[at + 1 :])
        other = chance.choice(self._texts or [text])
        cut = chance.randint(0, len(other))
        return chance.choice(
            [
                *(head + tail, head + span * 2 + tail, head + word + span + tail),
                *(head + word + rest, head + word + rest, head + token.swapcase() + rest),
                *(head + token[:-1] + rest, word + text, text + word, word, head, span + tail),
                *(head + other[cut:], text + other, chance.choice(("", f" {text} ", text.upper()))),
            ]
        )

    def _members(self, members: list[Any]) -> list[Any]:
        chance = self.chance
        if not members:
            return [chance.choice((1, self._word()))]
        at, draw = chance.randrange(len(members)), chance.random()
        if draw < 0.5:
            members[at] = self._near(members[at])
        elif draw < 0.65:
            del members[at]
        elif draw < 0.85:
            new = members[at] if draw < 0.73 else self._near(members[at])
            members.insert(chance.randint(0, len(members)), new)
        elif draw < 0.93:
            chance.shuffle(members)
        else:
            del members[chance.choice((0, 1)) :]
        return members

    def _mapping(self, mapping: dict[Any, Any]) -> dict[Any, Any]:
        chance, changed = self.chance, dict(mapping)
        if not mapping:
            return {self._word(): 1}
        key, draw = chance.choice(list(mapping)), chance.random()
        if draw < 0.6:
            changed[key] = self._near(mapping[key])
        elif draw < 0.8:
            del changed[key]
        else:
            changed[self._near(key)] = changed.pop(key) if draw < 0.87 else mapping[key]
        return changed


def _suggested(annotation: str) -> list[str]:
    """Values for a parameter that has had none but its default."""
    if choices := _LITERAL_CHOICES.search(annotation):
        return re.findall(r"'\w*'|\"\w*\"", choices[1])
    outermost = re.sub(r"\[.*\]", "", annotation.replace("Optional[", "").replace("Union[", ""))
    return [repr(_EXAMPLES[word]) for word in re.findall(r"\w+", outermost) if word in _EXAMPLES]
