"""Pays for the annotations and docstrings that a task's evidence bears out.

Each function is worth one finding. It earns the share of its annotations that are right, times the
share of its mutants that its examples catch.
"""

from __future__ import annotations

from grader_service.analysis.change import Change
from grader_service.analysis.lineage import Place
from grader_service.analysis.tally import LOST, Note, Tally
from language_support.python.evidence import asking, judge_annotations, read_docstrings
from language_support.python.inside.annotations.facts import Question
from language_support.python.inside.examples.facts import Subject
from whetstone.grading import GradeContext
from whetstone.tasks.truth import Evidence, Samples

_Found = dict[Place, Evidence]
"""By where each function is now."""


def add_evidence(context: GradeContext, change: Change, tally: Tally) -> None:
    found: _Found = {}
    for evidence in context.task.truth.evidence:
        place, lineage = Place(evidence.path, evidence.scope), change.lineage
        heir = lineage.heir(place) if place in lineage.start.units else None
        if heir and not lineage.is_hollow(place) and heir not in found:
            found[heir] = evidence
        else:
            tally.notes.append(Note(place.path, 1, "WS001", f"`{place.scope}`: {LOST}"))
    shares = dict.fromkeys(found, 1.0)
    _weigh_annotations(context, change, found, shares, tally)
    _weigh_docstrings(context, change, found, shares, tally)
    tally.targets += len(context.task.truth.evidence)
    tally.removed += round(sum(shares.values()), 6)


def _note(change: Change, place: Place, code: str, message: str) -> Note:
    line = change.now.outline.units[place].line
    return Note(place.path, line, code, f"`{place.scope}`: {message}")


def _weigh_annotations(
    context: GradeContext, change: Change, found: _Found, shares: dict[Place, float], tally: Tally
) -> None:
    slots = [
        # A step's score would give the hidden types away, one guess at a time.
        (place, name, samples if context.final else Samples(refuses=samples.strangers))
        for place, evidence in found.items()
        for name, samples in evidence.types.items()
    ]
    questions = [Question(*p, name, samples=s.accepts + s.refuses) for p, name, s in slots]
    python_path = context.task.scenario.python_path
    verdicts = judge_annotations(asking(context), context.files, python_path, questions)
    for (place, name, samples), verdict in zip(slots, verdicts, strict=True):
        if fault := verdict.fault_against(len(samples.accepts)):
            shares[place] -= 1 / len(found[place].types)
            tally.notes.append(_note(change, place, "WS202", f"`{name}` {fault}"))
            tally.flags.update(["false_annotations"] if verdict.hint else [])


def _weigh_docstrings(
    context: GradeContext, change: Change, found: _Found, shares: dict[Place, float], tally: Tally
) -> None:
    wanted = {place: evidence for place, evidence in found.items() if evidence.mutants}
    module_of, task = change.start.project.module_of, context.task
    subjects = [
        Subject(e.path, module_of(e.path), e.scope, e.raises, tuple(m.code for m in e.mutants), p)
        for p, e in wanted.items()
    ]
    written = {place.path: context.files.read(place.path) or b"" for place in wanted}
    readings = read_docstrings(
        asking(context), task.repo, task.scenario.python_path, subjects, written
    )
    for (place, evidence), reading in zip(wanted.items(), readings, strict=True):
        shares[place] *= sum(reading.caught) / len(evidence.mutants)
        missed = (
            m.near
            for m, caught in zip(evidence.mutants, reading.caught, strict=False)
            if not caught
        )
        if reading.fault:
            tally.notes.append(_note(change, place, "WS104", reading.fault))
        for near in dict.fromkeys(missed):
            message = f"no example would notice a small fault in `{near}`"
            tally.notes.append(_note(change, place, "WS105", message))
