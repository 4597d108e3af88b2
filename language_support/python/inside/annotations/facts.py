"""What the jail is asked about annotations, and what it answers. Both sides import this."""

from __future__ import annotations

from typing import NamedTuple

RESULT = "return"
STRANGER = "Stranger"
"""In a sample, a class that no code knows of."""


class Question(NamedTuple):
    """One parameter or result.

    A sample is a display whose leaves are `None` or `of('module:Class')`, such as
    `[of('builtins:int'), None]`.
    """

    path: str
    scope: str
    name: str
    line: int = 0
    """Of the parameter or the `def`, to tell a nested function's from the scope's own."""
    samples: tuple[str, ...] = ()
    wider: str = ""
    """A type, written as in a sample's leaf, that may hold all of the annotation's values."""


class Verdict(NamedTuple):
    hint: str = ""
    """Empty if there is no annotation."""
    line: int = 1
    fault: str = ""
    """The type checker's first complaint that goes away without the annotation."""
    accepts: tuple[bool, ...] = ()
    """For each sample."""
    is_narrower: bool = False

    def fault_against(self, wanted: int) -> str:
        """What is wrong, if it must accept that many samples and refuse the rest."""
        if not self.hint:
            return "has no annotation"
        if self.fault:
            return f"cannot be `{self.hint}`: {self.fault}"
        if any(self.accepts[wanted:]):
            return f"needs a narrower type than `{self.hint}`"
        return "" if all(self.accepts[:wanted]) else f"has values that `{self.hint}` refuses"
