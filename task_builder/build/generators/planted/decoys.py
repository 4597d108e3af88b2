"""Values that no right annotation accepts, by which a vague one is found out."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from language_support.python.inside.analysis.source import last_name
from language_support.python.inside.annotations.facts import STRANGER
from language_support.python.inside.structure.facts import module_name
from task_builder.build.generators.harmless.modules import Module

ANYTHING = f"of('{STRANGER}')"
_FOR_ANY_TYPE = (
    *(ANYTHING, f"[{ANYTHING}]", f"{{{ANYTHING}}}", f"({ANYTHING}, {ANYTHING})"),
    *(f"{{{ANYTHING}: {ANYTHING}}}", f"{{of('builtins:str'): {ANYTHING}}}"),
    *(
        f"of('collections.abc:Generator[{STRANGER}, None, None]')",
        f"of('builtins:type[{STRANGER}]')",
    ),
    *(f"of('collections.abc:Callable[..., {STRANGER}]')", "of('builtins:int')"),
)
_TEXT = "of('builtins:str')"
_CLASS = re.compile(r"(?<=of\(')[\w.]+:\w+(?='\))")
# Sharing one of these does not make two classes alike.
_MARKERS = frozenset({"object", "Generic", "Protocol", "ABC", "NamedTuple", "Enum"})
_MOST_CLASSES = 6


class Decoys:
    """For one project. A wider annotation may be as good as the authors', and must still pass."""

    def __init__(self, modules: Iterable[Module], python_path: Sequence[str]) -> None:
        self._classes: list[str] = []
        self._bases: dict[str, set[str]] = defaultdict(set)
        for module in modules:
            for node in module.tree.body:
                if isinstance(node, ast.ClassDef):
                    self._classes.append(f"{module_name(module.path, python_path)}:{node.name}")
                    plain = (b.value if isinstance(b, ast.Subscript) else b for b in node.bases)
                    self._bases[node.name] |= set(map(last_name, plain)) - _MARKERS

    def beside(self, values: Sequence[str], module: Module) -> list[str]:
        """For an annotation in that module which must accept these values."""
        # `Iterable[str]` takes a string too.
        holds_text = any(_TEXT in v or "abc:" in v or v in ("[]", "()") for v in values)
        decoys = [*_FOR_ANY_TYPE, *[_TEXT] * (not holds_text), *self._lookalikes(values, module)]
        return [decoy for decoy in decoys if decoy not in values]

    def _lookalikes(self, values: Sequence[str], module: Module) -> list[str]:
        """A value with an unrelated class of the project in place of its own."""
        own = [(v, name) for v in values for name in _CLASS.findall(v) if name in self._classes]
        if not own:
            return []
        family = set[str]().union(*(self._ancestry(name) for _, name in own))
        others = [name for name in self._classes if family.isdisjoint(self._ancestry(name))]
        others.sort(key=lambda name: -module.words[name.partition(":")[2]])
        value, name = own[0]
        return [value.replace(f"'{name}'", f"'{other}'") for other in others[:_MOST_CLASSES]]

    def _ancestry(self, qualified: str) -> set[str]:
        found = {qualified.partition(":")[2]}
        while more := {base for name in found for base in self._bases.get(name, ())} - found:
            found |= more
        return found
