"""Code to append to a module, on which ty complains where an annotation refuses a value."""

from __future__ import annotations

import ast
import itertools
import re

from .facts import STRANGER

_LEAF = re.compile(r"of\('([^']*)'\)")
_NAMED = re.compile(r"([\w.]+):([\w.]+)")


class Probes:
    def __init__(self, module: str) -> None:
        self._lines = [*module.split("\n"), "class _ProbeStranger: ..."]
        self._numbers = itertools.count()
        self._modules: dict[str, str] = {}

    @property
    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def accepting(self, hint: str, sample: str) -> int:
        """The line on which ty complains unless the annotation accepts the sample."""
        kinds = [self._type(leaf) for leaf in _LEAF.findall(sample)]
        names = iter(range(len(kinds)))
        return self._call(hint, kinds, _LEAF.sub(lambda _: f"v{next(names)}", sample))

    def within(self, hint: str, wider: str) -> int:
        """The same, unless the wider type accepts every value of the annotation."""
        return self._call(self._type(wider), [hint], "v0")

    def _call(self, wanted: str, kinds: list[str], value: str) -> int:
        name = f"_probe_{next(self._numbers)}"
        given = ", ".join(f"v{number}: {kind}" for number, kind in enumerate(kinds))
        self._lines += [f"def {name}(value: {wanted}): ...", f"def {name}_use({given}):"]
        self._lines.append(f"    {name}({value})")
        return len(self._lines)

    def _type(self, text: str) -> str:
        def imported(found: re.Match[str]) -> str:
            if found[1] not in self._modules:
                self._modules[found[1]] = f"_probe_module_{len(self._modules)}"
                self._lines.append(f"import {found[1]} as {self._modules[found[1]]}")
            return f"{self._modules[found[1]]}.{found[2]}"

        return _NAMED.sub(imported, re.sub(rf"(?<![:.])\b{STRANGER}\b", "_ProbeStranger", text))


def outside_its_class(hint: ast.expr, owner: str) -> str:
    """The annotation as it would be written at the top level."""
    text = ast.unparse(hint)
    return re.sub(r"(\w+\.)?\bSelf\b", owner, text) if owner else text
