"""Unquoted YAML values, read as they were typed.

YAML 1.1 guesses a type from the spelling, so `0123` is 83 and `NO` is false. Here such a value
stays text, and the key that holds it decides what it is. Only a case's data and a grader's options
have no type to go by: they follow JSON, and a spelling that could mean two things is refused.
"""

from __future__ import annotations

import re

import yaml

_CONSTANTS = {"true": True, "True": True, "false": False, "False": False}
_DIGITS = r"[0-9]+(_[0-9]+)*"
_INTEGER = re.compile(rf"-?{_DIGITS}")
_NUMBER = re.compile(rf"-?(?!0[0-9_])({_DIGITS}(\.({_DIGITS})?)?|\.{_DIGITS})([eE][-+]?[0-9]+)?")
_NUMBER_OR_TEXT = re.compile(
    r"[-+]?([0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)([eE][-+]?[0-9]+)?"
    r"|[-+]?(0[xX][0-9a-fA-F_]+|0[bo][0-7_]+|\.(inf|Inf|INF|nan|NaN|NAN))"
)
_CONSTANT_OR_TEXT = {
    "None": "null",
    "Null": "null",
    "NULL": "null",
    "TRUE": "true",
    "FALSE": "false",
}
# These mean the same to every reader, under any key.
_CERTAIN = re.compile(r"|~|null|<<|true|false|0|-?[1-9][0-9]{0,17}")
_RESOLVER = yaml.resolver.Resolver()
TEXT_TAG = "tag:yaml.org,2002:str"


class Unquoted(str):
    """A value whose spelling does not settle its type."""

    line = 0

    @property
    def guessed(self) -> object:
        """What YAML 1.1 makes of it."""
        node = yaml.ScalarNode(_guessed_tag(self), str(self))
        return yaml.constructor.SafeConstructor().construct_object(node)

    @property
    def data(self) -> object:
        """What it is where any type may stand. Raises ValueError if that is unclear."""
        if self in _CONSTANTS:
            return _CONSTANTS[self]
        if _NUMBER.fullmatch(self):
            return int(self) if _INTEGER.fullmatch(self) else float(self)
        if self in _CONSTANT_OR_TEXT:
            other = f"write {_CONSTANT_OR_TEXT[self]}"
        elif _NUMBER_OR_TEXT.fullmatch(self):
            other = "write a plain decimal number"
        elif _opens_tuple(self):
            other = "write a tuple as a list, in [ ]"
        else:
            return str(self)
        raise ValueError(
            f"line {self.line}: `{self[:60]}` could mean two things. Quote it if it is text, or"
            f" else {other}"
        )


def is_unsettled(text: str) -> bool:
    """Whether this, without quotes, is to be read as `Unquoted`."""
    return not _CERTAIN.fullmatch(text) and needs_quotes(text)


def needs_quotes(text: str) -> bool:
    """Whether some reader could take this for anything but text."""
    return (
        _guessed_tag(text) != TEXT_TAG
        or text in _CONSTANT_OR_TEXT
        or bool(_NUMBER_OR_TEXT.fullmatch(text))
        or _opens_tuple(text)
    )


def as_data(value: object) -> object:
    if isinstance(value, list):
        return [as_data(item) for item in value]
    if isinstance(value, dict):
        return {key: as_data(item) for key, item in value.items()}
    return value.data if isinstance(value, Unquoted) else value


def holds_unquoted(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(holds_unquoted, value.items()))
    if isinstance(value, list | tuple):
        return any(map(holds_unquoted, value))
    return isinstance(value, Unquoted)


def _guessed_tag(text: str) -> str:
    return str(_RESOLVER.resolve(yaml.ScalarNode, text, (True, False)))  # type: ignore[no-untyped-call]


def _opens_tuple(text: str) -> bool:
    """YAML splits `[(1, 2)]` at the comma."""
    return text.startswith("(") and text.count("(") > text.count(")")
