"""Finds the new annotations that the type checker, or the types in a task's truth, contradict."""

from __future__ import annotations

import builtins
from collections import abc
from collections.abc import Sequence

from grader_service.analysis.change import Change
from grader_service.analysis.lineage import Place
from language_support.python.evidence import asking, judge_annotations
from language_support.python.inside.analysis.facts import Issue
from language_support.python.inside.annotations.facts import Question
from whetstone.grading import GradeContext

Use = tuple[str, Issue]

_KNOWN = {
    **{name: f"builtins:{name}" for name, kind in vars(builtins).items() if type(kind) is type},
    **{name: f"collections.abc:{name}" for name in abc.__all__},
    **{name: f"builtins:{name.lower()}" for name in ("Dict", "FrozenSet", "List", "Set", "Tuple")},
}
_OWN_CLASS = "<class>"
# An annotation that takes either of these was not meant for a class of the file.
_PLAIN = ("of('builtins:int')", "of('builtins:str')")


def mistakes(context: GradeContext, change: Change, hints: Sequence[Use]) -> dict[Use, str]:
    """Why each wrong one is wrong. The truth is hidden, so only a final grade consults it."""
    truth = _expected(context, change)
    expected = {use: truth.get((Place(use[0], use[1].scope), use[1].subject)) for use in hints}
    # The checker alone can tell whether a result is `None`.
    expected = {use: None if types == ("None",) else types for use, types in expected.items()}
    asked = [use for use in hints if context.final or expected[use] is None]
    questions = [_question(use, expected[use] or ()) for use in asked]
    python_path = context.task.scenario.python_path
    verdicts = judge_annotations(asking(context), context.files, python_path, questions)
    found = {}
    for use, question, verdict in zip(asked, questions, verdicts, strict=True):
        plain, named = verdict.accepts[: len(_PLAIN)], verdict.accepts[len(_PLAIN) :]
        # Authors do write idle type variables, and a truth then holds no type that is known here.
        if use[1].doubted and (not truth or question.wider):
            doubt = "a value is returned" if use[1].wording == "None" else "it stands for any type"
            fault = verdict.fault or doubt
        elif expected[use] is None:
            fault = verdict.fault
        elif question.wider:
            fault = "" if any(named) or verdict.is_narrower else "it is another type"
        else:
            is_own = set(expected[use] or ()) - {"None"} == {_OWN_CLASS}
            fault = "it is another type" if is_own and any(plain) else ""
        if fault:
            found[use] = fault
    return found


def _expected(context: GradeContext, change: Change) -> dict[tuple[Place, str], tuple[str, ...]]:
    """By where each parameter or result is now."""
    return {
        (heir, name): types
        for path, functions in context.task.truth.types.items()
        for scope, slots in functions.items()
        if (place := Place(path, scope)) in change.lineage.start.units
        if (heir := change.lineage.heir(place))
        for name, types in slots.items()
    }


def _question(use: Use, expected: tuple[str, ...]) -> Question:
    path, issue = use
    question = Question(path, issue.scope, issue.subject, issue.line, _PLAIN if expected else ())
    names = [name for name in expected if name != "None"]
    if not names or not _KNOWN.keys() >= set(names):
        return question
    samples = (*_PLAIN, *(f"of('{_KNOWN[name]}')" for name in names))
    return question._replace(
        samples=samples, wider=" | ".join([*map(_KNOWN.__getitem__, names), "None"])
    )
