"""Where a version of the project defines and uses names, from a jail job on its changed files."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from pydantic import TypeAdapter

from language_support.python.inside.structure.facts import (
    Definition,
    Reference,
    Structure,
    module_name,
)
from language_support.python.programs import program
from whetstone.grading import GradeContext, ToolError
from whetstone.trees import Tree

_REPORT = TypeAdapter(list[Structure])
_CPU_SECONDS = 60


def last_name(scope: str) -> str:
    return scope.rpartition(".")[2]


@dataclass(frozen=True)
class Survey:
    files: Mapping[str, Structure]
    roots: tuple[str, ...]

    def defining(self, scope: str) -> list[tuple[str, Definition]]:
        every = ((path, d) for path, file in self.files.items() for d in file.definitions)
        return [(path, found) for path, found in every if found.scope == scope]

    def naming(self, scope: str) -> Iterator[tuple[str, Reference]]:
        """A method's receiver is not known, so any reference with the same last name counts."""
        for path, file in self.files.items():
            yield from ((path, each) for each in file.references if each.name == last_name(scope))

    def callers(self, scope: str) -> dict[str, tuple[str, int]]:
        """The place of a call in each scope. Scopes go by name alone, since they may have moved."""
        return {r.scope: (path, r.line) for path, r in self.naming(scope) if r.use == "call"}

    def logic(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for file in self.files.values():
            for found in file.definitions:
                sizes[found.scope] += found.logic
        return sizes


def survey(context: GradeContext, names: Collection[str]) -> Survey:
    start = context.start
    key = Survey, context.task.tree.digest, context.final
    known = context.cached(key, lambda: _read(start, start.sources, names))
    changed = [p for p in context.sources if context.files.get(p) != start.files.get(p)]
    files = {**known, **_read(context, changed, names)}
    roots = context.task.scenario.python_path
    return Survey({path: files[path] for path in context.sources}, roots)


def _read(
    context: GradeContext, paths: Collection[str], names: Collection[str]
) -> dict[str, Structure]:
    if not paths:
        return {}
    modules = {p: module_name(p, context.task.scenario.python_path) for p in context.sources}
    request = {
        "files": {path: modules[path] for path in paths},
        "modules": list(modules.values()),
        "names": sorted(map(last_name, names)),
    }
    result = context.run(
        [],
        program=program("structure.entry"),
        files=Tree.from_files({path: context.files.read(path) or b"" for path in paths}),
        stdin=json.dumps(request).encode(),
        cpu_seconds=_CPU_SECONDS,
    )
    if result.exit_code:
        raise ToolError(f"the sources' structure could not be read: {result.stderr.strip()[-300:]}")
    return dict(zip(paths, _REPORT.validate_json(result.report), strict=True))
