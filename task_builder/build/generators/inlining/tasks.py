"""Chooses the calls to inline, and the limit that the original meets."""

from __future__ import annotations

import ast
import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from task_builder.build.generators.base import Attempt, Candidate, RejectedError
from task_builder.build.generators.complexity import (
    LEAST_EXCESS,
    USUAL_LIMIT,
    simplification,
)
from task_builder.build.generators.harmless.modules import WORD, Definition, Rewrite
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.harmless.workbench import LEAST_TESTED, Workbench, planned
from task_builder.build.generators.inlining.calls import bound_names, can_be_inlined, inlined
from task_builder.build.generators.measuring import (
    after_split,
    complexity_of,
    radon_complexity,
    reached_by_script,
)
from task_builder.build.preparation.project import functions_of

_MOST_CALLS = 4
_MOST_COPIES = 2
_LOWEST_LIMIT = 4
_HIGHEST_LIMIT = 20


class Tangle(NamedTuple):
    caller: Definition
    snippet: Snippet
    helpers: list[Definition]


class InliningGenerator(Workbench):
    row = "inlined"

    def attempts(self) -> Iterator[Attempt]:
        deck = [found for found in self.functions if self.tested_share(found) >= LEAST_TESTED]
        self.chance().shuffle(deck)
        return planned(functools.partial(self._plan, found) for found in deck)

    def _plan(self, caller: Definition) -> Attempt | None:
        tangle = self.tangled(caller)
        return functools.partial(self._attempt, tangle) if tangle else None

    @functools.cached_property
    def _definitions(self) -> Counter[str]:
        """A method whose name is defined or assigned twice may be overridden."""
        texts = (e.node.data for path, e in self.project.files.files() if path.endswith(".py"))
        found = (m for text in texts for m in re.finditer(rb"\bdef (\w+)|\.(\w+) = ", text))
        return Counter((match[1] or match[2]).decode() for match in found)

    def _callee(self, caller: Definition, s: Snippet, call: ast.AST) -> Definition | None:
        module = caller.module
        match call:
            case ast.Call(ast.Name(name)) if name not in module.values:
                scope, allowed = name, [""]
            case ast.Call(ast.Attribute(ast.Name("self" | "cls" as receiver), name)):
                scope = f"{caller.owner}.{name}" if self._definitions[name] == 1 else ""
                allowed = ["staticmethod", "classmethod" if receiver == "cls" else ""]
            case _:
                return None
        found = next((found for found in module.functions if found.scope == scope), None)
        # One that stands under an `if` or a `try` may be a fallback for an import.
        if not found or found is caller or not (found.owner or found.node in module.tree.body):
            return None
        decorators = " ".join(map(ast.unparse, found.node.decorator_list))
        fits = decorators in allowed and 1 < radon_complexity(found.node) <= _HIGHEST_LIMIT
        is_usable = fits and scope not in bound_names(s) and can_be_inlined(found.snippet)
        return found if is_usable and self.tested_share(found) >= LEAST_TESTED else None

    def _step(
        self, caller: Definition, s: Snippet, done: Sequence[Definition]
    ) -> tuple[Snippet, Definition] | None:
        """Inlines one more call. A helper that has not been pasted yet comes first."""
        calls = [(n, self._callee(caller, s, n)) for n in s.nodes if isinstance(n, ast.Call)]
        usable = [(call, found) for call, found in calls if found]
        for call, helper in sorted(usable, key=lambda pair: done.count(pair[1])):
            if done.count(helper) < _MOST_COPIES and (edits := inlined(s, call, helper.snippet)):
                try:
                    return s.edited(edits), helper
                except SyntaxError:  # Such as a walrus that has come to be in a comprehension.
                    continue
        return None

    def tangled(self, caller: Definition) -> Tangle | None:
        s, helpers = caller.snippet, list[Definition]()
        if not s.is_editable:
            return None
        while len(helpers) < _MOST_CALLS and (step := self._step(caller, s, helpers)):
            s = step[0]
            helpers.append(step[1])
        least = max(_LOWEST_LIMIT, radon_complexity(caller.node))
        most = min(radon_complexity(s.function) - LEAST_EXCESS, _HIGHEST_LIMIT)
        return Tangle(caller, s, helpers) if least <= most else None

    def start_of(self, tangle: Tangle) -> Rewrite:
        """The file with the tangled caller, and without the private helpers that nothing uses."""
        module = tangle.caller.module
        texts = {(tangle.caller.first, tangle.caller.last): tangle.snippet.text}
        for helper in dict.fromkeys(tangle.helpers):
            name = helper.node.name
            is_private = name.startswith("_") and self.mentions[name] == module.words[name]
            if is_private and WORD.findall(Rewrite(module, texts).text).count(name) == 1:
                first = helper.first
                while first > 1 and not module.lines[first - 2].strip():
                    first -= 1
                texts[first, helper.last] = ""
        return Rewrite(module, texts)

    def _limits(self, tangle: Tangle, start: Rewrite) -> tuple[int, int]:
        """A limit that the original meets, and where a script leaves the function under it.

        It is raised towards the usual one for as long as the script stays clear of it.
        """
        tangled, words = tangle.snippet.function, set(WORD.findall(start.text))
        gone = [
            h.snippet.function for h in dict.fromkeys(tangle.helpers) if h.node.name not in words
        ]
        own = after_split(tangled, tangle.caller.snippet.function, gone, _HIGHEST_LIMIT)
        limit = max(_LOWEST_LIMIT, own, *map(complexity_of, gone))
        if limit > _HIGHEST_LIMIT:
            raise RejectedError("the original is too complex itself")
        scripted = reached_by_script(tangled, limit)
        while limit < USUAL_LIMIT and scripted > limit + LEAST_EXCESS:
            if (eased := reached_by_script(tangled, limit + 1)) < limit + 1 + LEAST_EXCESS:
                break
            limit, scripted = limit + 1, eased
        return limit, scripted

    def _attempt(self, tangle: Tangle) -> Candidate:
        caller = tangle.caller
        rewrite, original = self.start_of(tangle), self.functions[caller]
        settings = simplification(caller, tangle.snippet.function, *self._limits(tangle, rewrite))
        start = rewrite.data
        # The pasted copies are what will be rewritten, so their mutants are the ones that count.
        [function] = (f for f in functions_of(original.path, start) if f.name == original.name)
        files = self.project.with_files({original.path: start})
        return self.refactoring(
            [caller],
            start,
            self.chance(caller.module.path, caller.scope),
            also_tested=tangle.helpers,
            recorded=[self.recorder.rewritten(original, function, files)],
            **settings,
        )
