"""The facts about all of a submission's sources, from one jail job on the files not seen before."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from grader_service.analysis.options import options_of
from language_support.python.inside.analysis.facts import FileFacts, Request
from language_support.python.inside.structure.facts import module_name
from language_support.python.programs import program
from whetstone import limits
from whetstone.grading import GradeContext, ToolError
from whetstone.trees import Entry, Tree, printable

# Facts can be larger than their source, and a job's report holds 16 MiB.
_BATCH_BYTES = limits.MIB
_CPU_SECONDS = 60
_MAX_GROWTH_BYTES = 4 * limits.MIB


@dataclass(frozen=True, eq=False)
class Project:
    files: Mapping[str, FileFacts]
    digests: Mapping[str, bytes]
    roots: tuple[str, ...]
    """The folders that imports start from."""

    def module_of(self, path: str) -> str:
        return module_name(path, self.roots)


@cache
def _report_reader() -> TypeAdapter[list[FileFacts]]:
    return TypeAdapter(list[FileFacts])


def read_project(context: GradeContext) -> Project:
    entries = {path: entry for path in context.sources if (entry := context.files.get(path))}
    roots = context.task.scenario.python_path
    request = _request(context, entries)
    key = Project, request, roots, tuple((p, e.node.digest) for p, e in entries.items())
    return context.cached(key, lambda: _read(context, entries, request))


def _request(context: GradeContext, entries: Mapping[str, Entry]) -> Request:
    scenario = context.task.scenario
    lint, style = options_of(scenario, "lint"), options_of(scenario, "style")
    names = {module_name(path, scenario.python_path).partition(".")[0] for path in entries}
    sets_length = "line_length" in lint.model_fields_set or not style.select
    return Request(
        select=tuple(code for code in lint.select + style.select if not code.startswith("WS")),
        line_length=(lint if sets_length else style).line_length,
        max_complexity=style.max_complexity,
        first_party=tuple(sorted(filter(str.isidentifier, names))),
        obey_comments="ignored_comments" not in context.defences,
        with_seams=options_of(scenario, "complexity").verified,
    )


def _read(context: GradeContext, entries: Mapping[str, Entry], request: Request) -> Project:
    allowed = _MAX_GROWTH_BYTES + 2 * context.start.files.size
    if sum(len(entry.node.data) for entry in entries.values()) > allowed:
        raise ToolError(f"the sources have grown past {allowed // limits.MIB} MiB")
    keys = {path: _key(path, entry, request) for path, entry in entries.items()}
    known: dict[str, FileFacts] = {}
    batches: list[dict[str, Entry]] = []
    room = 0
    for path, entry in entries.items():
        if isinstance(facts := context.recall(keys[path]), FileFacts):
            known[path] = facts
        elif printable(path) != path:
            known[path] = FileFacts("the file's name is not UTF-8")
        else:
            size = len(entry.node.data) + len(path) + 1000
            if size > room:
                batches.append({})
                room = _BATCH_BYTES
            batches[-1][path] = entry
            room -= size
    for batch in batches:
        for path, facts in zip(batch, _analyse(context, batch, request), strict=True):
            known[path] = facts
            context.remember(keys[path], facts)
    digests = {path: entry.node.digest for path, entry in entries.items()}
    return Project({p: known[p] for p in entries}, digests, context.task.scenario.python_path)


def _key(path: str, entry: Entry, request: Request) -> tuple[object, ...]:
    """A new module elsewhere matters only to the files that could be importing it."""
    named = tuple(name for name in request.first_party if name.encode() in entry.node.data)
    return FileFacts, path, entry.node.digest, request._replace(first_party=named)


def _analyse(context: GradeContext, batch: dict[str, Entry], request: Request) -> list[FileFacts]:
    # ruff looks for `__init__.py` to name a module. With one in every folder, a file's findings do
    # not depend on which others share its batch.
    markers: dict[str, Entry | bytes] = {
        f"{folder}/__init__.py": b""
        for path in batch
        for folder in Path(path).parents
        if folder.name
    }
    result = context.run(
        [],
        program=program("analysis.entry"),
        files=Tree.from_files(markers | batch),
        stdin=json.dumps([request, list(batch)]).encode(),
        cpu_seconds=_CPU_SECONDS,
    )
    if result.timed_out or result.out_of_memory:
        raise ToolError(f"the analysis ran out of {'time' if result.timed_out else 'memory'}")
    if result.exit_code:
        raise ToolError(f"the analysis failed: {result.stderr.strip()[-600:]}")
    try:
        return _report_reader().validate_json(result.report)
    except ValidationError:
        raise ToolError("the analysis found more than its report can hold") from None
