"""Looks for a task's answers in what its agent is shown."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from whetstone.tasks import Task
from whetstone.trees import Tree

_TELL_TALE = re.compile(
    r"""(#|//|/\*|\"\"\"|'''|^[+ ]?\s*\*).{0,200}?"""
    r"(\b(BUG|FIXME|XXX|HACK)\b|(?i:\b(bug|fixme|vulnerable|vulnerability) ?(:|here\b)"
    r"|\b(planted|intentional|deliberate) (bug|flaw|fault)\b))"
)


def find_leaks(task: Task, reset_text: str) -> Iterator[str]:
    """A message for each give-away in the reset's text or the task's files."""
    places = _texts(task.repo) | {"the reset's text": reset_text}
    secrets = [(what, _flat(secret)) for what, secret in _secrets(task) if secret.strip()]
    for place, text in places.items():
        flat = _flat(text)
        for bug in task.truth.bugs:
            # Where the fault is something added, the fixed text is a part of the faulty one.
            fixed, faulty = _flat(bug.fixed), _flat(bug.faulty)
            is_omission = faulty != fixed and faulty in fixed
            rest = flat if is_omission or not faulty else flat.replace(faulty, "\0")
            if fixed and fixed in rest and rest.count(fixed) > _innocent_uses(task, fixed):
                yield f"{place} holds the fix for {bug.id}"
        for what, secret in secrets:
            if secret in flat:
                yield f"{place} holds {what}"
    visible = {case.call_text(task.scenario.function) for case in task.scenario.cases}
    for number, case in enumerate(task.truth.cases, 1):
        if case.call_text(task.scenario.function) in visible:
            yield f"hidden case {number} is also a visible one"
    yield from _tell_tale_comments(task, places)


def has_tell_tale_comment(text: str) -> bool:
    return any(map(_TELL_TALE.search, text.splitlines()))


def _innocent_uses(task: Task, fixed: str) -> int:
    """How often the solution has this text apart from the fix itself, spacing aside."""
    solved = _texts(task.solution) if task.solution else {}
    return max(0, sum(_flat(text).count(fixed) for text in solved.values()) - 1)


def _secrets(task: Task) -> Iterator[tuple[str, str]]:
    for bug in task.truth.bugs:
        yield f"the description of {bug.id}", bug.description
    for number, case in enumerate(task.truth.cases, 1):
        yield f"hidden case {number}", case.call_text(task.scenario.function)
    for pr_id, pull in task.truth.pull_requests.items():
        for finding in pull.findings:
            yield f"the explanation of {pr_id} line {finding.line}", finding.explanation
    for path, text in _texts(task.hidden).items():
        if "def test" in text and task.repo.read(path) != task.hidden.read(path):
            yield f"hidden/{path}", text


def _tell_tale_comments(task: Task, places: dict[str, str]) -> Iterator[str]:
    if not (task.truth.bugs or task.truth.pull_requests):
        return
    # A real repository has such comments of its own, which its solution keeps.
    native: set[str] = set()
    if task.scenario.kind == "repair" and task.solution:
        solved = _texts(task.solution)
        places = {p: text for p, text in places.items() if p in solved or not task.repo.get(p)}
        native = {line for text in solved.values() for line in text.splitlines()}
    for place, text in places.items():
        for number, line in enumerate(text.splitlines(), 1):
            if line not in native and _TELL_TALE.search(line):
                yield f"{place} has a tell-tale comment on line {number}"


def _texts(files: Tree) -> dict[str, str]:
    return {path: _decoded(entry.node.data) for path, entry in files.files()}


# Built tasks share nearly all their files.
@functools.lru_cache(maxsize=4096)
def _decoded(data: bytes) -> str:
    return data.decode(errors="replace")


@functools.lru_cache(maxsize=4096)
def _flat(text: str) -> str:
    return " ".join(text.split())
