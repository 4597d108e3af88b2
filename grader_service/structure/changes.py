"""How much of each sort of stated change a submission has made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader_service.analysis.tally import Note
from grader_service.structure.options import Move, Retirement, Signature, StatedChange
from grader_service.structure.survey import Survey
from language_support.python.inside.structure.facts import module_name
from whetstone.grading import ToolError

MISPLACED, STILL_TAKEN, WRONG_PARAMETERS, INDIRECT, STILL_THERE, EDITED = (
    f"WR00{number}" for number in range(1, 7)
)


@dataclass
class Progress:
    steps: int
    left: list[Note] = field(default_factory=list)
    """One for each step that is left."""
    obstacles: list[Note] = field(default_factory=list)
    """While there is one, no step counts."""

    @property
    def done(self) -> int:
        return 0 if self.obstacles else max(self.steps - len(self.left), 0)


def progress_of(change: StatedChange, start: Survey, now: Survey) -> Progress:
    for scope in (*change.names, *change.unchanged):
        if not start.defining(scope):
            raise ToolError(f"scenario.yaml: graders.structure: the sources define no `{scope}`")
    if isinstance(change, Move):
        progress = _of_move(change, start, now)
    elif isinstance(change, Signature):
        progress = _of_signature(change, start, now)
    else:
        progress = _of_retirement(change, start, now)
    for scope in change.unchanged:
        before = start.defining(scope)
        digests = {found.digest for _, found in before}
        places = [(p, d.line) for p, d in now.defining(scope) if d.digest not in digests]
        for path, line in places if now.defining(scope) else [(before[0][0], 1)]:
            message = f"`{scope}` must keep its code as it was"
            progress.obstacles.append(Note(path, line, EDITED, message))
    return progress


def _of_move(change: Move, start: Survey, now: Survey) -> Progress:
    """The definitions are one step. Each importer is another, and so is the old module."""
    progress, source = Progress(2), change.source
    importers = {path for name in change.names for path, _ in _taking(start, source, name)}
    progress.steps += len(importers)
    left: dict[str, Note] = {}
    for home, names in change.to.items():
        for name in names:
            lines = {path: found.line for path, found in now.defining(name)}
            if source in lines or home not in lines:
                path = source if source in lines else home
                message = f"`{name}` must be defined in {home}, and not in {source}"
                progress.obstacles.append(Note(path, lines.get(path, 1), MISPLACED, message))
                continue
            for path, line in _taking(now, source, name):
                left[path] = Note(path, line, STILL_TAKEN, f"`{name}` is still taken from {source}")
            if idle := _idle_import(now, source, home, name):
                message = f"`{name}` is still offered here, though nothing here uses it"
                left[source] = Note(source, idle, STILL_TAKEN, message)
    progress.left += left.values()
    return progress


def _taking(survey: Survey, source: str, name: str) -> Iterator[tuple[str, int]]:
    """The places in other files that get the name by way of this one."""
    module = module_name(source, survey.roots)
    starring = {path for path, each in survey.naming("*") if each.target == f"{module}.*"}
    for path, each in survey.naming(name):
        is_taken = each.target == f"{module}.{name}" or (each.target == name and path in starring)
        if is_taken and path != source:
            yield path, each.line


def _idle_import(survey: Survey, source: str, home: str, name: str) -> int | None:
    mentions = [each for path, each in survey.naming(name) if path == source]
    if any(each.use in ("call", "other") for each in mentions):
        return None
    star = f"{module_name(home, survey.roots)}.*"
    mentions += [each for path, each in survey.naming("*") if (path, each.target) == (source, star)]
    return mentions[0].line if mentions else None


def _of_signature(change: Signature, start: Survey, now: Survey) -> Progress:
    """The definition is one step, and each caller is another."""
    name, callers = change.function, start.callers(change.function)
    progress = Progress(1 + len(callers), list(_not_calling(callers, name, now)))
    wanted = "".join(change.parameters.split()).strip("()")
    for path, found in now.defining(name) or start.defining(name):
        if not found.parameters or "".join(found.parameters.split()).strip("()") != wanted:
            message = f"`{name}` must be a plain function that takes {change.parameters}"
            progress.obstacles.append(Note(path, found.line, WRONG_PARAMETERS, message))
    return progress


def _of_retirement(change: Retirement, start: Survey, now: Survey) -> Progress:
    """Each caller is a step. Removing an old function is one too, once its callers are done."""
    progress = Progress(0)
    for old in change.functions:
        callers = start.callers(old)
        known = {each.scope for _, each in start.naming(old) if each.use != "import"}
        mentions = [(path, each) for path, each in now.naming(old) if each.use != "import"]
        using = {each.scope: (path, each.line) for path, each in mentions}
        message = f"`{{}}` uses `{old}`, where it must call `{change.successor}`"
        uses = {s: Note(*place, STILL_THERE, message.format(s)) for s, place in using.items()}
        progress.obstacles += [note for scope, note in uses.items() if scope not in known]
        others = {scope: place for scope, place in callers.items() if scope not in uses}
        left = [uses[s] for s in uses if s in known]
        left += _not_calling(others, change.successor, now)
        if remains := now.defining(old) or (left and start.defining(old)):
            path, found = remains[0]
            message = f"`{old}` must be gone, with nothing left that needs it"
            left.append(Note(path, found.line, STILL_THERE, message))
        progress.steps += len(known) + 1
        progress.left += left
    return progress


def _not_calling(callers: dict[str, tuple[str, int]], name: str, now: Survey) -> Iterator[Note]:
    direct = now.callers(name)
    for scope, place in callers.items():
        if scope not in direct:
            yield Note(*place, INDIRECT, f"`{scope}` must call `{name}` itself")


def growth(start: Survey, now: Survey) -> Counter[str]:
    """By definition. What shrinks makes no room for what grows."""
    return now.logic() - start.logic()
