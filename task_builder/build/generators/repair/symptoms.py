"""Finds a symptom of a fault: a few lines that a user could run, and what they give."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from task_builder.build.generators.base import RejectedError
from task_builder.recording.jobs import Jobs
from task_builder.recording.recorder import Recorder
from task_builder.source.syntax import parsed
from whetstone.tasks.calls import CALLS, DRIVERS, parse_calls
from whetstone.trees import Tree

_PROGRAM = "symptoms.entry"
_CALLS_TRIED = 40
_CHECKED_AGAIN = 5
_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)


class Symptom(NamedTuple):
    code: str
    gives: str
    should: str
    """Each of these two completes "It ...", as `gives 3` and `give 4` do."""


def find_symptom(
    recorder: Recorder, calls: Tree, faulty: Tree, core: Tree, places: Collection[str]
) -> Symptom:
    """From a repair's `calls/` folder. Each snippet is run on its own, so what it says is so.

    `core` has only the first omission. A symptom of that is best, since it has to be written anew.
    After that, it is best to name none of `places`.
    """
    project, recorded = recorder.project, parse_calls(calls.read(CALLS) or b"")
    jobs = Jobs(project.suite, calls.subtree(DRIVERS), recorded.test_files)
    changed = [(r.seeds[c.seed], c.changes) for r in recorded.recordings for c in r.calls if c.bugs]
    tried = changed[:: len(changed) // _CALLS_TRIED + 1]
    request = {"sources": project.survey.sources, "calls": tried}
    right = jobs.search(project.files, request, _PROGRAM) or {}
    wrong = right and jobs.search(faulty, {"snippets": list(right)}, _PROGRAM)
    found = [
        (snippet, symptom)
        for snippet in wrong or ()
        for symptom in _differences(snippet, right[snippet], wrong[snippet])
    ]
    alone = found and jobs.search(core, {"snippets": [text for text, _ in found]}, _PROGRAM)
    of_the_core = {
        text for text in alone or () if any(_differences(text, right[text], alone[text]))
    }
    found.sort(key=lambda pair: (pair[0] not in of_the_core, _awkwardness(pair[1], places)))
    if best := found[:_CHECKED_AGAIN]:
        request = {"snippets": [snippet for snippet, _ in best]}
        again = jobs.search(project.files, request, _PROGRAM, otherwise=True) or {}
        for snippet, symptom in best:
            if symptom in _differences(snippet, again.get(snippet, {}), wrong[snippet]):
                return symptom
    raise RejectedError("no short call shows a symptom")


def _differences(
    snippet: str, right: Mapping[str, Any], wrong: Mapping[str, Any]
) -> Iterator[Symptom]:
    """An exception's wording is not graded, so it makes no symptom."""
    raises = ": ".join(filter(None, [wrong.get("raised"), wrong.get("message")]))
    views = wrong.get("views", {})
    if "raised" in right:
        should = f"raise `{right['raised']}`"
        if raises and wrong["raised"] != right["raised"]:
            yield Symptom(snippet, f"raises `{raises}`", should)
        elif "{}" in views:
            yield Symptom(snippet, f"gives `{views['{}']}`", should)
    for form, text in right.get("views", {}).items():
        if raises or views.get(form, text) != text:
            gives = f"raises `{raises}`" if raises else f"gives `{views[form]}`"
            yield Symptom(_in_form(snippet, form), gives, f"give `{text}`")
            return


def _in_form(snippet: str, form: str) -> str:
    before, _, last = snippet.rpartition("\n")
    is_atom = isinstance(getattr(parsed(last).body[0], "value", None), _ATOMS)
    return f"{before}\n{form.format(last if is_atom or '{}.' not in form else f'({last})')}"


def _awkwardness(symptom: Symptom, places: Collection[str]) -> tuple[bool, bool, int]:
    """A wrong value says more of what is wanted than a missing error does."""
    names_a_place = not set(re.findall(r"\w+", symptom.code + symptom.gives)).isdisjoint(places)
    return symptom.should.startswith("raise"), names_a_place, len("".join(symptom))
